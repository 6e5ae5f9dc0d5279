package dev.bloomstarter.internal.load;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;

import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.internal.feed.ReadTally;
import dev.bloomstarter.internal.feed.SourceRead;
import dev.bloomstarter.internal.hash.KeyRules;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.SourceSettings;
import dev.bloomstarter.internal.support.FilterPart;
import dev.bloomstarter.internal.support.Findings;
import dev.bloomstarter.internal.support.Job;
import dev.bloomstarter.internal.support.Secrets;
import dev.bloomstarter.internal.support.SharedThreads;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Runs a filter's loads from its source in the background, one at a time: when the filter
 * needs one, on request, on the rebuild schedule, and again after a failure.
 */
public final class Loader implements FilterPart {

	private static final Log logger = LogFactory.getLog(Loader.class);

	private static final Duration WAITING_POLL = Duration.ofMillis(50);

	private static final Duration FIRST_PROBE_TIMEOUT = Duration.ofSeconds(5);

	private final FilterSettings settings;

	private final SourceSettings source;

	private final StateMachine state;

	private final LoadTarget target;

	private final SharedThreads threads;

	private final Job loads;

	private final ComparisonCheck comparison;

	private final ReadTally tally = new ReadTally();

	private final AtomicReference<@Nullable String> loggedMigration = new AtomicReference<>();

	// Held while an attempt proceeds.
	private final ReentrantLock working = new ReentrantLock();

	// The rest is guarded by this object, which is never held during I/O.
	private final LoadHistory history = new LoadHistory();

	private @Nullable LoadRequest request;

	private @Nullable Attempt attempt;

	private boolean closed;

	public Loader(FilterSettings settings, SourceSettings source, StateMachine state, KeyRules rules, LoadTarget target,
			SharedThreads threads) {
		this.settings = settings;
		this.source = source;
		this.state = state;
		this.target = target;
		this.threads = threads;
		loads = new Job(threads, (task) -> source.keys().queue(threads).execute(task), this::work);

		comparison = new ComparisonCheck(settings, rules, target);
	}

	@Override
	public void start() {
		source.keys().open();
		target.sourceOpened();
		// A load would ask first. Without one the filter serves already, and requests are
		// about to come.
		if (!target.needsLoad()) {
			askColumnOnce();
		}
		loads.start();
		loads.runSoon();
	}

	private void askColumnOnce() {
		try {
			if (source.isTable() && !comparison.isAnswered()) {
				comparison.apply(SourceRead.discarding()
					.run(source.keys()::columnRules, Collections.min(List.of(FIRST_PROBE_TIMEOUT, source.timeout())),
							"the limit of a probe", threads, tally, () -> {
							}));
			}
		}
		catch (Exception ex) {
			logger.debug(settings.label() + " could not learn how its source compares keys: " + Secrets.describe(ex));

		}
	}

	@Override
	public void tick() {
		if (source.isTable() && !comparison.isAnswered() && obstacle() == null && loads.isIdle()) {
			loads.runSoon();
		}
		String migration = source.keys().migration();
		if (!Objects.equals(loggedMigration.getAndSet(migration), migration) && migration != null) {
			logger.info(settings.label()
					+ " follows its table by reading all keys again, which suits a small one. With this"
					+ " change marker it reads only new keys, and takes that up by itself:\n" + migration);
		}
	}

	/** Returns what all reads of the source count in. */
	public ReadTally tally() {
		return tally;
	}

	/** Returns a read of the source that is no load. */
	public Scan newScan() {
		return new Scan(settings.label(), source, threads, tally);
	}

	@Override
	public void stop() {

		loads.stop();
		cancel();
	}

	@Override
	public void finishStop(boolean save) {
		endCancelled(SourceRead.ABORT_TIMEOUT.multipliedBy(2));
	}

	@Override
	public synchronized void close(boolean save) {
		closed = true;
		cancel();
	}

	public synchronized LoadStatus status() {
		return history.status((attempt != null) ? attempt.scan : null);
	}

	@Override
	public synchronized void report(Findings findings) {
		history.report(findings, state.is(BloomFilterState.READY));
		target.report(findings);
		comparison.report(findings);
		source.keys().warnings().forEach(findings::warn);
	}

	public LoadTarget target() {
		return target;
	}

	/** Returns why the latest load failed, unless none has been needed since. */
	public @Nullable String obstacle() {
		return loads.tally().error();
	}

	/** Hears that a failure is out of date, as when any instance has begun a load. */
	public synchronized void forgetFailure() {
		history.forgetFailure();
	}

	/** Begins a load if there is reason for one. */
	public synchronized void wake() {
		if (obstacle() != null && !target.needsLoad()) {
			history.noLoadIsNeeded();
			loads.forgetFailure();
		}
		if (hasWork()) {
			loads.runSoon();
		}
	}

	private boolean hasWork() {
		return request != null
				|| (!loads.isBackingOff() && !state.is(BloomFilterState.SUSPENDED) && target.needsLoad());
	}

	/**
	 * Asks for a load. One that is under way may have passed the rows that the caller
	 * cares about, so a request always waits for the next.
	 */
	public synchronized CompletableFuture<Void> request(LoadTarget.Demand demand) {
		if (closed) {
			throw new IllegalStateException(settings.label() + " has been closed with its application.");
		}
		if (state.is(BloomFilterState.SUSPENDED)) {
			throw new IllegalStateException(settings.label() + " is suspended. Resume it, which also rebuilds it.");
		}
		LoadRequest merged = takeRequest().atLeast(demand);
		request = merged;
		wake();
		return merged.result().copy();
	}

