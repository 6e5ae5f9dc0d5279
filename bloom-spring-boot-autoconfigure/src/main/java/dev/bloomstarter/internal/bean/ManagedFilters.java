package dev.bloomstarter.internal.bean;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterAudit;
import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.BloomFilterStatus;
import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.CountingBloomFilter;
import dev.bloomstarter.SavedSnapshot;
import dev.bloomstarter.TemplateStatus;
import dev.bloomstarter.Verification;
import dev.bloomstarter.internal.engine.FilterParts;
import dev.bloomstarter.internal.settings.FilterIds;
import dev.bloomstarter.internal.settings.GuardSettings;
import dev.bloomstarter.internal.settings.TemplateSettings;
import dev.bloomstarter.internal.support.Job;
import dev.bloomstarter.internal.support.SharedThreads;

/** The registry, which also starts, stops and closes its filters together. */
public final class ManagedFilters implements BloomFilterRegistry, AutoCloseable {

	// How long a closing application waits for one filter before the others go on.
	private static final Duration STOP_TIMEOUT = Duration.ofSeconds(3);

	private static final Duration TICK = Duration.ofSeconds(1);

	private static final Duration LIST_TIMEOUT = Duration.ofSeconds(10);

	private static final Duration LOAD_POLL = Duration.ofMillis(1);

	private final Map<String, RenewableFilter> filters = new TreeMap<>();

	private final Map<String, FilterTemplate> templates = new TreeMap<>();

	private final SharedThreads threads;

	private final Job ticker;

	private final double usualAuditRate;

	private volatile boolean running;

	private boolean closed;

	// True from the end of a successful start-up. Nothing is saved unasked without it.
	private volatile boolean started;

	public ManagedFilters(Map<String, Supplier<FilterParts>> openers, SharedThreads threads) {
		this(openers, List.of(), false, GuardSettings.USUAL_AUDIT_RATE, threads);
	}

	/** Opens the filters; if one fails, those before it are closed again. */
	public ManagedFilters(Map<String, Supplier<FilterParts>> openers, List<TemplateSettings> templateSettings,
			boolean inTest, double usualAuditRate, SharedThreads threads) {
		this.usualAuditRate = usualAuditRate;
		this.threads = threads;
		ticker = new Job(threads, threads, this::tick);
		try {
			openers.forEach((name, opener) -> filters.put(name,
					new RenewableFilter(() -> new ManagedFilter(opener.get(), threads), inTest)));
			templateSettings.forEach((each) -> templates.put(each.common().name(), new FilterTemplate(each, threads)));
			ticker.start();
			ticker.every(TICK);
			configured().forEach(ManagedFilter::awaitOpen);
		}
		catch (RuntimeException | Error ex) {
			close();
			throw ex;
		}
	}

	/** Returns the audit's rate for a filter that has no settings. */
	public double usualAuditRate() {
		return usualAuditRate;
	}

	private void tick() {
		configured().forEach(ManagedFilter::tick);
		templates.values().forEach((template) -> template.filters().forEach(ManagedFilter::tick));
	}

	/**
	 * Begins the loads of lists and waits a while for them, before requests and messages
	 * arrive. Unlike other sources, a list needs nothing of the application.
	 */
	public void loadLists() {
		List<ManagedFilter> lists = configured().filter((filter) -> filter.parts.settings().holdsUpStart()).toList();
		lists.forEach((list) -> Objects.requireNonNull(list.parts.loader()).start());
		long start = System.nanoTime();
		while (lists.stream().anyMatch((list) -> list.phase().state() == BloomFilterState.LOADING)
				&& System.nanoTime() - start < LIST_TIMEOUT.toNanos() && !Thread.currentThread().isInterrupted()) {
			LockSupport.parkNanos(this, LOAD_POLL.toNanos());
		}
	}

	public synchronized void start() {
		if (!running) {
			running = true;
			configured().forEach(ManagedFilter::start);
			templates.values().forEach(FilterTemplate::start);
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
			configured().forEach(ManagedFilter::stop);
			templates.values().forEach(FilterTemplate::stop);
			// One filter's failure or hung disk must not cost the others their last save.
			Consumer<ManagedFilter> step = (filter) -> filter.finishStop(started);
			CompletableFuture<?> stopped = allOf(configured().map((filter) -> filter.enqueue(step, threads)),
					templates.values().stream().map((template) -> template.enqueue(step)));
			(closing ? stopped.copy().completeOnTimeout(null, STOP_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS) : stopped)
				.join();
		}
	}

