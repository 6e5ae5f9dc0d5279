package dev.bloomstarter.internal.redis;

/** Redis holds something other than this filter under its keys. */
public final class MismatchException extends RedisFailure {

	private static final long serialVersionUID = 1L;

	private static final String PROBLEM = "does not match what Redis holds under its name: ";

	/** The rest of a sentence that begins with the filter. */
	final String problem;

	public MismatchException(String differences) {
		super("it " + PROBLEM + differences);
		this.problem = PROBLEM + differences;
	}

}
