package dev.bloomstarter;

import java.time.Duration;
import java.time.Instant;

import org.jspecify.annotations.Nullable;

/** How a configured filter's snapshots are doing. */
public interface SnapshotStatus {

	/** Returns their condition. */
	Condition condition();

	/** Returns the location without credentials, or {@code null} if snapshots are off. */
	@Nullable String location();

	/** Returns whether the filter is never saved. */
	boolean readOnly();

	/**
	 * Returns whether another instance of a followed filter saves to the same location
	 * for now.
	 */
	boolean standby();

	/** Returns what the filter started from. */
	Restore restore();

	/** Returns since when adds may be missing for good, or {@code null} if none are. */
	@Nullable Instant addsMissingSince();

	/** Returns the latest snapshot that was saved or restored, if any. */
	@Nullable SavedSnapshot latest();

	/** Returns how long the latest successful save took, if there was one. */
	@Nullable Duration lastDuration();

	/** Returns why the latest save failed, or {@code null} if it did not. */
	@Nullable String lastError();

	/**
	 * Returns how many writes have changed the filter since the latest snapshot began.
	 */
	long unsavedChanges();

	/** Returns how many saves have succeeded since start-up. */
	long successes();

	/** Returns how many saves have failed since start-up. */
	long failures();

	/** The condition of a filter's snapshots. */
	enum Condition {

		/** There is no snapshot, or none yet. */
		NONE,

		/** There is a snapshot, and saves work. */
		OK,

		/** The latest save failed. */
		FAILING,

		/** Two scheduled saves in a row have not finished. */
		OVERDUE

	}

	/** What a filter started from. */
	enum Restore {

		/** Nothing: there was no snapshot. */
		NONE,

		/** A snapshot that holds every add of the last run. */
		CLEAN,

		/** A snapshot after which the last run may have added more. */
		UNCLEAN,

		/** A snapshot that this application does not write. */
		READ_ONLY,

		/** Nothing: the snapshot was refused. */
		INVALID

	}

}
