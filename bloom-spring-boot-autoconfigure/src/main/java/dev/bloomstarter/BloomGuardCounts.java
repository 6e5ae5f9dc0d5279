package dev.bloomstarter;

import java.util.List;

import org.jspecify.annotations.Nullable;

/**
 * What the methods annotated with {@code @BloomGuard} or {@code @BloomOnce} have seen
 * since start-up, by the name of their filter. There is a bean of this type wherever the
 * annotations work.
 * <p>
 * Applications use this interface and do not implement it: releases may add methods.
 */
public interface BloomGuardCounts {

	/** Returns how many calls were skipped because their key was certainly absent. */
	long callsSpared(String filter);

	/** Returns how many calls a ready filter let through that then found nothing. */
	long falsePositives(String filter);

	/**
	 * Returns how many calls ran for the audit or on probation, although their key was
	 * certainly absent.
	 */
	long callsAudited(String filter);

	/** Returns how many of those found a row that the filter should have known of. */
	long falseNegatives(String filter);

	/**
	 * Returns how many calls for a key that the filter lacks ran because no read was
	 * shared with them, or because that read brought the key.
	 */
	long callsPassed(String filter);

	/** Returns a sentence for each guard that skips nothing now, with the reason. */
	List<String> passing(String filter);

	/** Returns how many calls {@code @BloomOnce} skipped because their key was seen. */
	long repeatsSkipped(String filter);

	/**
	 * Returns how many events {@code @BloomOnce} ran only because the filter was unready
	 * or too full.
	 */
	long eventsUntrusted(String filter);

	/** Returns how often {@code @BloomOnce} asked its {@code confirm}. */
	long confirmsAsked(String filter);

	/**
	 * Returns the share of calls for missing keys that were let through, or {@code null}
	 * before the first.
	 */
	default @Nullable Double measuredFalsePositiveProbability(String filter) {
		long wrong = falsePositives(filter);
		long missing = wrong + callsSpared(filter) + callsAudited(filter) + callsPassed(filter)
				- falseNegatives(filter);
		return (missing > 0) ? Double.valueOf((double) wrong / missing) : null;
	}

}
