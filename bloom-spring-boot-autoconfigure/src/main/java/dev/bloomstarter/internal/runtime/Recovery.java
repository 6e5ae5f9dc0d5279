package dev.bloomstarter.internal.runtime;

import java.time.Instant;

import org.jspecify.annotations.Nullable;

import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.SavedSnapshot;
import dev.bloomstarter.SnapshotStatus.Restore;
import dev.bloomstarter.internal.runtime.SourceSettings.OnRestore;

/**
 * How far a local filter can trust what it starts from.
 *
 * @param gap what its source must supply before it is ready
 * @param addsMissingSince since when adds may be missing that nothing will supply
 */
record Recovery(Restore restore, boolean suspended, @Nullable Gap gap, @Nullable Instant addsMissingSince) {

	/**
	 * Judges a start.
	 * @param writer whether this application writes the snapshot
	 */
	static Recovery of(Restored restored, LastRun lastRun, boolean writer, @Nullable SourceSettings source) {
		SavedSnapshot snapshot = restored.snapshot();
		Restore restore = restore(restored, lastRun, writer);
		Instant missingSince = (snapshot == null) ? lastRun.crashedSince()
				: (restore == Restore.UNCLEAN) ? snapshot.startedAt() : null;
		if (source == null) {
			if (lastRun.awaitsRebuild()) {
				throw new InvalidSettingException("source",
						"is missing, yet the filter's snapshot still waits to be rebuilt from one",
						"Restore the source, and resume the filter if it is suspended. To accept the missing keys, "
								+ "delete the snapshot's .state file.");
			}
			return new Recovery(restore, false, null, missingSince);
		}
		Gap gap = gap(snapshot, restore, lastRun, source);
		return new Recovery(restore, writer && lastRun.wasSuspended(), gap, (gap == null) ? missingSince : null);
	}

	private static Restore restore(Restored restored, LastRun lastRun, boolean writer) {
		SavedSnapshot snapshot = restored.snapshot();
		if (snapshot == null) {
			return (restored.refusal() != null) ? Restore.INVALID : Restore.NONE;
		}
		if (!writer) {
			return Restore.READ_ONLY;
		}
		return lastRun.endedCleanlyWith(snapshot.startedAt()) ? Restore.CLEAN : Restore.UNCLEAN;
	}

	private static @Nullable Gap gap(@Nullable SavedSnapshot snapshot, Restore restore, LastRun lastRun,
			SourceSettings source) {
		if (snapshot == null) {
			return Gap.allKeys("it has no snapshot and is loading from its source");
		}
		boolean never = source.onRestore() == OnRestore.NEVER;
		if (lastRun.awaitsRebuild() || (!lastRun.wasSourced() && !never)) {
			return Gap.allKeys("its snapshot may lack keys of any age, and it is loading from its source");
		}
		if (never || (source.onRestore() == OnRestore.IF_UNCLEAN && restore == Restore.CLEAN)) {
			return null;
		}
		return new Gap("it is catching up from its source", snapshot.startedAt().minus(source.overlap()), false);
	}

}