	/** Gives up the load that is under way, and the one that has been asked for. */
	void cancel() {
		cancelIf(() -> true);
	}

	private void cancelIf(BooleanSupplier condition) {
		LoadRequest cancelled;
		synchronized (this) {
			if (!condition.getAsBoolean()) {
				return;
			}
			if (attempt != null) {
				attempt.scan.cancel();
				threads.unqueued().execute(() -> endCancelled(source.timeout()));
			}
			cancelled = takeRequest();
		}
		cancelled.result().cancel(false);
	}

	// An attempt that is waiting has no thread to notice that it was cancelled.
	private void endCancelled(Duration timeout) {
		try {
			if (working.tryLock(TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS)) {
				try {
					Attempt waiting = currentAttempt();
					if (waiting != null && waiting.scan.isCancelled()) {
						proceed(waiting);
					}
				}
				finally {
					working.unlock();
				}
			}
		}
		catch (InterruptedException ex) {
			Thread.currentThread().interrupt();
		}
	}

	private synchronized @Nullable Attempt currentAttempt() {
		return attempt;
	}

	private synchronized LoadRequest takeRequest() {
		LoadRequest taken = (request != null) ? request : LoadRequest.none();
		request = null;
		return taken;
	}

	// A request that came after the cancellation is the next attempt's.
	private synchronized LoadRequest takeRequestFor(Scan scan) {
		return scan.isCancelled() ? LoadRequest.none() : takeRequest();
	}

	private void work() {
		// Another instance may have suspended the filter since the request.
		cancelIf(() -> state.is(BloomFilterState.SUSPENDED));
		working.lock();
		try {
			Attempt next = nextAttempt();
			if (next != null) {
				proceed(next);
			}
			else if (loads.isStarted() && obstacle() == null) {
				askColumnOnce();
				wake();
			}
		}
		finally {
			working.unlock();
		}
	}

	private synchronized @Nullable Attempt nextAttempt() {
		if (attempt == null && loads.isStarted() && hasWork()) {
			attempt = new Attempt(newScan());
		}
		return attempt;
	}

	private void proceed(Attempt attempt) {
		Scan scan = attempt.scan;
		try {
			if (attempt.served == null) {
				attempt.unanswered = askColumn(scan);
				if (!target.claim(scan)) {
					record(scan, null, LoadTarget.Demand.REPAIR);
					return;
				}
				attempt.served = takeRequestFor(scan);
				attempt.load = target.plan(attempt.served.demand(), scan);
			}
			if (!attempt.proceed()) {
				loads.runAfter(WAITING_POLL);
				return;
			}
			target.conclude(scan, record(scan, null, attempt.served.demand()));
			attempt.served.end(scan.hasBegun() ? save() : null, threads);
		}
		catch (Exception | Error ex) {
			LoadRequest served = (attempt.served != null) ? attempt.served : takeRequestFor(scan);
			target.conclude(scan, record(scan, ex, served.demand()));
			if (scan.isCancelled()) {
				served.result().completeExceptionally(scan.cancellation());
			}
			else {
				served.end(ex, threads);
			}
		}
		wake();
	}

	// Before the plan, which the answer may change. A failure is the load's.
	private @Nullable Exception askColumn(Scan scan) {
		try {
			if (source.isTable()) {
				comparison.apply(scan.run(source.keys()::columnRules, SourceRead.discarding()));
			}
			return null;
		}
		catch (Exception ex) {
			return ex;
		}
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
	private synchronized @Nullable String record(Scan scan, @Nullable Throwable failure, LoadTarget.Demand demand) {
		attempt = null;
		if (failure == null) {
			if (scan.hasBegun()) {
				history.succeeded(scan, settings.clock().instant());
				loads.succeeded();
				logger.info(settings.label() + " has loaded " + scan);
			}
			return null;
		}
		String error = Secrets.describe(failure);
		if (scan.isCancelled()) {
			history.cancelled(scan);
			return error;
		}
		history.failed(scan, error, demand == LoadTarget.Demand.REPAIR);
		boolean retried = target.needsLoad();
		boolean repeated = retried && loads.failed(error).failuresInARow() > 1;
		logger.warn(
				settings.label() + " could not load from its source; what is ready keeps serving"
						+ (retried ? ", and it will try again. " : ". ") + error,
				repeated ? null : Secrets.ifHarmless(failure));
		return error;
	}

	private static final class Attempt {

		final Scan scan;

		@Nullable LoadRequest served;

		LoadTarget.@Nullable Load load;

		@Nullable Exception unanswered;

		Attempt(Scan scan) {
			this.scan = scan;
		}

		/** Returns whether the load has finished. Unless it is waiting, it is ended. */
		boolean proceed() throws Exception {
			LoadTarget.Load steps = Objects.requireNonNull(load);
			boolean waiting = false;
			try {
				scan.checkNotCancelled();
				if (unanswered != null) {
					throw unanswered;
				}
				waiting = !steps.proceed();
			}
			finally {
				if (!waiting) {
					steps.end();
				}
			}
			if (!waiting) {
				scan.checkNotCancelled();
			}
			return !waiting;
		}

	}

}
