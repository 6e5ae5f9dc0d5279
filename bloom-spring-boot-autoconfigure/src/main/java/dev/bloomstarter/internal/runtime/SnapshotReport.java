package dev.bloomstarter.internal.runtime;

import java.time.Duration;
import java.time.Instant;

import org.jspecify.annotations.Nullable;

import dev.bloomstarter.SavedSnapshot;
import dev.bloomstarter.SnapshotStatus;

/** How a filter's snapshots are doing. */
public record SnapshotReport(SnapshotStatus.Condition condition, @Nullable String location, boolean readOnly,
		Restore restore, @Nullable Instant addsMissingSince, @Nullable SavedSnapshot latest,
		@Nullable Duration lastDuration, @Nullable String lastError, long unsavedChanges, long successes,
		long failures) implements SnapshotStatus {

	/** Returns the report of a filter that is never saved. */
	public static SnapshotReport unsaved(@Nullable String location, Restore restore, @Nullable SavedSnapshot restored) {
		return new SnapshotReport((restored != null) ? SnapshotStatus.Condition.OK : SnapshotStatus.Condition.NONE,
				location, true, restore, null, restored, null, null, 0, 0, 0);
	}

}
