package dev.bloomstarter.internal.redis;

import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.internal.support.Secrets;

/** A call to Redis failed, or its outcome is unknown. */
class RedisFailure extends IllegalStateException {

	private static final long serialVersionUID = 1L;

	RedisFailure(String message) {
		super(message);
	}

	RedisFailure(String message, Throwable cause) {
		super(message + ": " + Secrets.describe(cause), Secrets.ifHarmless(cause));
	}

	/** Returns this failure as the application is told of it. */
	BloomFilterUnavailableException reported(String consequence) {
		return new BloomFilterUnavailableException(consequence + ": " + getMessage(), false, getCause());
	}

	/** Returns whether Redis answered with an error that has this code. */
	static boolean hasCode(Throwable failure, String code) {
		for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
			if (String.valueOf(cause.getMessage()).contains(code)) {
				return true;
			}
		}
		return false;
	}

}
