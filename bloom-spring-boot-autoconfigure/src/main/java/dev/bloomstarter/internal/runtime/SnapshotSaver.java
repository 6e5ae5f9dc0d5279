package dev.bloomstarter.internal.runtime;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.InvalidSnapshotException;
import dev.bloomstarter.SavedSnapshot;
import dev.bloomstarter.SnapshotStatus;
import dev.bloomstarter.SnapshotStatus.Condition;
import dev.bloomstarter.SnapshotStatus.Restore;
import dev.bloomstarter.internal.format.SnapshotHeader;
import dev.bloomstarter.store.StoredSnapshot;

/**
 * Saves a filter: on demand, on its schedule, and again after a failure. One at a time.
 */
public final class SnapshotSaver {

	private static final Log logger = LogFactory.getLog(SnapshotSaver.class);

	// How long a save waits for another, so that a hung store cannot hold up shutdown.
	private static final Duration PATIENCE = Duration.ofSeconds(30);

	private static final Duration OVERDUE_SLACK = Duration.ofSeconds(2);

	private final ReentrantLock saving = new ReentrantLock();

	private final FilterSettings settings;

	private final SnapshotSettings snapshot;

	private final Subject subject;

	private final Supplier<Runnable> beforeSave;

	private final Worker worker;

	private final AtomicLong successes = new AtomicLong();

	private final AtomicInteger failures = new AtomicInteger();

	private final AtomicBoolean retryScheduled = new AtomicBoolean();

	// The rest is written under the lock, and read by anyone.

	private volatile @Nullable SavedSnapshot latest;

	private volatile long savedChanges;

	private volatile @Nullable Duration lastDuration;

	private volatile @Nullable String lastError;

	private volatile @Nullable Instant lastOnSchedule;

	private boolean invalidInPlace;

	private int failuresInARow;

	private boolean closed;

	/**
	 * Creates a saver.
	 * @param restored the snapshot that holds the filter as it is now
	 * @param invalidInPlace whether a refused snapshot must be moved aside first
	 * @param beforeSave asked before each save; its result is run if that succeeds
	 */
	public SnapshotSaver(FilterSettings settings, SnapshotSettings snapshot, Subject subject,
			@Nullable SavedSnapshot restored, boolean invalidInPlace, Supplier<Runnable> beforeSave) {
		this.settings = settings;
		this.snapshot = snapshot;
		this.subject = subject;
		this.latest = restored;
		this.invalidInPlace = invalidInPlace;
		this.beforeSave = beforeSave;
		this.worker = new Worker("bloom-" + settings.name() + "-snapshot", settings.clock());
	}

	public void start() {
		worker.start();
		retryScheduled.set(false);
		lastOnSchedule = settings.clock().instant();
		if (invalidInPlace || lastError != null) {
			saveIfChanged(false);
		}
		Schedule schedule = snapshot.schedule();
		if (schedule != null) {
			worker.repeat(schedule, () -> saveIfChanged(false));
		}
	}

	public void stop() {
		lastOnSchedule = null;
		worker.stop(Duration.ZERO, false);
	}

	/** Saves in the background, if anything has changed. */
	public void saveSoon() {
		worker.after(Duration.ZERO, () -> saveIfChanged(false));
	}

	public SavedSnapshot save() {
		try {
			return attempt(() -> write(false)).orElseThrow(() -> new BloomFilterUnavailableException(
					settings.label() + " is not ready, and is not saved while it may lack keys", false, null));
		}
		catch (IOException ex) {
			throw new UncheckedIOException(settings.label() + " could not be saved: " + ex.getMessage(), ex);
		}
	}

	/**
	 * Saves unless the store has the filter as it is. A failure is logged and reported.
	 */
	public void saveIfChanged(boolean atShutdown) {
		try {
			attempt(() -> {
				moveInvalidAside();
				boolean unsaved = subject.trusted() != null && (lastError != null || !isStored());
				return unsaved ? write(atShutdown) : Optional.empty();
			});
		}
		catch (IOException ex) {
			logger.trace("Logged with the attempt", ex);
		}
	}

	/**
	 * Allows no more saves.
	 * @return the time of the snapshot that has all changes, the epoch if there are none
	 * and no snapshot, or nothing if some are unsaved
	 */
	public Optional<Instant> close() {
		if (!saving.tryLock()) {
			return Optional.empty();
		}
		try {
			closed = true;
			SavedSnapshot last = latest;
			return (lastError == null && subject.changes() == savedChanges)
					? Optional.of((last != null) ? last.startedAt() : Instant.EPOCH) : Optional.empty();
		}
		finally {
			saving.unlock();
		}
	}

