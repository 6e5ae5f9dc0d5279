package dev.bloomstarter.internal.snapshot;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;

import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.SavedSnapshot;
import dev.bloomstarter.SnapshotStatus;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.Schedule;
import dev.bloomstarter.internal.settings.SnapshotSettings;
import dev.bloomstarter.internal.settings.SourceSettings;
import dev.bloomstarter.internal.support.Findings;
import dev.bloomstarter.internal.support.Interrupts;
import dev.bloomstarter.internal.support.Secrets;
import dev.bloomstarter.internal.support.SharedThreads;
import dev.bloomstarter.internal.support.Worker;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/**
 * Saves a filter: on demand, on its schedule, and again after a failure. One at a time.
 */
public final class SnapshotSaver implements Snapshots {

	private static final Log logger = LogFactory.getLog(SnapshotSaver.class);

	// How long a save waits for another, so that a hung store cannot hold up shutdown.
	private static final Duration PATIENCE = Duration.ofSeconds(30);

	private final ReentrantLock saving = new ReentrantLock();

	private final FilterSettings settings;

	private final SnapshotSettings snapshot;

	private final Saveable filter;

	private final StateFile stateFile;

	private final RestoreReport restored;

	private final Worker worker;

	private final SaveHistory history;

	private final AtomicBoolean retryScheduled = new AtomicBoolean();

	// Set when a wait for the lock has run out, so that shutdown waits only once.
	private volatile boolean hung;

	private volatile boolean closed;

	private final SaveSteps steps;

	public SnapshotSaver(FilterSettings settings, SnapshotSettings snapshot, Saveable filter, StateFile stateFile,
			RestoreReport restored, SharedThreads threads) {
		this.settings = settings;
		this.snapshot = snapshot;
		this.filter = filter;
		this.stateFile = stateFile;
		this.restored = restored;
		this.history = new SaveHistory(snapshot, settings.clock(), restored.snapshot());
		this.steps = new SaveSteps(settings, snapshot, filter, stateFile, history, restored.refusal() != null);
		this.worker = new Worker(threads, threads.saves());
		IOException obstacle = stateFile.obstacle();
		if (obstacle != null) {
			history.failed(Secrets.describe(obstacle));
		}
	}

	@Override
	public void start() {
		worker.start();
		retryScheduled.set(false);
		history.expectSaves(true);
		if (steps.hasInvalidInPlace() || history.isFailing()) {
			saveIfChanged(false);
		}
		else if (filter.checkpoints().wantSave()) {
			saveSoon();
		}
		Schedule schedule = snapshot.schedule();
		if (schedule != null) {
			worker.repeat(schedule::next, settings.clock(), () -> saveIfChanged(false));
		}
	}

	// A volume that comes back empty must not end a suspension, and a writer that leaves
	// needs a successor.
	@Override
	public void tick() {
		if ((stateFile.isStandby() || (stateFile.awaitsRebuild() && stateFile.isExclusive())) && !history.isFailing()
				&& !saving.isLocked()) {
			saveSoon();
		}
	}

	@Override
	public void stop() {
		history.expectSaves(false);
		worker.stop();
	}

	@Override
	public void finishStop(boolean save) {
		if (save && snapshot.onShutdown()) {
			saveIfChanged(true);
		}
	}

	@Override
	public boolean needsClient() {
		return !stateFile.isExclusive();
	}

	// While a save hangs the claim is kept, or a successor would write beside it.
	@Override
	public void close(boolean save) {
		if ((save && snapshot.onShutdown()) || stateFile.awaitsRebuild()) {
			saveIfChanged(true);
		}
		closed = true;
		if (!lock()) {
			endJournal(false);
			return;
		}
		try {
			if (history.covers(filter.changes())) {
				stateFile.end(history.latestTime().orElse(Instant.EPOCH), save && filter.image() != null);
			}
			endJournal(!stateFile.expectsJournal());
		}
		finally {
			saving.unlock();
			stateFile.release();
		}
	}

	private void endJournal(boolean mayDelete) {
		try {
			filter.checkpoints().end(mayDelete);
		}
		catch (IOException ex) {
			logger.warn(settings.label() + " could not close its journal: " + Secrets.describe(ex));
		}
	}

	@Override
	public void saveIfPossible() {
		if (!retryScheduled.get()) {
			saveIfChanged(false);
		}
	}

	@Override
	public boolean noteSuspended(boolean suspended) throws IOException {
		stateFile.setSuspended(suspended);
		return !stateFile.isStandby();
	}

	@Override
	public void forgetCursor() {
		stateFile.forgetFacts();
	}

	@Override
	public SnapshotStatus status() {
		return history.status(filter.changes(), restored, stateFile.isStandby());
	}

	@Override
	public void report(Findings findings) {
		restored.reportRefusal(findings);
		restored.reportMissingAdds(findings, !settings.isFromTemplate() && stateFile.isExclusive());
		SourceSettings source = settings.source();
		if (stateFile.hidesThisRun() && source != null && source.onRestore() != SourceSettings.OnRestore.ALWAYS
				&& !(source.onRestore() == null && source.keys().canCatchUp())) {
			findings.degrade("Its state file cannot be written, and still says that the snapshot is complete. "
					+ "Unless a save works first, start it next with source.on-restore=always.");
		}
	}

	@Override
	public void saveSoon() {
		worker.execute(() -> saveIfChanged(false));
	}

	@Override
	public SavedSnapshot save() {
		return Interrupts.setAside(this::saveNow);
	}

	private SavedSnapshot saveNow() {
		try {
			return attempt(true, false).orElseThrow(() -> stateFile.isStandby()
					? new IllegalStateException(settings.label() + " is saved by another instance, which holds "
							+ snapshot.location() + ". Save it there.")
					: new BloomFilterUnavailableException(
							settings.label() + " is not ready, and is not saved while it may lack keys", false, null));
		}
		catch (IOException ex) {
			throw new UncheckedIOException(settings.label() + " could not be saved: " + ex.getMessage(), ex);
		}
	}

	/**
	 * Saves unless the store has the filter as it is. A failure is logged and reported.
	 */
	private void saveIfChanged(boolean atShutdown) {
		try {
			attempt(false, atShutdown);
		}
		catch (IOException ex) {
			logger.trace("Logged with the attempt", ex);
		}
	}

	private Optional<SavedSnapshot> attempt(boolean evenIfUnchanged, boolean atShutdown) throws IOException {
		if (!lock()) {
			throw new IOException("an earlier save has not finished");
		}
		try {
			if (closed) {
				throw new IOException("the application has closed");
			}
			return recordOutcome(evenIfUnchanged, atShutdown);
		}
		finally {
			saving.unlock();
		}
	}

	private Optional<SavedSnapshot> recordOutcome(boolean evenIfUnchanged, boolean atShutdown) throws IOException {
		try {
			return steps.write(evenIfUnchanged, atShutdown);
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

}
