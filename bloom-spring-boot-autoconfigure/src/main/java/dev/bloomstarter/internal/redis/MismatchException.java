package dev.bloomstarter.internal.redis;

/** Redis holds something other than this filter under its keys. */
public final class MismatchException extends RedisFailure {

	private static final long serialVersionUID = 1L;

	private static final String PROBLEM = "does not match what Redis holds under its name: ";

	/** The rest of a sentence that begins with the filter. */
	final String problem;

	/** Takes a pattern of the filter's keys. */
	public MismatchException(String differences, String keys) {
		super("it " + PROBLEM + differences
				+ ". Give this instance those settings and restart it. If its own are right, stop the instances that have the others, and delete the keys "
				+ keys);
		this.problem = PROBLEM + differences;
	}

}