	public SnapshotStatus status(Restore restore, @Nullable Instant addsMissingSince) {
		String error = lastError;
		SavedSnapshot last = latest;
		Condition sound = (last != null) ? Condition.OK : Condition.NONE;
		Condition condition = (error != null) ? Condition.FAILING : isOverdue() ? Condition.OVERDUE : sound;
		return new SnapshotReport(condition, snapshot.location(), false, restore, addsMissingSince, last, lastDuration,
				error, Math.max(0, subject.changes() - savedChanges), successes.get(), failures.get());
	}

	private boolean isOverdue() {
		Schedule schedule = snapshot.schedule();
		Instant since = lastOnSchedule;
		if (schedule == null || since == null) {
			return false;
		}
		Duration usual = Objects.requireNonNullElse(lastDuration, Duration.ZERO);
		return settings.clock()
			.instant()
			.isAfter(schedule.next(schedule.next(since)).plus(usual.multipliedBy(2)).plus(OVERDUE_SLACK));
	}

	// The store is asked too: a volume may have come back empty.
	private boolean isStored() throws IOException {
		SavedSnapshot last = latest;
		if (subject.changes() != savedChanges || last == null) {
			return subject.changes() == savedChanges;
		}
		Optional<StoredSnapshot> found = snapshot.slot().read();
		if (found.isEmpty()) {
			return false;
		}
		try (StoredSnapshot stored = found.get()) {
			return SnapshotHeader.read(stored.content()).savedAt().equals(last.startedAt());
		}
		catch (InvalidSnapshotException ex) {
			return false;
		}
	}

	private Optional<SavedSnapshot> write(boolean atShutdown) throws IOException {
		Runnable afterSave = beforeSave.get();
		long changes = subject.changes();
		BloomFilter filter = subject.trusted();
		if (filter == null) {
			return Optional.empty();
		}
		moveInvalidAside();
		long start = System.nanoTime();
		AtomicReference<@Nullable SavedSnapshot> result = new AtomicReference<>();
		snapshot.slot().write((out) -> result.set(filter.save(out)));
		SavedSnapshot saved = Objects.requireNonNull(result.get(), "the store did not write the content");
		Duration duration = Duration.ofNanos(System.nanoTime() - start);
		String message = settings.label() + " was saved to " + snapshot.location() + ": " + saved.sizeBytes()
				+ " bytes in " + duration.toMillis() + " ms";
		// Meters are closed before the last save, so only the log can tell of it.
		if (atShutdown || lastError != null) {
			logger.info(message);
		}
		else {
			logger.debug(message);
		}
		afterSave.run();
		latest = saved;
		savedChanges = changes;
		lastDuration = duration;
		lastError = null;
		failuresInARow = 0;
		successes.incrementAndGet();
		return Optional.of(saved);
	}

	private void moveInvalidAside() throws IOException {
		if (!invalidInPlace) {
			return;
		}
		Optional<StoredSnapshot> found = snapshot.slot().read();
		if (found.isPresent()) {
			found.get().close();
			logger
				.warn(settings.label() + " keeps its invalid snapshot as " + Secrets.mask(snapshot.slot().moveAside()));
		}
		invalidInPlace = false;
	}

	private Optional<SavedSnapshot> attempt(Attempt attempt) throws IOException {
		lock();
		try {
			if (closed) {
				throw new IOException("the application has closed");
			}
			return recordOutcome(attempt);
		}
		finally {
			saving.unlock();
		}
	}

	private Optional<SavedSnapshot> recordOutcome(Attempt attempt) throws IOException {
		try {
			return attempt.run();
		}
		catch (IOException | RuntimeException ex) {
			String error = Secrets.describe(ex);
			lastError = error;
			failures.incrementAndGet();
			failuresInARow++;
			logger.warn(
					settings.label() + " could not be saved to " + snapshot.location()
							+ ", and its last good snapshot stays: " + error,
					(failuresInARow == 1) ? Secrets.ifHarmless(ex) : null);
			if (!retryScheduled.getAndSet(true)) {
				worker.after(Worker.backOff(failuresInARow), () -> {
					retryScheduled.set(false);
					saveIfChanged(false);
				});
			}
			throw new IOException(error, Secrets.ifHarmless(ex));
		}
		finally {
			if (lastOnSchedule != null) {
				lastOnSchedule = settings.clock().instant();
			}
		}
	}

	private void lock() throws IOException {
		try {
			if (saving.tryLock() || saving.tryLock(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
				return;
			}
		}
		catch (InterruptedException ex) {
			Thread.currentThread().interrupt();
		}
		logger.warn(settings.label() + " was not saved, because an earlier save has not finished");
		throw new IOException("an earlier save has not finished");
	}

	/** The filter that is saved. */
	public interface Subject {

		/** Returns the filter if it has every key, and {@code null} otherwise. */
		@Nullable BloomFilter trusted();

		/** Returns a number that moves with every change, and is 0 before the first. */
		long changes();

	}

	private interface Attempt {

		Optional<SavedSnapshot> run() throws IOException;

	}

}
