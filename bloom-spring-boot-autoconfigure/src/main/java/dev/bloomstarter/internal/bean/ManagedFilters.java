package dev.bloomstarter.internal.bean;

import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;

import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.BloomFilterStatus;
import dev.bloomstarter.CountingBloomFilter;
import dev.bloomstarter.SavedSnapshot;
import dev.bloomstarter.internal.lifecycle.FilterParts;
import dev.bloomstarter.internal.support.Secrets;
import dev.bloomstarter.internal.support.SharedThreads;
import dev.bloomstarter.internal.support.Worker;

/** The registry, which also starts, stops and closes its filters together. */
public final class ManagedFilters implements BloomFilterRegistry, AutoCloseable {

	private static final Log logger = LogFactory.getLog(ManagedFilters.class);

	private static final Duration TICK = Duration.ofSeconds(1);

	private final Map<String, ManagedFilter> filters = new TreeMap<>();

	private final SharedThreads threads;

	private final Worker ticker;

	private volatile boolean running;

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

	public synchronized void stop() {
		if (running) {
			running = false;
			filters.values().forEach(ManagedFilter::stop);
			forEach((filter) -> filter.finishStop(started));
		}
	}

	@Override
	public void close() {
		stop();
		forEach((filter) -> filter.close(started));
		threads.close();
	}

	// One filter's failure must not cost the others their last save.
	private void forEach(Consumer<ManagedFilter> action) {
		filters.forEach((name, filter) -> {
			try {
				action.accept(filter);
			}
			catch (RuntimeException ex) {
				logger.error("Bloom filter '" + name + "' did not shut down properly: " + Secrets.describe(ex),
						Secrets.ifHarmless(ex));
			}
		});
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
	public SavedSnapshot save(String name) {
		return filter(name).parts.snapshots().save();
	}

	@Override
	public CompletableFuture<Void> rebuild(String name) {
		return filter(name).parts.loads().rebuild();
	}

	@Override
	public void suspend(String name) {
		filter(name).suspend();
	}

	@Override
	public CompletableFuture<Void> resume(String name) {
		return filter(name).resume();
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
