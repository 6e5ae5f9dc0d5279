package dev.bloomstarter;

/** What a comparison of a filter with its source has found. */
public interface Verification {

	/** Returns how many of the source's keys were looked up. */
	long keys();

	/** Returns how many of them the filter lacked. It has them now. */
	long contradictions();

}
