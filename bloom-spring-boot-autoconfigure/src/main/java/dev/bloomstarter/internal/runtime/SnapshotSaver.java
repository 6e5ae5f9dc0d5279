package dev.bloomstarter.internal.runtime;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;

import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.InvalidSnapshotException;
import dev.bloomstarter.SavedSnapshot;
import dev.bloomstarter.SnapshotStatus;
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

	private final ReentrantLock saving = new ReentrantLock();

	private final FilterSettings settings;

	private final SnapshotSettings snapshot;

	private final Subject subject;

	private final Supplier<Runnable> beforeSave;

	private final Worker worker;

	private final SaveHistory history;

	private final AtomicBoolean retryScheduled = new AtomicBoolean();

	// Set when a wait for the lock has run out, so that shutdown waits only once.
	private volatile boolean hung;

	private volatile boolean closed;

	private volatile boolean invalidInPlace;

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
		this.history = new SaveHistory(snapshot, settings.clock(), restored);
		this.invalidInPlace = invalidInPlace;
		this.beforeSave = beforeSave;
		this.worker = new Worker("bloom-" + settings.name() + "-snapshot", settings.clock());
	}

	public void start() {
		worker.start();
		retryScheduled.set(false);
		history.expectSaves(true);
		if (invalidInPlace || history.isFailing()) {
			saveIfChanged(false);
		}
		Schedule schedule = snapshot.schedule();
		if (schedule != null) {
			worker.repeat(schedule, () -> saveIfChanged(false));
		}
	}

	public void stop() {
		history.expectSaves(false);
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
				return (subject.trusted() != null && !isStored()) ? write(atShutdown) : Optional.empty();
			});
		}
		catch (IOException ex) {
			logger.trace("Logged with the attempt", ex);
		}
	}

	/**
	 * Allows no more saves, and gives up the claim. While a save hangs the claim is kept,
	 * or a successor would write beside it.
	 * @param ifAllSaved given the time of the snapshot that has all changes, or the epoch
	 * if there are none and no snapshot
	 */
	public void close(Consumer<Instant> ifAllSaved) {
		closed = true;
		if (!lock()) {
			return;
		}
		try {
			if (history.covers(subject.changes())) {
				ifAllSaved.accept(history.latestTime().orElse(Instant.EPOCH));
			}
		}
		finally {
			saving.unlock();
			snapshot.release(settings.label());
		}
	}

	public SnapshotStatus status(Restore restore, @Nullable Instant addsMissingSince) {
		return history.status(subject.changes(), restore, addsMissingSince);
	}

	// The store is asked too: a volume may have come back empty.
	private boolean isStored() throws IOException {
		if (!history.covers(subject.changes())) {
			return false;
		}
		Optional<Instant> savedAt = history.latestTime();
		if (savedAt.isEmpty()) {
			return true;
		}
		Optional<StoredSnapshot> found = snapshot.slot().read();
		if (found.isEmpty()) {
			return false;
		}
		try (StoredSnapshot stored = found.get()) {
			return SnapshotHeader.read(stored.content()).savedAt().equals(savedAt.get());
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
		if (atShutdown || history.isFailing()) {
			logger.info(message);
		}
		else {
			logger.debug(message);
		}
		afterSave.run();
		history.succeeded(saved, changes, duration);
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
		if (!lock()) {
			throw new IOException("an earlier save has not finished");
		}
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
			int failuresInARow = history.failed(error);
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
			history.attemptEnded();
		}
	}

	private boolean lock() {
		try {
			boolean locked = saving.tryLock() || (!hung && saving.tryLock(PATIENCE.toSeconds(), TimeUnit.SECONDS));
			hung = !locked;
			if (locked) {
				return true;
			}
		}
		catch (InterruptedException ex) {
			Thread.currentThread().interrupt();
		}
		logger.warn(settings.label() + " has given up waiting for a save that has not finished");
		return false;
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
