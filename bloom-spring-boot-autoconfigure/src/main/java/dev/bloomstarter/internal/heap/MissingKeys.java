package dev.bloomstarter.internal.heap;

import java.time.Instant;

import org.jspecify.annotations.Nullable;

import dev.bloomstarter.SavedSnapshot;
import dev.bloomstarter.SnapshotStatus.Restore;
import dev.bloomstarter.internal.settings.SourceSettings;
import dev.bloomstarter.internal.settings.SourceSettings.OnRestore;
import dev.bloomstarter.internal.snapshot.RestoredFilter;
import dev.bloomstarter.internal.snapshot.StateLine;

/** What a filter lacks before it can be ready. Each finding is an object of its own. */
final class MissingKeys {

	final String reason;

	/** From when keys may be missing; {@code null} if any may be. */
	final @Nullable Instant since;

	/** Whether keys that the source no longer has should go. */
	final boolean afresh;

	MissingKeys(String reason, @Nullable Instant since, boolean afresh) {
		this.reason = reason;
		this.since = since;
		this.afresh = afresh;
	}

	/** Judges a start: returns what the source must supply, if anything. */
	static @Nullable MissingKeys atStart(RestoredFilter restored, SourceSettings source) {
		SavedSnapshot snapshot = restored.report().snapshot();
		StateLine lastRun = restored.lastRun();
		if (snapshot == null) {
			return new MissingKeys("it has no snapshot and is loading from its source", null, false);
		}
		boolean never = source.onRestore() == OnRestore.NEVER;
		if (lastRun.awaitsRebuild() || (!lastRun.sourced() && !never)) {
			return new MissingKeys("its snapshot may lack keys of any age, and it is loading from its source", null,
					false);
		}
		if (never || (source.onRestore() == OnRestore.IF_UNCLEAN && restored.report().outcome() == Restore.CLEAN)) {
			return null;
		}
		return new MissingKeys("it is catching up from its source", snapshot.startedAt().minus(source.overlap()),
				false);
	}

}
