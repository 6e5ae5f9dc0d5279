package dev.bloomstarter.internal.engine;

import java.io.IOException;

/** What a {@link LocalLoad} must know of the filter's other runs and instances. */
public interface Sharing {

	/** Notes a suspension or its end, and returns whether a restart will know of it. */
	boolean noteSuspended(boolean suspended) throws IOException;

	/** Returns whether every instance's adds reach the filter now. */
	default boolean receivesAllAdds() {
		return true;
	}

	/** Returns whether any adds that the serving filter has lost are committed by now. */
	default boolean lostAddsCommitted() {
		return true;
	}

	/** Returns whether another instance has suspended the filter since a resume. */
	default boolean isSuspendedAgain() {
		return false;
	}

}
