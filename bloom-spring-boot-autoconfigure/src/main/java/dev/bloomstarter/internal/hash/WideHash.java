package dev.bloomstarter.internal.hash;

/** A 128-bit hash function, whose {@code of} methods return the lower half. */
interface WideHash extends Hash {

	/** Returns the upper half of the calling thread's latest hash. */
	long upperHalf();

}
