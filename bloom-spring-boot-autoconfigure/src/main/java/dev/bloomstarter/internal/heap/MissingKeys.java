package dev.bloomstarter.internal.heap;

import java.time.Instant;

import dev.bloomstarter.SavedSnapshot;
import dev.bloomstarter.SnapshotStatus;
import dev.bloomstarter.internal.list.FollowedList;
import dev.bloomstarter.internal.settings.SourceSettings;
import dev.bloomstarter.internal.snapshot.RestoredFilter;
import org.jspecify.annotations.Nullable;

/** What a filter lacks before it can be ready. Each finding is an object of its own. */
final class MissingKeys {

	final String reason;

	final Remedy remedy;

	/** From when keys may be missing, for a catch-up. */
	final Instant since;

	private MissingKeys(String reason, Remedy remedy, Instant since) {
		this.reason = reason;
		this.remedy = remedy;
		this.since = since;
	}

	static MissingKeys ofAnyAge(String reason, Remedy remedy) {
		return new MissingKeys(reason, remedy, Instant.EPOCH);
	}

	/** Judges a start: returns what the source must supply, if anything. */
	static @Nullable MissingKeys atStart(RestoredFilter restored, SourceSettings source) {
		SavedSnapshot snapshot = restored.report().snapshot();
		if (snapshot == null) {
			return ofAnyAge("it has no snapshot and is loading from its source", Remedy.ADD_ALL);
		}
		SourceSettings.OnRestore onRestore = source.onRestore();
		boolean never = onRestore == SourceSettings.OnRestore.NEVER;
		String stored = restored.lastRun().provenance().source();
		if (restored.lastRun().awaitsRebuild() || (stored == null && !never)) {
			return ofAnyAge("its snapshot may lack keys of any age, and it is loading from its source", Remedy.ADD_ALL);
		}
		if (source.keepsCursor() != (restored.lastRun().provenance().cursor() != null) && !never) {
			return ofAnyAge("its snapshot was kept current in another way, and it is loading from its source",
					Remedy.ADD_ALL);
		}
		// A list's last good edition serves, as it would have without the restart.
		if (onRestore == null && stored != null && source.keys() instanceof FollowedList list
				&& list.isOriginOf(stored)) {
			return null;
		}
		String current = (stored != null) ? source.keys().fingerprint() : null;
		if ((current != null) ? !current.equals(stored) : onRestore == null) {
			return ofAnyAge("its source may have changed since its snapshot, and is being read", Remedy.REPLACE);
		}
		boolean clean = restored.report().outcome() == SnapshotStatus.Restore.CLEAN;
		if (never || (clean && onRestore != SourceSettings.OnRestore.ALWAYS
				&& (onRestore != null || !source.keys().canCatchUp()))) {
			return null;
		}
		return new MissingKeys("it is catching up from its source",
				(clean && onRestore == null && !source.keepsCursor()) ? Remedy.CATCH_UP_IF_POSSIBLE : Remedy.CATCH_UP,
				snapshot.startedAt().minus(source.overlap()));
	}

	/** How the keys are supplied. */
	enum Remedy {

		/**
		 * By the recent keys; if the source turns out unable to list them, not at all.
		 */
		CATCH_UP_IF_POSSIBLE,

		/** By the recent keys, or else by all. */
		CATCH_UP,

		/** By all keys, beside those that the filter has. */
		ADD_ALL,

		/** By all keys, in place of those that the filter has if there is room. */
		REPLACE;

		boolean isCatchUp() {
			return this == CATCH_UP || this == CATCH_UP_IF_POSSIBLE;
		}

	}

}
