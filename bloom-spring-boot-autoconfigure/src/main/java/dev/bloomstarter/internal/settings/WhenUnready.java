package dev.bloomstarter.internal.settings;

/** How a filter answers while its "absent" cannot be trusted. */
public enum WhenUnready {

	/** Every key counts as present. */
	MAYBE,

	/** Answer from the keys that are there so far. */
	BEST_EFFORT,

	/** Throw a BloomFilterUnavailableException. */
	FAIL

}
