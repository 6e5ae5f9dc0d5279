package dev.bloomstarter.internal.lifecycle;

import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;

import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.SourceStatus;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.Schedule;
import dev.bloomstarter.internal.settings.SourceSettings;
import dev.bloomstarter.internal.support.Findings;
import dev.bloomstarter.internal.support.Secrets;
import dev.bloomstarter.internal.support.SharedThreads;
import dev.bloomstarter.internal.support.Worker;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Runs a filter's loads from its source in the background, one at a time: when the filter
 * needs one, on request, on the rebuild schedule, and again after a failure.
 */
public final class SourceLoader implements Loads {

	private static final Log logger = LogFactory.getLog(SourceLoader.class);

	// For a timer that fires early: instances know an occasion by the time of the next.
	private static final Duration SCHEDULE_MARGIN = Duration.ofMillis(100);

	private final FilterSettings settings;

	private final SourceSettings source;

	private final StateMachine state;

	private final LoadTarget target;

	private final SharedThreads threads;

	private final Worker worker;

	private final ComparisonCheck comparison;

	private final Suspension suspension;

	// The rest is guarded by this object, which is never held during I/O.

	private @Nullable LoadRequest request;

	private @Nullable SourceScan attempt;

	private final LoadHistory history = new LoadHistory();

	private long generation;

	private boolean running;

	private boolean closed;

	private boolean queued;

	private boolean retryScheduled;

	public SourceLoader(FilterSettings settings, SourceSettings source, StateMachine state, LoadTarget target,
			SharedThreads threads) {
		this.settings = settings;
		this.source = source;
		this.state = state;
		this.target = target;
		this.threads = threads;
		this.suspension = new Suspension(settings.label(), target, this::cancel,
				() -> request(LoadTarget.Demand.REPAIR));
		this.worker = new Worker(threads, (task) -> source.keys().queue(threads).execute(task));
		this.comparison = new ComparisonCheck(settings, source, threads);
	}

	@Override
	public void start() {
		source.keys().open();
		target.sourceOpened();
		synchronized (this) {
			running = true;
			queued = false;
			retryScheduled = false;
			worker.start();
			wake();
			checkComparison();
		}
		Schedule schedule = source.rebuildSchedule();
		if (schedule != null) {
			worker.repeat(schedule::next, settings.clock(), () -> rebuildOnSchedule(schedule));
		}
	}

	@Override
	public void stop() {
		synchronized (this) {
			running = false;
			worker.stop();
		}
		cancel();
	}

	@Override
	public void finishStop(boolean save) {
		SourceScan scan;
		synchronized (this) {
			scan = attempt;
		}
		if (scan != null) {
			scan.awaitEnd();
		}
	}

	@Override
	public void close(boolean save) {
		synchronized (this) {
			closed = true;
		}
		cancel();
	}

	@Override
	public CompletableFuture<Void> rebuild() {
		target.checkRebuild(status().running());
		// It would wait for the end of a transaction whose adds are too many to remember.
		return (Transactions.PRESENT && OpenTransactions.currentHasOverflowed())
				? AfterTransaction.run(settings.label(), () -> request(LoadTarget.Demand.REBUILD))
				: request(LoadTarget.Demand.REBUILD);
	}

	/**
	 * Rebuilds as the schedule does, which keeps the old filter if few keys are found.
	 */
	public CompletableFuture<Void> rebuildUnwatched() {
		return request(LoadTarget.Demand.SCHEDULED_REBUILD);
	}

	@Override
	public void suspend() {
		suspension.suspend();
	}

	@Override
	public CompletableFuture<Void> resume() {
		return suspension.resume();
	}

	@Override
	public synchronized SourceStatus status() {
		return history.status(attempt);
	}

	@Override
	public synchronized void report(Findings findings) {
		history.report(findings, state.is(BloomFilterState.READY));
		target.report(findings);
		comparison.report(findings);
		source.keys().warnings().forEach(findings::warn);
	}

	private void checkComparison() {
		worker.execute(() -> comparison.run(this::checkRunning));
	}

	private synchronized void checkRunning() {
		if (!running) {
			throw new CancellationException("The filter has been stopped");
		}
	}

	/** Returns why the latest load failed, unless none has been needed since. */
	public synchronized @Nullable String obstacle() {
		return history.obstacle();
	}

	/**
	 * Hears that a failure is out of date, as when any instance has begun a later load.
	 */
	public synchronized void forgetFailure() {
		history.forgetFailure();
		generation++;
	}

	@Override
	public synchronized long generation() {
		return generation;
	}

	/** Begins a load if there is reason for one. */
	public synchronized void wake() {
		if (!target.needsLoad()) {
			history.noLoadIsNeeded();
			retryScheduled = false;
		}
		if (running && !queued && hasWork()) {
			queued = true;
			worker.execute(this::work);
		}
	}

