package dev.bloomstarter.internal.snapshot;

import dev.bloomstarter.SavedSnapshot;
import dev.bloomstarter.SnapshotStatus;
import dev.bloomstarter.internal.support.Findings;
import org.jspecify.annotations.Nullable;

/**
 * The snapshots of a filter that writes none.
 *
 * @param location from where it is restored, if at all
 */
public record NeverSaved(String label, @Nullable String location, RestoreReport restored) implements Snapshots {

	@Override
	public SavedSnapshot save() {
		throw new IllegalStateException(
				label + " cannot be saved: it has no snapshot.location, or its snapshot is read-only or not enabled.");
	}

	@Override
	public SnapshotStatus status() {
		return new SnapshotReport(
				(restored.snapshot() != null) ? SnapshotStatus.Condition.OK : SnapshotStatus.Condition.NONE, location,
				true, restored.outcome(), null, restored.snapshot(), null, null, 0, 0, 0, false);
	}

	@Override
	public void report(Findings findings) {
		restored.reportRefusal(findings);
	}

}
