package dev.bloomstarter.internal.runtime;

import java.time.Instant;

import org.jspecify.annotations.Nullable;

import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.SavedSnapshot;
import dev.bloomstarter.SnapshotStatus.Restore;
import dev.bloomstarter.internal.runtime.RunNote.Kind;
import dev.bloomstarter.internal.runtime.SourceSettings.OnRestore;

/**
 * How far a local filter can trust what it starts from.
 *
 * @param gap what its source must supply before it is ready
 * @param addsMissingSince since when adds may be missing that nothing will supply
 */
record Recovery(Restore restore, boolean suspended, @Nullable Gap gap, @Nullable Instant addsMissingSince) {

	/** Judges a start; there are notes only where the snapshot is written. */
	static Recovery of(Restored restored, @Nullable RunNotes notes, @Nullable SourceSettings source) {
		SavedSnapshot snapshot = restored.snapshot();
		Restore restore = restore(restored, notes);
		boolean suspended = notes != null && notes.found(Kind.SUSPENDED);
		if (source == null) {
			if (suspended || (notes != null && notes.found(Kind.INCOMPLETE))) {
				throw new InvalidSettingException("source",
						"is missing, yet the filter's snapshot still waits to be rebuilt from one",
						"Restore the source, and resume the filter if it is suspended. To accept the missing keys, "
								+ "delete the snapshot's .state file.");
			}
			Instant crashedRun = (notes != null) ? notes.crashedRunStart() : null;
			return new Recovery(restore, false, null,
					(snapshot != null) ? missingSince(restore, snapshot) : crashedRun);
		}
		if (snapshot == null) {
			return new Recovery(restore, suspended, Gap.allKeys("it has no snapshot and is loading from its source"),
					null);
		}
		if (notes != null && notes.snapshotIsIncomplete()) {
			return new Recovery(restore, suspended,
					Gap.allKeys("its snapshot may lack keys, and it is loading from its source"), null);
		}
		if (source.onRestore() == OnRestore.NEVER
				|| (source.onRestore() == OnRestore.IF_UNCLEAN && restore == Restore.CLEAN)) {
			return new Recovery(restore, suspended, null, missingSince(restore, snapshot));
		}
		return new Recovery(restore, suspended,
				new Gap("it is catching up from its source", snapshot.startedAt().minus(source.overlap()), false),
				null);
	}

	private static Restore restore(Restored restored, @Nullable RunNotes notes) {
		SavedSnapshot snapshot = restored.snapshot();
		if (snapshot == null) {
			return (restored.refusal() != null) ? Restore.INVALID : Restore.NONE;
		}
		if (notes == null) {
			return Restore.READ_ONLY;
		}
		return notes.lastRunEndedWith(snapshot.startedAt()) ? Restore.CLEAN : Restore.UNCLEAN;
	}

	private static @Nullable Instant missingSince(Restore restore, SavedSnapshot snapshot) {
		return (restore == Restore.UNCLEAN) ? snapshot.startedAt() : null;
	}

}
