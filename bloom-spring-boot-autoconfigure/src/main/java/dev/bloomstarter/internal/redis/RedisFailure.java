package dev.bloomstarter.internal.redis;

import java.time.Duration;

import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.internal.support.Secrets;

/** A call to Redis failed, or its outcome is unknown. */
public class RedisFailure extends IllegalStateException {

	private static final long serialVersionUID = 1L;

	public RedisFailure(String message) {
		super(message);
	}

	RedisFailure(String message, Throwable cause) {
		super(message + ": " + Secrets.describe(cause), Secrets.ifHarmless(cause));
	}

	/** Returns this failure as the application is told of it. */
	public BloomFilterUnavailableException reported(String consequence) {
		return new BloomFilterUnavailableException(consequence + ": " + getMessage(), false, getCause());
	}

	/**
	 * Throws if this failure is one that only other settings can cure.
	 * @param setting the one whose value is {@code redis}
	 * @param keyPattern matches the filter's keys
	 */
	public void refuseIfMisconfigured(String setting, String keyPattern) {
		if (this instanceof MismatchException mismatch) {
			throw new InvalidSettingException("", mismatch.problem,
					"Use the settings of the other instances. To change them, give the filter a new name, or stop all instances and delete the keys "
							+ keyPattern + ".");
		}
		if (hasCode(this, LuaScript.NO_INFO)) {
			throw new InvalidSettingException(setting,
					"is redis, but the server does not let scripts run INFO, by which a restart or failover that lost keys is noticed",
					"Allow the command (+info in the user's ACL), or accept such losses with bloom.redis.verify-replication-id=false.");
		}
	}

	/** Returns whether Redis answered with an error that has this code. */
	public static boolean hasCode(Throwable failure, String code) {
		for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
			if (String.valueOf(cause.getMessage()).contains(code)) {
				return true;
			}
		}
		return false;
	}

	/** Redis has not answered in time. */
	public static final class Silence extends RedisFailure {

		private static final long serialVersionUID = 1L;

		Silence(Duration timeout) {
			super("Redis did not answer within " + timeout.toMillis() + " ms");
		}

	}

}
