package dev.bloomstarter.internal.heap;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;

import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.JournalStatus;
import dev.bloomstarter.internal.core.HashRun;
import dev.bloomstarter.internal.core.HashedBloomFilter;
import dev.bloomstarter.internal.journal.Change;
import dev.bloomstarter.internal.journal.FileJournal;
import dev.bloomstarter.internal.journal.JournalHead;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.snapshot.Snapshots;
import dev.bloomstarter.internal.support.Findings;
import org.jspecify.annotations.Nullable;

/** Writes each change into the journal before it touches a cell. */
final class JournalRecorder extends Recorder {

	/*
	 * One lock is held from the record to the cells, so the journal has the changes in
	 * the order in which they were made, and no gaps. A replay then gives every counter
	 * at least its count.
	 *
	 * That needs the filter to descend from the snapshot by records alone. After a load
	 * or a merge it does not, until the next save. Meanwhile every add is recorded, since
	 * the cells that make it look redundant would be lost, and no remove is, since the
	 * snapshot may not have counted its key.
	 */

	private static final long NO_TIME = 0;

	private final FilterSettings settings;

	private final FileJournal journal;

	private final ReentrantLock order = new ReentrantLock();

	// Guarded by that lock: the time that a replay has reached.
	private long recordedTime = NO_TIME;

	private volatile boolean descends = true;

	// Without a snapshot, a restart may replay into a filter of another size, with other
	// false positives.
	private volatile boolean hasSnapshot;

	// These two are guarded by this object.
	private final Set<Object> unrecordedCauses = new HashSet<>();

	private long unrecordedEvents;

	private volatile @Nullable Snapshots snapshots;

	JournalRecorder(FilterSettings settings, FileJournal journal, boolean hasSnapshot) {
		this.settings = settings;
		this.journal = journal;
		this.hasSnapshot = hasSnapshot;
	}

	@Override
	boolean add(HashedBloomFilter filter, long lower, long upper) {
		order.lock();
		try {
			checkRoomFor(1);
			return recordAndAdd(filter, lower, upper, filter.timeOfAdd());
		}
		finally {
			order.unlock();
		}
	}

	@Override
	void add(HashedBloomFilter filter, HashRun keys, boolean[] isNew) {
		order.lock();
		try {
			checkRoomFor(keys.size());
			long time = filter.timeOfAdd();
			for (int i = 0; i < keys.size(); i++) {
				isNew[i] = recordAndAdd(filter, keys.lower(i), keys.upper(i), time);
			}
		}
		finally {
			order.unlock();
		}
	}

	// The cells are read first: whatever has set them without a record has said so
	// before.
	private boolean recordAndAdd(HashedBloomFilter filter, long lower, long upper, long time) {
		if (filter.isRedundant(lower, upper, time) && descends && hasSnapshot) {
			return false;
		}
		if (time != recordedTime) {
			journal.append(Change.TIME, time, 0);
			recordedTime = time;
		}
		journal.append(Change.ADD, lower, upper);
		return filter.addHashAt(lower, upper, time);
	}

	// A remove that does nothing here might do something in a replay, whose counts may be
	// higher.
	@Override
	boolean remove(HashedBloomFilter.Counting filter, long lower, long upper) {
		order.lock();
		try {
			checkRoomFor(1);
			if (filter.containsHash(lower, upper) && descends) {
				journal.append(Change.REMOVE, lower, upper);
			}
			return filter.removeHash(lower, upper);
		}
		finally {
			order.unlock();
		}
	}

	private void checkRoomFor(int changes) {
		if (!journal.hasRoomFor(changes + 1)) {
			throw new NoRoom();
		}
	}

	@Override
	void awaitRoom() {
		check(journal.awaitRoom());
	}

	@Override
	void awaitDurable() {
		check(journal.awaitDurable());
	}

	private void check(@Nullable String obstacle) {
		if (obstacle != null) {
			throw new BloomFilterUnavailableException(
					settings.label() + " refuses writes, because its journal cannot be written: " + obstacle, false,
					null);
		}
	}

	@Override
	synchronized void beginUnrecorded(Object cause) {
		unrecordedCauses.add(cause);
		unrecordedEvents++;
		descends = false;
	}

	@Override
	synchronized void endUnrecorded(Object cause) {
		unrecordedEvents += unrecordedCauses.remove(cause) ? 1 : 0;
	}

	@Override
	void saveUnrecorded() {
		try {
			Objects.requireNonNull(snapshots).save();
		}
		catch (UncheckedIOException ex) {
			throw new BloomFilterUnavailableException(
					ex.getMessage() + ". A crash before its next save would undo this change.", false, ex);
		}
	}

	@Override
	void saveWith(Snapshots snapshots) {
		this.snapshots = snapshots;
		journal.saveWith(snapshots::saveIfPossible);
	}

	@Override
	public boolean wantSave() {
		return journal.sizeBytes() > 0 || journal.isBroken();
	}

	@Override
	public Checkpoint begin() {
		long events;
		synchronized (this) {
			events = unrecordedEvents;
		}
		order.lock();
		try {
			recordedTime = NO_TIME;
			return new Save(journal.isBroken(), journal.end(), events);
		}
		finally {
			order.unlock();
		}
	}

	private synchronized void saved(long eventsBefore) {
		hasSnapshot = true;
		descends = unrecordedEvents == eventsBefore && unrecordedCauses.isEmpty();
	}

	@Override
	public void end(boolean mayDelete) throws IOException {
		journal.close(mayDelete);
	}

	@Override
	public void tick() {
		journal.tick();
	}

	@Override
	public void report(Findings findings) {
		String obstacle = journal.obstacle();
		if (obstacle != null) {
			findings.degrade("Its journal cannot be written, so writes fail: " + obstacle);
		}
	}

	@Override
	boolean isRecording() {
		return journal.exists();
	}

	@Override
	JournalStatus status() {
		return new Report("file", journal.sizeBytes(), journal.obstacle());
	}

	private final class Save implements Checkpoint {

		private final boolean wasBroken;

		private final long start;

		private final long eventsBefore;

		private JournalHead.@Nullable Base base;

		Save(boolean wasBroken, long start, long eventsBefore) {
			this.wasBroken = wasBroken;
			this.start = start;
			this.eventsBefore = eventsBefore;
		}

		@Override
		public void copied(String snapshot) throws IOException {
			base = new JournalHead.Base(snapshot, start, journal.end());
			journal.expect(base);
		}

		@Override
		public void stored() {
			journal.cut(Objects.requireNonNull(base), wasBroken);
			saved(eventsBefore);
		}

	}

	private record Report(String store, long sizeBytes, @Nullable String lastError) implements JournalStatus {
	}

}
