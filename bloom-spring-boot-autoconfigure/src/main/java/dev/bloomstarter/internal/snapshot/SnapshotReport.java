package dev.bloomstarter.internal.snapshot;

import java.time.Duration;
import java.time.Instant;

import dev.bloomstarter.SavedSnapshot;
import dev.bloomstarter.SnapshotStatus;
import org.jspecify.annotations.Nullable;

/** How a filter's snapshots are doing. */
public record SnapshotReport(SnapshotStatus.Condition condition, @Nullable String location, boolean readOnly,
		Restore restore, @Nullable Instant addsMissingSince, @Nullable SavedSnapshot latest,
		@Nullable Duration lastDuration, @Nullable String lastError, long unsavedChanges, long successes, long failures,
		boolean standby) implements SnapshotStatus {

}
