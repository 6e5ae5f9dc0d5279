package dev.bloomstarter.internal.runtime;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.ReentrantLock;

import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

import dev.bloomstarter.BloomFilterSource;
import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.IncrementalBloomFilterSource;
import dev.bloomstarter.SourceStatus;

/**
 * Decides what to load from a local filter's source and when, runs it in the background,
 * and moves the filter's state accordingly. One load runs at a time.
 */
final class SourceLoader {

	private static final Log logger = LogFactory.getLog(SourceLoader.class);

	// An interrupt can close an embedded database's files, so a cancelled scan is given
	// time to notice first.
	private static final Duration STOP_PATIENCE = Duration.ofSeconds(2);

	private final FilterSettings settings;

	private final SourceSettings sourceSettings;

	private final FilterState state;

	private final Refill refill;

	private final Runnable afterLoad;

	private final Worker worker;

	// Held for a whole load: after a stop and a start, the old thread may still be in
	// one.
	private final ReentrantLock loading = new ReentrantLock();

	// The rest is guarded by this object.

	private @Nullable BloomFilterSource source;

	private @Nullable Gap gap;

	private @Nullable CompletableFuture<Void> requested;

	private @Nullable SourceScan scan;

	private int failuresInARow;

	private boolean retryScheduled;

	private boolean closed;

	private @Nullable Instant lastSuccess;

	private @Nullable String lastError;

	SourceLoader(FilterSettings settings, SourceSettings sourceSettings, FilterState state, Refill refill,
			Runnable afterLoad) {
		this.settings = settings;
		this.sourceSettings = sourceSettings;
		this.state = state;
		this.refill = refill;
		this.afterLoad = afterLoad;
		this.worker = new Worker("bloom-" + settings.name() + "-source", settings.clock());
	}

	void start() {
		BloomFilterSource resolved = sourceSettings.source().get();
		synchronized (this) {
			source = resolved;
			retryScheduled = false;
			worker.start();
			wake();
		}
		Schedule schedule = sourceSettings.rebuildSchedule();
		if (schedule != null) {
			worker.repeat(schedule, this::rebuildOnSchedule);
		}
	}

	void stop() {
		synchronized (this) {
			source = null;
			cancel();
		}
		worker.stop(STOP_PATIENCE, true);
	}

	synchronized void close() {
		closed = true;
		cancel();
	}

	/** Makes the filter unready until the next load has filled the gap. */
	synchronized void fill(Gap gap) {
		this.gap = gap;
		state.unready(BloomFilterState.LOADING, gap.reason());
	}

	CompletableFuture<Void> rebuild() {
		if (state.trusted() != null && !status().running()) {
			refill.checkRoom();
		}
		return request();
	}

	synchronized void suspend() {
		state.unready(BloomFilterState.SUSPENDED, "it is suspended until it is resumed");
		cancel();
	}

	synchronized CompletableFuture<Void> resume() {
		fill(Gap.RESUMED);
		return request();
	}

	synchronized SourceStatus status() {
		return (scan != null) ? scan.status(lastSuccess, lastError) : SourceReport.IDLE;
	}

	// A load that is under way may have passed the rows that the caller cares about, so a
	// request always waits for the next one.
	private synchronized CompletableFuture<Void> request() {
		if (closed) {
			throw new IllegalStateException(settings.label() + " has been closed with its application.");
		}
		if (isSuspended()) {
			throw new IllegalStateException(settings.label() + " is suspended. Resume it, which also rebuilds it.");
		}
		if (requested == null) {
			requested = new CompletableFuture<>();
			wake();
		}
		return requested.copy();
	}

	@SuppressWarnings("FutureReturnValueIgnored")
	private synchronized void rebuildOnSchedule() {
		if (state.trusted() != null) {
			request();
		}
	}

	private void cancel() {
		if (scan != null) {
			scan.cancel();
		}
		if (requested != null) {
			requested.cancel(false);
			requested = null;
		}
	}

	private boolean isSuspended() {
		return state.phase().state() == BloomFilterState.SUSPENDED;
	}

	private void wake() {
		worker.after(Duration.ZERO, this::work);
	}

	private void retry() {
		synchronized (this) {
			retryScheduled = false;
		}
		work();
	}

	private void work() {
		loading.lock();
		try {
			Load load = nextLoad();
			if (load != null) {
				run(load);
			}
		}
		finally {
			loading.unlock();
		}
	}

	private synchronized @Nullable Load nextLoad() {
		if (source == null || isSuspended() || (gap == null && requested == null && state.drift().isEmpty())) {
			return null;
		}
		// A requested rebuild fills any gap too, and may work where a catch-up does not.
		boolean afresh = requested != null || (gap != null && gap.afresh());
		Instant since = (gap != null && !afresh && source instanceof IncrementalBloomFilterSource) ? gap.since() : null;
		CompletableFuture<Void> result = Objects.requireNonNullElseGet(requested, CompletableFuture::new);
		requested = null;
		scan = new SourceScan(settings.label());
		return new Load(source, gap != null, since, afresh, scan, result);
	}

	private void run(Load load) {
		try {
			if (load.since() != null) {
				logger.info(settings.label() + " is catching up from its source, since " + load.since());
				refill.catchUp(load.source(), load.since(), load.scan());
			}
			else if (load.fillsGap()) {
				logger.info(settings.label() + " is loading all keys from its source");
				refill.complete(load.source(), load.afresh(), load.scan());
			}
			else {
				logger.info(settings.label() + " is being rebuilt from its source");
				refill.rebuild(load.source(), load.scan());
			}
			succeeded(load.scan());
			afterLoad.run();
			load.result().complete(null);
		}
		catch (Exception | Error ex) {
			failed(load.scan(), ex);
			load.result()
				.completeExceptionally(Objects.requireNonNullElseGet(Secrets.ifHarmless(ex),
						() -> new IOException(Secrets.describe(ex))));
		}
	}

	private synchronized void succeeded(SourceScan scan) {
		// Under the lock, so that a suspension which came during the load stands.
		scan.await(() -> true);
		scan.end();
		gap = null;
		failuresInARow = 0;
		lastError = null;
		lastSuccess = settings.clock().instant();
		state.ready();
		logger.info(settings.label() + " is ready after loading " + scan);
		wake();
	}

	private synchronized void failed(SourceScan scan, Throwable failure) {
		scan.end();
		if (scan.isCancelled()) {
			return;
		}
		lastError = Secrets.describe(failure);
		String outcome = "the old filter keeps serving";
		if (gap != null) {
			state.unready(BloomFilterState.UNAVAILABLE, "its source failed: " + lastError);
			outcome = "it stays unready";
		}
		// A resize that has no room would otherwise force a collection at every try.
		boolean retry = gap != null || (!state.drift().isEmpty() && !(failure instanceof NoRoomException));
		if (retry && !retryScheduled) {
			Duration delay = Worker.backOff(++failuresInARow);
			retryScheduled = true;
			worker.after(delay, this::retry);
			outcome += ", and the next try is in " + delay.toMillis() + " ms";
		}
		logger.warn(settings.label() + " could not load from its source; " + outcome + ". " + lastError,
				(failuresInARow <= 1) ? Secrets.ifHarmless(failure) : null);
	}

	private record Load(BloomFilterSource source, boolean fillsGap, @Nullable Instant since, boolean afresh,
			SourceScan scan, CompletableFuture<Void> result) {
	}

}
