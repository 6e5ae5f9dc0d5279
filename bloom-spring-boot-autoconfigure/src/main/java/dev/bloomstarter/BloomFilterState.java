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

	/** It was told that keys are arriving behind its back, and waits to be resumed. */
	SUSPENDED,

	/** Its source is failing, or its back end is unreachable or has lost data. */
	UNAVAILABLE

}
