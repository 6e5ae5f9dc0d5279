package dev.bloomstarter.internal.snapshot;

import java.io.IOException;

import dev.bloomstarter.SavedSnapshot;
import dev.bloomstarter.SnapshotStatus;
import dev.bloomstarter.internal.support.Findings;
import org.jspecify.annotations.Nullable;

/** Where a {@link Saver} puts a filter: a store, Redis, or nowhere. */
public interface SnapshotTarget {

	/** Returns the place, for people to read. */
	String location();

	/**
	 * Saves, or returns {@code null} if there is nothing that this instance should write.
	 */
	@Nullable SavedSnapshot write(boolean evenIfUnchanged) throws IOException;

	/** Returns why a save that was asked for has written nothing. */
	RuntimeException refusal();

	/** Returns whether a save is due at that occasion. */
	default boolean isDue(Occasion occasion) {
		return false;
	}

	/** Returns whether a failed save has still to be made good by this instance. */
	default boolean owesSave() {
		return false;
	}

	SnapshotStatus status(Saver.History history);

	void report(Findings findings, Saver.History history);

	/**
	 * Ends its use, after the last save.
	 * @param started whether the application had started
	 * @param idle {@code false} if a save still hangs
	 */
	default void close(boolean started, boolean idle) {
	}

	/** When the saver asks, beside its schedule. */
	enum Occasion {

		/** Before the application starts, which waits for the save. */
		BEFORE_START,

		/** As it starts. */
		START,

		/** Once a second. */
		TICK,

		/** As it stops, and again as it closes. */
		STOP,

		/** As it closes, even after a failed start. */
		CLOSE

	}

}
