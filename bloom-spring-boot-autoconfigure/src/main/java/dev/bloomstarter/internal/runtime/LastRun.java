package dev.bloomstarter.internal.runtime;

import java.time.Instant;

import org.jspecify.annotations.Nullable;

import dev.bloomstarter.internal.runtime.RunNote.Kind;

/**
 * What the note beside a snapshot proves about the run that wrote it.
 *
 * @param exclusive whether the store keeps other writers out; where it does not, one
 * run's clean end proves nothing
 */
record LastRun(@Nullable RunNote note, boolean exclusive) {

	static final LastRun UNKNOWN = new LastRun(null, false);

	boolean endedCleanlyWith(Instant snapshotTime) {
		return exclusive && note != null && note.kind() == Kind.CLEAN && note.time().equals(snapshotTime);
	}

	boolean wasSuspended() {
		return note != null && note.kind() == Kind.SUSPENDED;
	}

	/** Returns whether keys may have reached the source behind the snapshot's back. */
	boolean awaitsRebuild() {
		return wasSuspended() || (note != null && note.kind() == Kind.INCOMPLETE);
	}

	/** Returns whether the snapshot is known to stem from a full load of a source. */
	boolean wasSourced() {
		return note != null && note.sourced();
	}

	/** Returns when the run began, if it did not end cleanly. */
	@Nullable Instant crashedSince() {
		return (note != null && note.kind() == Kind.RUNNING) ? note.time() : null;
	}

}
