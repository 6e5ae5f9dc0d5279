package dev.bloomstarter.internal.journal;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

import dev.bloomstarter.internal.settings.JournalSettings;
import dev.bloomstarter.internal.support.Interrupts;
import dev.bloomstarter.internal.support.Job;
import dev.bloomstarter.internal.support.Secrets;
import dev.bloomstarter.internal.support.SharedThreads;
import org.jspecify.annotations.Nullable;

/**
 * A journal that a run appends to. Writers do no I/O: they copy into mapped parts, and
 * wait when the background work is behind.
 */
public final class FileJournal {

	/*
	 * Everything that can stop writers moves one number, the limit: the end of the mapped
	 * parts, twice journal.max-size, or nothing at all while a force has failed, or is
	 * behind in a journal that was asked for. A writer that meets it lets go of its locks
	 * and waits.
	 *
	 * After a failed force the operating system may have dropped the pages, and a second
	 * one would succeed all the same. So then, as when the files have vanished, only a
	 * snapshot makes the journal usable again.
	 */

	/** The most records that one call may ask room for. */
	public static final int LONGEST_RUN = 512;

	private static final long LARGEST_PART_BYTES = 8 << 20;

	private static final long LONGEST_WAIT_NANOS = TimeUnit.SECONDS.toNanos(30);

	// Of an optional journal, whose writers then go on without it.
	private static final long SHORT_WAIT_NANOS = TimeUnit.SECONDS.toNanos(5);

	private static final long POLL_MILLIS = 50;

	private static final String OVERDUE = "forcing it to disk is overdue";

	/** Is held from a check for room to the last append. */
	public final Lock appending = new ReentrantLock();

	private final JournalSettings settings;

	private final StoredHead head;

	private final MappedParts parts;

	private final JournalSyncer syncer;

	private final Job upkeep;

	private final Job saving;

	private final long maxRecords;

	// Held for reading by whatever touches the files, so that a close can wait for it.
	private final ReadWriteLock inUse = new ReentrantReadWriteLock();

	private volatile Runnable save = () -> {
	};

	private volatile long limit;

	// The first record that the snapshot may lack.
	private volatile long start;

	private volatile boolean headExists;

	private volatile @Nullable String broken;

	private volatile @Nullable String noSpace;

	private volatile boolean saveFailed;

	private volatile boolean closed;

	// A template's filters take no part and no timer until they are written to, and no
	// upkeep while they are idle.
	private final boolean oneOfMany;

	private volatile boolean written;

	private volatile long keptUpAt;

	private final AtomicBoolean scheduled;

	/**
	 * Opens a journal whose files end where the head is forced to. Without room for a
	 * part, it opens all the same, and refuses writers for now.
	 * @param filterBytes the room that it leaves for a save
	 */
	public FileJournal(JournalSettings settings, JournalFiles files, JournalHead found, long filterBytes,
			SharedThreads threads) {
		this.settings = settings;
		oneOfMany = files.isOneOfMany();
		scheduled = new AtomicBoolean(settings.sync().isZero());
		long maxBytes = oneOfMany ? settings.maxBytesForOneOfMany(filterBytes) : settings.maxBytesFor(filterBytes);
		head = new StoredHead(files, found);
		parts = new MappedParts(files, found, Math.min(maxBytes / 4, LARGEST_PART_BYTES), filterBytes);
		syncer = new JournalSyncer(parts, settings.sync(), this::force, this::refresh, threads);
		upkeep = new Job(threads, threads.journals(), this::keepUp);
		saving = new Job(threads, threads.saves(), this::saveIfNeeded);
		maxRecords = maxBytes / parts.recordSize;
		start = found.bases().get(0).start();
		syncer.start();
		keepUp();
		upkeep.start();
		saving.start();
	}

	/** Takes what saves a snapshot, and returns when it has tried. */
	public void saveWith(Runnable save) {
		this.save = save;
	}

	public boolean hasRoomFor(int records) {
		return parts.end() + records <= limit;
	}

	/** Appends a record for which there is room. Only one thread may at a time. */
	public void append(RecordKind change, long lower, long upper) {
		if (parts.append(change, lower, upper)) {
			tick();
		}
	}

	/** Returns the index of the next record. */
	public long end() {
		return parts.end();
	}

	/** Waits until there is room for a run, or returns why there will be none for now. */
	public @Nullable String awaitRoom() {
		written = true;
		upkeep.runSoon();
		tick();
		return await(() -> hasRoomFor(LONGEST_RUN), () -> isMakingRoom() ? null : lackOfRoom());
	}

	private boolean isMakingRoom() {
		return diskFault() == null && isSaveDue() && !saveFailed;
	}

	/**
	 * With journal.sync 0, waits until all records so far are on disk, or returns why
	 * they are not.
	 */
	public @Nullable String awaitDurable() {
		if (!settings.sync().isZero()) {
			return null;
		}
		long index = parts.end();
		syncer.request();
		return syncer.hasForced(index) ? null : await(() -> syncer.hasForced(index), this::diskFault);
	}

	private synchronized @Nullable String await(BooleanSupplier condition, Supplier<@Nullable String> obstacle) {
		long began = System.nanoTime();
		boolean interrupted = false;
		try {
			while (!condition.getAsBoolean()) {
				String reason = (System.nanoTime()
						- began > (settings.optional() ? SHORT_WAIT_NANOS : LONGEST_WAIT_NANOS))
								? "its disk or its save is not keeping up" : obstacle.get();
				if (reason != null) {
					refresh();
					return reason;
				}
				try {
					wait(POLL_MILLIS);
				}
				catch (InterruptedException ex) {
					interrupted = true;
				}
			}
			return null;
		}
		finally {
			if (interrupted) {
				Thread.currentThread().interrupt();
			}
		}
	}

