package dev.bloomstarter;

/**
 * Whether a configured filter's "absent" can be trusted. Outside {@link #READY} it
 * answers as its {@code when-unready} setting says, and still records adds.
 */
public enum BloomFilterState {

	/** It has every key. */
	READY,

	/** It is being filled from its source. */
	LOADING,

	/** Keys may reach its source without an add, so it is unready until resumed. */
	SUSPENDED,

	/** Its source is failing, or its back end is unreachable or has lost data. */
	UNAVAILABLE

}
