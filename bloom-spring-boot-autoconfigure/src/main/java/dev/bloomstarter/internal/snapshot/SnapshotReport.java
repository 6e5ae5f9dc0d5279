package dev.bloomstarter.internal.snapshot;

import java.time.Duration;
import java.time.Instant;

import org.jspecify.annotations.Nullable;

import dev.bloomstarter.SavedSnapshot;
import dev.bloomstarter.SnapshotStatus;

/** How a filter's snapshots are doing. */
record SnapshotReport(SnapshotStatus.Condition condition, @Nullable String location, boolean readOnly, Restore restore,
		@Nullable Instant addsMissingSince, @Nullable SavedSnapshot latest, @Nullable Duration lastDuration,
		@Nullable String lastError, long unsavedChanges, long successes, long failures) implements SnapshotStatus {

}
