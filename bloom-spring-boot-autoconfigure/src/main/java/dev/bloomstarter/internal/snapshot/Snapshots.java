package dev.bloomstarter.internal.snapshot;

import java.io.IOException;

import dev.bloomstarter.SavedSnapshot;
import dev.bloomstarter.SnapshotStatus;
import dev.bloomstarter.internal.support.FilterPart;

/** A filter's snapshots, whether or not it writes any. */
public interface Snapshots extends FilterPart {

	/** Saves now, changed or not. */
	SavedSnapshot save();

	/** Saves in the background, if anything has changed. */
	default void saveSoon() {
	}

	/**
	 * Saves on this thread if anything has changed, unless a failed save is waiting for
	 * its retry. A failure is reported in the status.
	 */
	default void saveIfPossible() {
	}

	/** Notes a suspension or its end, and returns whether a restart will know of it. */
	default boolean noteSuspended(boolean suspended) throws IOException {
		return false;
	}

	/** Keeps the next start from relying on the stored cursor. */
	default void forgetCursor() {
	}

	/** Returns whether a save may go through a client that the application closes. */
	default boolean needsClient() {
		return false;
	}

	SnapshotStatus status();

}
