package dev.bloomstarter.internal.load;

import dev.bloomstarter.internal.settings.SourceSettings;
import dev.bloomstarter.internal.settings.SourceSettings.OnRestore;
import org.jspecify.annotations.Nullable;

/**
 * What a filter must read before it can be ready. Each finding is an object of its own,
 * so that a load ends only the lack that it began with.
 */
public final class LoadPlan {

	private final Read read;

	private final String reason;

	public LoadPlan(Read read, String reason) {
		this.read = read;
		this.reason = reason;
	}

	/** Returns what a start must read, if anything. The first row that fits decides. */
	public static @Nullable LoadPlan atStart(Start start) {
		boolean byDefault = start.onRestore == null;
		boolean never = start.onRestore == OnRestore.NEVER;
		if (start.snapshot == Snapshot.NONE) {
			return new LoadPlan(Read.ALL, "it has no snapshot and is loading from its source");
		}
		if (start.snapshot == Snapshot.INCOMPLETE || (start.origin == Origin.UNKNOWN && !never)) {
			return new LoadPlan(Read.ALL, "its snapshot may lack keys of any age, and it is loading from its source");
		}
		if (start.needsCursor != start.hasCursor && !never) {
			return new LoadPlan(Read.ALL,
					"its snapshot was kept current in another way, and it is loading from its source");
		}
		// A list's last good edition serves, as it would have without the restart.
		if (start.origin == Origin.SOME_EDITION) {
			return null;
		}
		if (start.origin == Origin.OTHER || (start.origin == Origin.UNTOLD && byDefault)) {
			return new LoadPlan(Read.ALL_AFRESH, "its source may have changed since its snapshot, and is being read");
		}
		boolean clean = start.snapshot == Snapshot.CLEAN;
		if (never || (clean && (start.onRestore == OnRestore.IF_UNCLEAN || (byDefault && !start.canCatchUp)))) {
			return null;
		}
		return new LoadPlan((clean && byDefault && !start.needsCursor) ? Read.RECENT_IF_POSSIBLE : Read.RECENT,
				"it is catching up from its source");
	}

	public Read read() {
		return read;
	}

	/** Returns why the filter is unready meanwhile. */
	public String reason() {
		return reason;
	}

	/** Which keys are read. */
	public enum Read {

		/** The recent ones; none if the source turns out unable to list them. */
		RECENT_IF_POSSIBLE,

		/** The recent ones, or else all. */
		RECENT,

		/** All, beside those that the filter has. */
		ALL,

		/** All, in place of those that the filter has if there is room. */
		ALL_AFRESH

	}

	/** What a start has restored. */
	public enum Snapshot {

		/** Nothing. */
		NONE,

		/** A snapshot that waits for the rebuild after a suspension. */
		INCOMPLETE,

		/** One that may lack the last adds of its run. */
		UNCLEAN,

		/** One with all adds of its run. */
		CLEAN

	}

	/** Where the snapshot's keys have come from. */
	public enum Origin {

		/** Not from a source, for all that is known. */
		UNKNOWN,

		/** From this source. */
		SAME,

		/** From some edition of this source, whose follower will bring the latest. */
		SOME_EDITION,

		/** From another source. */
		OTHER,

		/** From a source that only a full read can tell from this one. */
		UNTOLD;

		/** Compares a source with the fingerprint that was stored. */
		public static Origin of(@Nullable String stored, SourceSettings source) {
			if (stored == null || source.keys().mayHaveGiven(stored)) {
				return UNKNOWN;
			}
			if (source.onRestore() == null && source.keys().hasEdition(stored)) {
				return SOME_EDITION;
			}
			String current = source.keys().fingerprint();
			return (current == null) ? UNTOLD : current.equals(stored) ? SAME : OTHER;
		}

	}

	/** What a start knows. */
	public record Start(Snapshot snapshot, Origin origin, boolean hasCursor, boolean needsCursor, boolean canCatchUp,
			@Nullable OnRestore onRestore) {
	}

}
