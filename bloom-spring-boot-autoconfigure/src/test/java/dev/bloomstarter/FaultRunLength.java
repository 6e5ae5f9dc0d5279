package dev.bloomstarter;

import java.util.concurrent.TimeUnit;
import java.util.function.IntPredicate;

/** The length of a long fault run, which {@code -Dfaults.minutes} sets. */
public final class FaultRunLength {

	private static final Long MINUTES = Long.getLong("faults.minutes");

	private FaultRunLength() {
	}

	/** Returns whether another round begins, given how many have been played. */
	public static IntPredicate orRounds(int rounds) {
		return (MINUTES != null) ? orMinutes(MINUTES) : (played) -> played < rounds;
	}

	/**
	 * As {@link #orRounds}. The time counts from now, and a round that has begun ends.
	 */
	public static IntPredicate orMinutes(long minutes) {
		long end = System.nanoTime() + TimeUnit.MINUTES.toNanos((MINUTES != null) ? MINUTES : minutes);
		return (played) -> played == 0 || System.nanoTime() - end < 0;
	}

}
