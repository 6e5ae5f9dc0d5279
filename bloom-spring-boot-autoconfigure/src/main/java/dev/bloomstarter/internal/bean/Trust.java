package dev.bloomstarter.internal.bean;

import java.util.concurrent.ThreadLocalRandom;

/** How far guards may rely on one filter's "absent". */
public interface Trust {

	/** Returns what a guard may skip on now. */
	Proof proof();

	/**
	 * Returns why that is {@link Proof#NONE} and what to do, as the rest of a sentence.
	 */
	String lackOfProof();

	/**
	 * Returns the share of skippable calls that run; with 0 there is no probation either.
	 */
	double auditRate();

	/**
	 * Judges a row whose key the filter called absent.
	 * @param finder names who found it
	 * @return whether that is a contradiction, which ends the trust
	 */
	boolean reportFound(Object key, String finder);

	/** Hears that a guard relies on it. */
	default void guarded() {
	}

	/** Returns the calls that wait for {@link Proof#FRESH_READ}. */
	default SharedReads sharedReads() {
		throw new IllegalStateException("It follows nothing");
	}

	default boolean isAuditDue() {
		double rate = auditRate();
		return rate > 0 && ThreadLocalRandom.current().nextDouble() < rate;
	}

	/** What lets a guard skip. */
	enum Proof {

		/** Nothing does. */
		NONE,

		/** The filter's copy. */
		COPY,

		/** A copy within {@code max-staleness}, outside a transaction that may write. */
		RECENT_COPY,

		/** A read that began after the call did, outside such a transaction. */
		FRESH_READ

	}

}