	/** Returns why writers are refused, or will be once the parts that exist are full. */
	public @Nullable String obstacle() {
		return syncer.isOverdue() ? OVERDUE : lackOfRoom();
	}

	private @Nullable String lackOfRoom() {
		String fault = diskFault();
		fault = (fault != null) ? fault : noSpace;
		return (fault == null && saveFailed && parts.end() - start + LONGEST_RUN > 2 * maxRecords)
				? "it has reached twice journal.max-size, and the filter cannot be saved" : fault;
	}

	// What an optional journal maps outlasts a kill, however slow the disk is.
	private @Nullable String diskFault() {
		return closed ? "the application has closed" : (syncer.isOverdue() && !settings.optional()) ? OVERDUE : broken;
	}

	private synchronized void refresh() {
		limit = (diskFault() != null || (syncer.isBehind() && !settings.optional())) ? 0
				: Math.min(parts.mappedEnd(), start + 2 * maxRecords);
		notifyAll();
	}

	/** Has the background work done that is due. */
	public void tick() {
		if (!oneOfMany || parts.end() != keptUpAt || noSpace != null) {
			upkeep.runSoon();
		}
		if (isSaveDue()) {
			saving.runSoon();
		}
	}

	// On a full disk, a save may free the parts before it.
	private boolean isSaveDue() {
		return !closed
				&& (parts.end() - start >= maxRecords || broken != null || (noSpace != null && parts.end() > start));
	}

	private void saveIfNeeded() {
		if (isSaveDue()) {
			long before = start;
			save.run();
			saveFailed = start == before && isSaveDue();
			refresh();
		}
	}

	private void keepUp() {
		keptUpAt = parts.end();
		if (broken == null) {
			breakOnFailure(parts::checkInPlace);
		}
		if (broken == null) {
			noSpace = attempt(() -> {
				if (!headExists) {
					head.write();
					headExists = true;
				}
				if (written || !oneOfMany) {
					if (!scheduled.getAndSet(true)) {
						syncer.schedule();
					}
					parts.extend();
				}
			});
		}
		refresh();
	}

	private boolean force(long from, long to) {
		return broken == null && breakOnFailure(() -> {
			parts.force(from, to);
			// After a force that hung, the files may be a successor's.
			if (closed) {
				throw new IOException("the application has closed");
			}
			head.recordForce(to);
		});
	}

	private boolean breakOnFailure(Step step) {
		String failure = attempt(step);
		if (failure != null) {
			synchronized (this) {
				broken = failure;
				refresh();
			}
		}
		return failure == null;
	}

	/** Returns what went wrong. */
	private @Nullable String attempt(Step step) {
		inUse.readLock().lock();
		try {
			if (closed) {
				return "the application has closed";
			}
			step.run();
			return null;
		}
		catch (IOException | UncheckedIOException ex) {
			return Secrets.describe(ex);
		}
		finally {
			inUse.readLock().unlock();
		}
	}

	public boolean exists() {
		return headExists;
	}

	/** Once this is true, no writer finds room. */
	public synchronized boolean isBroken() {
		return broken != null;
	}

	/** Returns the length of the records that the snapshot may lack. */
	public long sizeBytes() {
		long from = start;
		return (parts.end() - from) * parts.recordSize;
	}

	/** Hears of a snapshot that is about to be moved into place. */
	public void expect(JournalHead.Base next) throws IOException {
		head.expect(next);
	}

	/**
	 * Drops the records before a snapshot that is in place now.
	 * @param afresh whether the journal was broken when the save began, so that the
	 * snapshot has all its records
	 */
	public void cut(JournalHead.Base base, boolean afresh) {
		boolean done = breakOnFailure(() -> {
			head.settleOn(base);
			start = base.start();
			saveFailed = false;
			syncer.covered(base.start());
			if (afresh) {
				parts.startAfresh();
			}
			parts.deleteBefore(base.start());
		});
		if (done && afresh) {
			broken = null;
		}
		keepUp();
	}

	/**
	 * Forces the journal and ends it, once nobody appends.
	 * @param mayDelete whether to delete it if the snapshot has all its records
	 */
	public void close(boolean mayDelete) throws IOException {
		long index = parts.end();
		syncer.request();
		String failure = await(() -> syncer.hasForced(index), this::diskFault);
		closed = true;
		syncer.stop();
		upkeep.stop();
		saving.stop();
		refresh();
		// Not for ever: the disk may hang.
		boolean idle = Interrupts.setAside(this::awaitIdle);
		if (idle) {
			// A late writer may have found room just before.
			appending.lock();
			try {
				parts.unmap();
			}
			finally {
				appending.unlock();
			}
		}
		if (idle && mayDelete && sizeBytes() == 0 && headExists) {
			head.deleteJournal();
		}
		else if (failure != null) {
			throw new IOException(failure);
		}
	}

	private boolean awaitIdle() {
		try {
			boolean idle = inUse.writeLock().tryLock(LONGEST_WAIT_NANOS, TimeUnit.NANOSECONDS);
			if (idle) {
				inUse.writeLock().unlock();
			}
			return idle;
		}
		catch (InterruptedException ex) {
			Thread.currentThread().interrupt();
			return false;
		}
	}

	private interface Step {

		void run() throws IOException;

	}

}
