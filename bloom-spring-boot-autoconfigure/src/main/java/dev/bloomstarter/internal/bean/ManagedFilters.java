package dev.bloomstarter.internal.bean;

import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterAudit;
import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.BloomFilterStatus;
import dev.bloomstarter.CountingBloomFilter;
import dev.bloomstarter.SavedSnapshot;
import dev.bloomstarter.internal.lifecycle.FilterParts;
import dev.bloomstarter.internal.support.SharedThreads;
import dev.bloomstarter.internal.support.Worker;

/** The registry, which also starts, stops and closes its filters together. */
public final class ManagedFilters implements BloomFilterRegistry, AutoCloseable {

	// How long a closing application waits for one filter before the others go on.
	private static final Duration PATIENCE = Duration.ofSeconds(3);

	private static final Duration TICK = Duration.ofSeconds(1);

	private final Map<String, ManagedFilter> filters = new TreeMap<>();

	private final SharedThreads threads;

	private final Worker ticker;

	private volatile boolean running;

	private boolean closed;

	// True from the end of a successful start-up. Nothing is saved unasked without it.
	private volatile boolean started;

	/** Opens the filters; if one fails, those before it are closed again. */
	public ManagedFilters(Map<String, Supplier<FilterParts>> openers, SharedThreads threads) {
		this.threads = threads;
		this.ticker = new Worker(threads, threads);
		try {
			openers.forEach((name, opener) -> filters.put(name, new ManagedFilter(opener.get())));
			ticker.start();
			ticker.repeat(TICK, () -> filters.values().forEach(ManagedFilter::tick));
		}
		catch (RuntimeException | Error ex) {
			close();
			throw ex;
		}
	}

	public synchronized void start() {
		if (!running) {
			running = true;
			filters.values().forEach(ManagedFilter::start);
			started = true;
		}
	}

	public void startUpFailed() {
		started = false;
	}

	/**
	 * Ends background work and saves.
	 * @param closing whether a close follows, which will wait for filters that are slow
	 */
	public synchronized void stop(boolean closing) {
		if (running) {
			running = false;
			filters.values().forEach(ManagedFilter::stop);
			CompletableFuture<?> stopped = inParallel((filter) -> filter.finishStop(started));
			(closing ? stopped.copy().completeOnTimeout(null, PATIENCE.toMillis(), TimeUnit.MILLISECONDS) : stopped)
				.join();
		}
	}

	/** Saves what needs one of the application's clients, before those are closed. */
	public synchronized void flush() {
		if (started && !closed) {
			CompletableFuture
				.allOf(filters.values()
					.stream()
					.filter((filter) -> filter.parts.snapshots().needsClient())
					.map((filter) -> filter.enqueue((each) -> each.parts.snapshots().finishStop(true), threads))
					.toArray(CompletableFuture[]::new))
				.join();
		}
	}

	@Override
	public synchronized void close() {
		if (!closed) {
			closed = true;
			stop(true);
			inParallel((filter) -> filter.close(started)).join();
			threads.close();
		}
	}

	// One filter's failure or hung disk must not cost the others their last save.
	private CompletableFuture<?> inParallel(Consumer<ManagedFilter> step) {
		return CompletableFuture.allOf(filters.values()
			.stream()
			.map((filter) -> filter.enqueue(step, threads))
			.toArray(CompletableFuture[]::new));
	}

	@Override
	public Set<String> names() {
		return Collections.unmodifiableSet(filters.keySet());
	}

	@Override
	public BloomFilter get(String name) {
		return filter(name).bean;
	}

	@Override
	public CountingBloomFilter getCounting(String name) {
		if (get(name) instanceof CountingBloomFilter counting) {
			return counting;
		}
		throw new IllegalArgumentException("Bloom filter '" + name + "' is not a counting filter. Set bloom.filters."
				+ name + ".type to counting.");
	}

	@Override
	public BloomFilterStatus status(String name) {
		return filter(name).status();
	}

	@Override
	public BloomFilterAudit audit(String name) {
		return filter(name).audit;
	}

	@Override
	public boolean isProbablyPresent(String name, Object key) {
		ManagedFilter filter = filter(name);
		return HashedKey.of(key, filter).isProbablyIn(filter);
	}

	@Override
	public Object identify(String name, Object key) {
		return HashedKey.of(key, filter(name));
	}

	@Override
	public SavedSnapshot save(String name) {
		return filter(name).parts.snapshots().save();
	}

	@Override
	public CompletableFuture<Void> rebuild(String name) {
		return filter(name).parts.loads().rebuild();
	}

	@Override
	public void suspend(String name) {
		filter(name).parts.loads().suspend();
	}

	@Override
	public CompletableFuture<Void> resume(String name) {
		return filter(name).parts.loads().resume();
	}

	private ManagedFilter filter(String name) {
		ManagedFilter filter = filters.get(name);
		if (filter == null) {
			throw new IllegalArgumentException(
					"There is no Bloom filter '" + name + "'. Those under bloom.filters are " + names() + ".");
		}
		return filter;
	}

}