	@Override
	public synchronized void close() {
		if (!closed) {
			closed = true;
			stop(true);
			allOf(configured().map((filter) -> filter.enqueue((each) -> each.close(started), threads)),
					templates.values().stream().map((template) -> template.close(started)))
				.join();
			threads.close();
		}
	}

	private static CompletableFuture<?> allOf(Stream<CompletableFuture<?>> some, Stream<CompletableFuture<?>> more) {
		return CompletableFuture.allOf(Stream.concat(some, more).toArray(CompletableFuture[]::new));
	}

	/**
	 * Makes the filters of a test's context as new, and waits for their loads.
	 * @throws BloomFilterUnavailableException if a source fails
	 */
	public void renew() {
		synchronized (this) {
			templates.values().forEach((template) -> template.ids().forEach(template::delete));
			filters.values().forEach(RenewableFilter::renew);
		}
		for (String name : names()) {
			// No longer than source.timeout, after which a load has failed.
			while (status(name).state() == BloomFilterState.LOADING && !Thread.currentThread().isInterrupted()) {
				LockSupport.parkNanos(this, LOAD_POLL.toNanos());
			}
			awaitReady(name, Duration.ZERO);
		}
	}

	@Override
	public Set<String> names() {
		return Collections.unmodifiableSet(filters.keySet());
	}

	@Override
	public BloomFilter get(String name) {
		RenewableFilter configured = filters.get(name);
		return (configured != null) ? configured.bean : filter(name).bean;
	}

	@Override
	public CountingBloomFilter getCounting(String name) {
		if (get(name) instanceof CountingBloomFilter counting) {
			return counting;
		}
		throw new IllegalArgumentException("Bloom filter '" + name + "' is not a counting filter. Set bloom.filters."
				+ filter(name).parts.settings().configuredName() + ".type to counting.");
	}

	@Override
	public BloomFilterStatus status(String name) {
		return filter(name).status();
	}

	@Override
	public BloomFilterAudit audit(String name) {
		RenewableFilter configured = filters.get(name);
		return (configured != null) ? configured.audit : filter(name).audit;
	}

	@Override
	public Verification verify(String name) {
		return filter(name).verify();
	}

	@Override
	public SavedSnapshot save(String name) {
		return filter(name).parts.saver().save();
	}

	@Override
	public CompletableFuture<Void> rebuild(String name) {
		return filter(name).commands("rebuilt").rebuild();
	}

	@Override
	public void suspend(String name) {
		filter(name).commands("suspended").suspend();
	}

	@Override
	public CompletableFuture<Void> resume(String name) {
		return filter(name).resume();
	}

	@Override
	public Set<String> templates() {
		return Collections.unmodifiableSet(templates.keySet());
	}

	@Override
	public BloomFilter getOrCreate(String template, String id) {
		return template(template).getOrCreate(id).bean;
	}

	@Override
	public boolean delete(String template, String id) {
		return template(template).delete(id);
	}

	@Override
	public Set<String> ids(String template) {
		return template(template).ids();
	}

	@Override
	public TemplateStatus templateStatus(String template) {
		return template(template).status();
	}

	private Stream<ManagedFilter> configured() {
		return filters.values().stream().map(RenewableFilter::current);
	}

	private FilterTemplate template(String name) {
		FilterTemplate template = templates.get(name);
		if (template == null) {
			throw new IllegalArgumentException("There is no Bloom filter template '" + name
					+ "'. Those under bloom.filters with template: true are " + templates() + ".");
		}
		return template;
	}

	private ManagedFilter filter(String name) {
		RenewableFilter configured = filters.get(name);
		if (configured != null) {
			return configured.current();
		}
		int separator = name.indexOf(FilterIds.SEPARATOR);
		FilterTemplate template = templates.get((separator >= 0) ? name.substring(0, separator) : name);
		ManagedFilter made = (template != null && separator >= 0) ? template.find(name.substring(separator + 1)) : null;
		if (made == null) {
			throw new IllegalArgumentException("There is no Bloom filter '" + name + "'. " + ((template != null)
					? "A template's filter is there once getOrCreate(template, id) has opened it, as <template>.<id>."
					: "Those under bloom.filters are " + names() + "."));
		}
		return made;
	}

}
