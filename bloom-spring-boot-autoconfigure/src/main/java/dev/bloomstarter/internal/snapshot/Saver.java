package dev.bloomstarter.internal.snapshot;

import dev.bloomstarter.internal.snapshot.SnapshotTarget.Occasion;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

import dev.bloomstarter.SavedSnapshot;
import dev.bloomstarter.SnapshotStatus;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.Schedule;
import dev.bloomstarter.internal.support.FilterPart;
import dev.bloomstarter.internal.support.Findings;
import dev.bloomstarter.internal.support.Interrupts;
import dev.bloomstarter.internal.support.Job;
import dev.bloomstarter.internal.support.Secrets;
import dev.bloomstarter.internal.support.SharedThreads;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Saves a filter: on demand, on its schedule, and again after a failure. One at a time.
 */
public final class Saver implements FilterPart {

	private static final Log logger = LogFactory.getLog(Saver.class);

	// How long a save waits for another, so that a hung store cannot hold up shutdown.
	private static final Duration LOCK_TIMEOUT = Duration.ofSeconds(30);

	private static final Duration OVERDUE_SLACK = Duration.ofSeconds(2);

	private final ReentrantLock saving = new ReentrantLock();

	private final FilterSettings settings;

	private final SnapshotTarget target;

	private final @Nullable Schedule schedule;

	private final Job job;

	private volatile @Nullable Duration lastDuration;

	// When a save last ended or was skipped.
	private volatile Instant onScheduleAt = Instant.EPOCH;

	// Set when a wait for the lock has run out, so that shutdown waits only once.
	private volatile boolean hung;

	private volatile boolean closed;

	public Saver(FilterSettings settings, SnapshotTarget target, @Nullable Schedule schedule, SharedThreads threads) {
		this.settings = settings;
		this.target = target;
		this.schedule = schedule;
		job = new Job(threads, threads.saves(), this::saveIfChanged);
	}

	/** Starts out as failing, since the place could not be claimed. */
	void failedToClaim(IOException obstacle) {
		job.failed(Secrets.describe(obstacle));
	}

	@Override
	public void start() {
		onScheduleAt = settings.clock().instant();
		job.start();
		if (target.isDue(Occasion.BEFORE_START) || isFailing()) {
			saveIfChanged();
		}
		else if (target.isDue(Occasion.START)) {
			saveSoon();
		}
		if (schedule != null) {
			job.at(schedule::next, settings.clock());
		}
	}

	@Override
	public void tick() {
		if (target.isDue(Occasion.TICK) && !isFailing() && !saving.isLocked()) {
			saveSoon();
		}
	}

	@Override
	public void stop() {
		job.stop();
	}

	@Override
	public void finishStop(boolean save) {
		if (save && target.isDue(Occasion.STOP)) {
			saveIfChanged();
		}
	}

	@Override
	public void close(boolean save) {
		job.stop();
		if ((save && target.isDue(Occasion.STOP)) || target.isDue(Occasion.CLOSE)) {
			saveIfChanged();
		}
		closed = true;
		boolean idle = lock();
		try {
			target.close(save, idle);
		}
		finally {
			if (idle) {
				saving.unlock();
			}
		}
	}

	/** Saves in the background, if anything has changed. */
	public void saveSoon() {
		job.runSoon();
	}

	/** Returns whether a failed save is waiting for its retry. */
	public boolean isBackingOff() {
		return job.isBackingOff();
	}

	/** Saves on this thread, if anything has changed. A failure shows in the status. */
	public void saveIfChanged() {
		try {
			betweenSaves(() -> attempt(false));
		}
		catch (IOException ex) {
			logger.trace("Logged with the attempt", ex);
		}
	}

	/** Saves now, changed or not. */
	public SavedSnapshot save() {
		return Interrupts.setAside(() -> {
			try {
				return betweenSaves(() -> attempt(true)).orElseThrow(target::refusal);
			}
			catch (IOException ex) {
				throw new UncheckedIOException(settings.label() + " could not be saved: " + ex.getMessage(), ex);
			}
		});
	}

	/** Runs a step while no save is under way. */
	public <T> T betweenSaves(Step<T> step) throws IOException {
		if (!lock()) {
			throw new IOException("an earlier save has not finished");
		}
		try {
			if (closed) {
				throw new IOException("the application has closed");
			}
			return step.run();
		}
		finally {
			saving.unlock();
		}
	}

	private Optional<SavedSnapshot> attempt(boolean evenIfUnchanged) throws IOException {
		long start = System.nanoTime();
		try {
			SavedSnapshot saved = target.write(evenIfUnchanged);
			if (saved != null) {
				succeeded(saved, Duration.ofNanos(System.nanoTime() - start));
			}
			else if (!target.owesSave()) {
				job.forgetFailure();
			}
			return Optional.ofNullable(saved);
		}
		catch (IOException | RuntimeException ex) {
			String error = Secrets.describe(ex);
			boolean first = job.failed(error).failuresInARow() == 1;
			logger.warn(settings.label() + " could not be saved to " + target.location()
					+ ", and its last good snapshot stays: " + error, first ? Secrets.ifHarmless(ex) : null);
			throw new IOException(error, Secrets.ifHarmless(ex));
		}
		finally {
			onScheduleAt = settings.clock().instant();
		}
	}

	private void succeeded(SavedSnapshot saved, Duration duration) {
		String message = settings.label() + " was saved to " + target.location() + ": " + saved.sizeBytes()
				+ " bytes in " + duration.toMillis() + " ms";
		// Meters are closed before the last save, so only the log can tell of it.
		if ((!job.isStarted() && !settings.isFromTemplate()) || isFailing()) {
			logger.info(message);
		}
		else {
			logger.debug(message);
		}
		lastDuration = duration;
		job.succeeded();
	}

	private boolean lock() {
		try {
			boolean locked = saving.tryLock() || (!hung && saving.tryLock(LOCK_TIMEOUT.toSeconds(), TimeUnit.SECONDS));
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

	private boolean isFailing() {
		return job.tally().error() != null;
	}

	public SnapshotStatus status() {
		return target.status(history());
	}

	@Override
	public void report(Findings findings) {
		target.report(findings, history());
	}

	public History history() {
		Duration duration = lastDuration;
		Duration allowance = Objects.requireNonNullElse(duration, Duration.ZERO).multipliedBy(2).plus(OVERDUE_SLACK);
		boolean overdue = schedule != null && job.isStarted()
				&& settings.clock().instant().isAfter(schedule.next(schedule.next(onScheduleAt)).plus(allowance));
		return new History(job.tally(), duration, overdue);
	}

	/** How the saves have gone. */
	public record History(Job.Tally tally, @Nullable Duration lastDuration, boolean overdue) {

		public SnapshotStatus.Condition condition(boolean hasSnapshot) {
			if (tally.error() != null) {
				return SnapshotStatus.Condition.FAILING;
			}
			return overdue ? SnapshotStatus.Condition.OVERDUE
					: hasSnapshot ? SnapshotStatus.Condition.OK : SnapshotStatus.Condition.NONE;
		}

		/** Returns the status of a place that is written. */
		public SnapshotStatus of(String location, RestoreReport restored, @Nullable SavedSnapshot latest,
				long unsavedChanges, boolean standby) {
			return new SnapshotReport(condition(latest != null), location, false, restored.outcome(),
					restored.addsMissingSince(), latest, lastDuration, tally.error(), unsavedChanges, tally.successes(),
					tally.failures(), standby);
		}

	}

	/** Something that touches the snapshot's place. */
	public interface Step<T> {

		T run() throws IOException;

	}

}
