package dev.bloomstarter.internal.engine;

import dev.bloomstarter.JournalStatus;
import dev.bloomstarter.internal.core.HashRun;
import dev.bloomstarter.internal.feed.Freshness;
import dev.bloomstarter.internal.snapshot.Checkpoints;
import dev.bloomstarter.internal.snapshot.Saver;
import dev.bloomstarter.internal.support.FilterPart;
import org.jspecify.annotations.Nullable;

/**
 * Where a {@link LocalFilter}'s changes are written down: nowhere, in files, or in Redis.
 * A log makes each change through the {@link WriteGate}, in the order that it needs.
 */
public interface ChangeLog extends FilterPart {

	/** Returns how many keys a call should have at most. */
	int runLength();

	Added add(long lower, long upper);

	/** Says which keys were new, and returns why that cannot be trusted, if so. */
	@Nullable String add(HashRun keys, boolean[] isNew);

	boolean remove(long lower, long upper);

	/** Returns how current the filter is, if others write to this log too. */
	default @Nullable Freshness freshness() {
		return null;
	}

	/** Throws if it cannot take an operation whose keys cannot be listed. */
	default void checkTakes(String operation) {
	}

	/**
	 * Hears that cells will change in a way that no record describes, until the same
	 * cause has ended.
	 */
	default void beginUnlogged(Object cause) {
	}

	default void endUnlogged(Object cause) {
	}

	/**
	 * Makes such changes outlast a crash now, or throws.
	 * @return {@code false} if it leaves them to the next save
	 */
	default boolean saveUnlogged() {
		return false;
	}

	/** Takes what saves the snapshots that let it drop its records. */
	default void saveWith(Saver saver) {
	}

	default Checkpoints checkpoints() {
		return Checkpoints.NONE;
	}

	default @Nullable JournalStatus status() {
		return null;
	}

	/** How a journal is doing. */
	record Status(String store, long sizeBytes, @Nullable String lastError) implements JournalStatus {
	}

}
