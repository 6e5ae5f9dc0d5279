package dev.bloomstarter.internal.heap;

import dev.bloomstarter.JournalStatus;
import dev.bloomstarter.internal.core.HashRun;
import dev.bloomstarter.internal.core.HashedBloomFilter;
import dev.bloomstarter.internal.snapshot.Checkpoints;
import dev.bloomstarter.internal.snapshot.Snapshots;
import dev.bloomstarter.internal.support.FilterPart;
import org.jspecify.annotations.Nullable;

/**
 * Makes a filter's changes. This one only makes them; {@link JournalRecorder} writes them
 * down first.
 */
class Recorder implements Checkpoints, FilterPart {

	static final Recorder NONE = new Recorder();

	/**
	 * Is called inside the gate, as are the two after it. Each may throw {@link NoRoom},
	 * before any change.
	 */
	boolean add(HashedBloomFilter filter, long lower, long upper) {
		return filter.addHash(lower, upper);
	}

	void add(HashedBloomFilter filter, HashRun keys, boolean[] isNew) {
		filter.addRun(keys, isNew, 0);
	}

	boolean remove(HashedBloomFilter.Counting filter, long lower, long upper) {
		return filter.removeHash(lower, upper);
	}

	/**
	 * Is called outside the gate after {@link NoRoom}, and throws if another try is
	 * pointless.
	 */
	void awaitRoom() {
	}

	/** Is called outside the gate, before a change is reported as made. */
	void awaitDurable() {
	}

	/**
	 * Hears that cells will change in a way that no record describes, until the same
	 * cause has ended.
	 */
	void beginUnrecorded(Object cause) {
	}

	void endUnrecorded(Object cause) {
	}

	/** Makes such changes outlast a crash, or throws. */
	void saveUnrecorded() {
	}

	void saveWith(Snapshots snapshots) {
	}

	/** Returns whether every change is in a journal that a restart will find. */
	boolean isRecording() {
		return false;
	}

	@Nullable JournalStatus status() {
		return null;
	}

	/** The writer must leave the gate and wait. */
	static final class NoRoom extends RuntimeException {

		private static final long serialVersionUID = 1L;

		NoRoom() {
			super(null, null, false, false);
		}

	}

}
