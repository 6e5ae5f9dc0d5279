package dev.bloomstarter.internal.redis;

import dev.bloomstarter.internal.runtime.Secrets;

/** A call to Redis failed, or its outcome is unknown. */
final class RedisFailure extends RuntimeException {

	private static final long serialVersionUID = 1L;

	RedisFailure(String message) {
		super(message);
	}

	RedisFailure(String message, Throwable cause) {
		super(message + ": " + Secrets.describe(cause), Secrets.ifHarmless(cause));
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
