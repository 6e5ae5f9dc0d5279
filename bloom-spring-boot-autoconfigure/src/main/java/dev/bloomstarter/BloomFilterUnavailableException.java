package dev.bloomstarter;

import org.jspecify.annotations.Nullable;

/** A filter could not give an answer that can be trusted. */
public final class BloomFilterUnavailableException extends IllegalStateException {

	private static final long serialVersionUID = 1L;

	private final boolean keysRecorded;

	/** Creates the exception. */
	public BloomFilterUnavailableException(String message, boolean keysRecorded, @Nullable Throwable cause) {
		super(message, cause);
		this.keysRecorded = keysRecorded;
	}

	/**
	 * Returns whether the call was an add that did record its keys, and only cannot say
	 * whether they were new.
	 */
	public boolean keysRecorded() {
		return keysRecorded;
	}

}