	private boolean hasWork() {
		return request != null || (!retryScheduled && !state.is(BloomFilterState.SUSPENDED) && target.needsLoad());
	}

	// A load that is under way may have passed the rows that the caller cares about, so a
	// request always waits for the next one.
	private synchronized CompletableFuture<Void> request(LoadTarget.Demand demand) {
		if (closed) {
			throw new IllegalStateException(settings.label() + " has been closed with its application.");
		}
		if (state.is(BloomFilterState.SUSPENDED)) {
			throw new IllegalStateException(settings.label() + " is suspended. Resume it, which also rebuilds it.");
		}
		LoadRequest merged = Objects.requireNonNullElseGet(request, LoadRequest::none).atLeast(demand);
		request = merged;
		wake();
		return merged.result().copy();
	}

	@SuppressWarnings("FutureReturnValueIgnored")
	private void rebuildOnSchedule(Schedule schedule) {
		try {
			if (target.takesScheduledRebuild(schedule.next(settings.clock().instant().plus(SCHEDULE_MARGIN)))
					&& state.is(BloomFilterState.READY)) {
				request(LoadTarget.Demand.SCHEDULED_REBUILD);
			}
		}
		catch (IllegalStateException ex) {
			logger.warn(settings.label() + " skips a scheduled rebuild: " + ex.getMessage());
		}
	}

	private void cancel() {
		LoadRequest cancelled;
		synchronized (this) {
			if (attempt != null) {
				attempt.cancel();
			}
			cancelled = takeRequest();
		}
		cancelled.result().cancel(false);
	}

	private synchronized LoadRequest takeRequest() {
		LoadRequest taken = (request != null) ? request : LoadRequest.none();
		request = null;
		return taken;
	}

	// A request that came after the cancellation is the next scan's.
	private synchronized LoadRequest takeRequestFor(SourceScan scan) {
		return scan.isCancelled() ? LoadRequest.none() : takeRequest();
	}

	private void work() {
		SourceScan scan = new SourceScan(settings.label(), source, threads);
		LoadRequest dropped = null;
		synchronized (this) {
			queued = false;
			if (!running || !hasWork()) {
				return;
			}
			// Another instance may have suspended the filter since the request.
			if (state.is(BloomFilterState.SUSPENDED)) {
				dropped = takeRequest();
			}
			else {
				attempt = scan;
			}
		}
		if (dropped != null) {
			dropped.result().cancel(false);
		}
		else {
			run(scan);
		}
	}

	private void run(SourceScan scan) {
		LoadRequest served = null;
		try {
			if (!target.claim(scan)) {
				record(scan, null, LoadTarget.Demand.REPAIR);
				return;
			}
			served = takeRequestFor(scan);
			target.load(served.demand(), scan);
			scan.checkNotCancelled();
			target.conclude(scan, record(scan, null, served.demand()));
			served.end(scan.hasBegun() ? save() : null, threads);
			// The database may have been down at the start.
			checkComparison();
		}
		catch (Exception | Error ex) {
			served = (served != null) ? served : takeRequestFor(scan);
			target.conclude(scan, record(scan, ex, served.demand()));
			if (scan.isCancelled()) {
				served.result().completeExceptionally(scan.cancellation());
			}
			else {
				served.end(ex, threads);
			}
		}
		finally {
			scan.end();
		}
		wake();
	}

	private @Nullable Throwable save() {
		try {
			target.save();
			return null;
		}
		catch (BloomFilterUnavailableException ex) {
			return ex;
		}
	}

	/** Notes how an attempt has ended, and returns what went wrong. */
	private synchronized @Nullable String record(SourceScan scan, @Nullable Throwable failure,
			LoadTarget.Demand demand) {
		attempt = null;
		if (failure == null) {
			if (scan.hasBegun()) {
				history.succeeded(scan, settings.clock().instant());
				generation++;
				logger.info(settings.label() + " has loaded " + scan);
			}
			return null;
		}
		String error = Secrets.describe(failure);
		history.failed(scan, error, demand);
		if (!scan.isCancelled()) {
			logger.warn(settings.label() + " could not load from its source; what is ready keeps serving" + retryLater()
					+ ". " + error, history.isRepeatedFailure() ? null : Secrets.ifHarmless(failure));
		}
		return error;
	}

	private String retryLater() {
		if (retryScheduled || !target.needsLoad()) {
			return "";
		}
		Duration delay = history.nextRetry();
		retryScheduled = true;
		worker.after(delay, () -> {
			synchronized (this) {
				retryScheduled = false;
				wake();
			}
		});
		return ", and the next try is in " + delay.toMillis() + " ms";
	}

}
