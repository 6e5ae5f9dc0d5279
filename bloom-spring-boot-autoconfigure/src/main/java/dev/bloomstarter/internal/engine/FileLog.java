package dev.bloomstarter.internal.engine;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.function.BooleanSupplier;

import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.JournalStatus;
import dev.bloomstarter.internal.core.HashRun;
import dev.bloomstarter.internal.core.HashedBloomFilter;
import dev.bloomstarter.internal.journal.FileJournal;
import dev.bloomstarter.internal.journal.JournalHead;
import dev.bloomstarter.internal.journal.RecordKind;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.snapshot.Checkpoints;
import dev.bloomstarter.internal.snapshot.Saver;
import dev.bloomstarter.internal.support.Findings;
import org.jspecify.annotations.Nullable;

import org.springframework.boot.health.contributor.Status;

/** Writes each change into the journal before it touches a cell. */
final class FileLog implements ChangeLog, WriteGate.Writer, Checkpoints {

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

	private final WriteGate gate;

	private final FileJournal journal;

	private final Lock order;

	// Null if writes fail with the journal.
	private final @Nullable JournalGap gap;

	// Guarded by that lock: the time that a replay has reached.
	private long recordedTime = NO_TIME;

	private volatile boolean descends = true;

	// Without a snapshot, a restart may replay into a filter of another size, with other
	// false positives.
	private volatile boolean hasSnapshot;

	// These two are guarded by this object.
	private final Set<Object> unloggedCauses = new HashSet<>();

	private long unloggedEvents;

	private volatile @Nullable Saver saver;

	FileLog(FilterSettings settings, WriteGate gate, FileJournal journal, boolean hasSnapshot,
			@Nullable JournalGap gap) {
		this.order = journal.appending;
		this.gap = gap;
		this.gate = gate;
		this.settings = settings;
		this.journal = journal;
		this.hasSnapshot = hasSnapshot;
	}

	@Override
	public int runLength() {
		return HashRun.LENGTH;
	}

	@Override
	public Added add(long lower, long upper) {
		boolean isNew;
		try {
			isNew = gate.add(lower, upper, this);
		}
		catch (NoRoom ex) {
			isNew = withRoom(() -> gate.add(lower, upper, this));
		}
		check(journal.awaitDurable());
		return Added.of(isNew, null);
	}

	@Override
	public @Nullable String add(HashRun keys, boolean[] isNew) {
		withRoom(() -> {
			gate.add(keys, isNew, this);
			return true;
		});
		check(journal.awaitDurable());
		return null;
	}

	@Override
	public boolean remove(long lower, long upper) {
		boolean removed = withRoom(() -> gate.remove(lower, upper, this));
		// A remove that is lost leaves a count too high. A retry would leave it too low.
		journal.awaitDurable();
		return removed;
	}

	// Nobody waits for the disk inside the gate.
	private boolean withRoom(BooleanSupplier change) {
		while (true) {
			try {
				return change.getAsBoolean();
			}
			catch (NoRoom ex) {
				String obstacle = journal.awaitRoom();
				if (obstacle != null && gap != null) {
					openGap(gap, obstacle);
				}
				else {
					check(obstacle);
				}
			}
		}
	}

	private void openGap(JournalGap gap, String obstacle) {
		order.lock();
		try {
			beginUnlogged(gap);
			gap.open(obstacle);
		}
		finally {
			order.unlock();
		}
	}

	private void mendGap(JournalGap gap) {
		if (gap.isWidening() && journal.hasRoomFor(FileJournal.LONGEST_RUN) && order.tryLock()) {
			try {
				gap.stopWidening();
				endUnlogged(gap);
			}
			finally {
				order.unlock();
			}
		}
		Saver saves = Objects.requireNonNull(saver);
		if (!gap.isWidening() && !saves.isBackingOff()) {
			saves.saveSoon();
		}
	}

	private @Nullable String gapCause() {
		return (gap != null) ? gap.cause() : null;
	}

	@Override
	public boolean add(HashedBloomFilter filter, long lower, long upper) {
		order.lock();
		try {
			return records(1) ? recordAndAdd(filter, lower, upper, filter.timeOfAdd()) : filter.addHash(lower, upper);
		}
		finally {
			order.unlock();
		}
	}

	@Override
	public void add(HashedBloomFilter filter, HashRun keys, boolean[] isNew) {
		order.lock();
		try {
			boolean records = records(keys.size());
			long time = filter.timeOfAdd();
			for (int i = 0; i < keys.size(); i++) {
				isNew[i] = records ? recordAndAdd(filter, keys.lower(i), keys.upper(i), time)
						: filter.addHashAt(keys.lower(i), keys.upper(i), time);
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
			journal.append(RecordKind.TIME, time, 0);
			recordedTime = time;
		}
		journal.append(RecordKind.ADD, lower, upper);
		return filter.addHashAt(lower, upper, time);
	}

	// A remove that does nothing here might do something in a replay, whose counts may be
	// higher.
	@Override
	public boolean remove(HashedBloomFilter.Counting filter, long lower, long upper) {
		order.lock();
		try {
			if (records(1) && filter.containsHash(lower, upper) && descends) {
				journal.append(RecordKind.REMOVE, lower, upper);
			}
			return filter.removeHash(lower, upper);
		}
		finally {
			order.unlock();
		}
	}

	/** Returns whether the journal takes that many changes, or has the writer wait. */
	private boolean records(int changes) {
		boolean room = journal.hasRoomFor(changes + 1);
		if (!room && (gap == null || !gap.isWidening())) {
			throw new NoRoom();
		}
		return room;
	}

	private void check(@Nullable String obstacle) {
		if (obstacle != null) {
			throw new BloomFilterUnavailableException(
					settings.label() + " refuses writes, because its journal cannot be written: " + obstacle, false,
					null);
		}
	}

	@Override
	public synchronized void beginUnlogged(Object cause) {
		unloggedCauses.add(cause);
		unloggedEvents++;
		descends = false;
	}

	@Override
	public synchronized void endUnlogged(Object cause) {
		unloggedEvents += unloggedCauses.remove(cause) ? 1 : 0;
	}

	@Override
	public boolean saveUnlogged() {
		try {
			Objects.requireNonNull(saver).save();
			return true;
		}
		catch (UncheckedIOException ex) {
			throw new BloomFilterUnavailableException(
					ex.getMessage() + ". A crash before its next save would undo this change.", false, ex);
		}
	}

	@Override
	public void saveWith(Saver saver) {
		this.saver = saver;
		journal.saveWith(() -> {
			if (!saver.isBackingOff()) {
				saver.saveIfChanged();
			}
		});
	}

	@Override
	public Checkpoints checkpoints() {
		return this;
	}

	@Override
	public boolean wantSave() {
		return journal.sizeBytes() > 0 || journal.isBroken() || gapCause() != null;
	}

	@Override
	public Checkpoint beginSave() {
		long events;
		synchronized (this) {
			events = unloggedEvents;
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
		descends = unloggedEvents == eventsBefore && unloggedCauses.isEmpty();
		if (descends && gap != null) {
			gap.close();
		}
	}

	@Override
	public void end(boolean mayDelete) throws IOException {
		journal.close(mayDelete);
	}

	@Override
	public void tick() {
		journal.tick();
		if (gap != null && gap.cause() != null) {
			mendGap(gap);
		}
	}

	@Override
	public void report(Findings findings) {
		String trouble = trouble();
		if (trouble != null) {
			findings.degrade("Its journal cannot be written, so "
					+ ((gap != null) ? "a crash would lose the adds since its last save: " : "writes fail: ")
					+ trouble);
		}
	}

	@Override
	public JournalStatus status() {
		return new Status("file", journal.sizeBytes(), trouble());
	}

	private @Nullable String trouble() {
		String obstacle = journal.obstacle();
		return (obstacle != null) ? obstacle : gapCause();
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

	/** The writer must leave the gate and wait. It has changed nothing. */
	private static final class NoRoom extends RuntimeException {

		private static final long serialVersionUID = 1L;

		NoRoom() {
			super(null, null, false, false);
		}

	}

}
