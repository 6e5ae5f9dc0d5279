package dev.bloomstarter.internal.advice;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.BloomGuardBypass;
import dev.bloomstarter.BloomGuardCounts;
import dev.bloomstarter.internal.bean.ConfiguredFilter;
import dev.bloomstarter.internal.bean.ManagedFilters;
import dev.bloomstarter.internal.bean.OwnFilterTrust;
import dev.bloomstarter.internal.support.FilterLookup;
import dev.bloomstarter.internal.support.KeyFields;
import dev.bloomstarter.internal.support.SharedThreads;

import org.springframework.beans.factory.BeanFactory;
import org.springframework.util.function.SingletonSupplier;

/** Finds filters by name: a configured one, or else the application's own bean. */
public final class NamedFilters implements BloomGuardCounts {

	private static final int MAX_THREADS = 32;

	private static final int IDLE_SECONDS = 10;

	private final BeanFactory beans;

	private final Map<String, NamedFilter> found = new ConcurrentHashMap<>();

	public NamedFilters(BeanFactory beans) {
		this.beans = beans;
	}

	// Not computeIfAbsent: creating a bean may call an annotated method.
	NamedFilter find(Declaration declaration) {
		NamedFilter known = found.get(declaration.filter());
		NamedFilter filter = (known != null) ? known : lookUp(declaration);
		return Objects.requireNonNullElse(found.putIfAbsent(declaration.filter(), filter), filter);
	}

	private NamedFilter lookUp(Declaration declaration) {
		String name = declaration.filter();
		BloomFilterRegistry registry = beans.getBean(BloomFilterRegistry.class);
		BloomFilter filter = FilterLookup.find(name, beans, declaration::refusal);
		// By the object: the application's bean may be a configured one by another name.
		ConfiguredFilter configured = (filter instanceof ConfiguredFilter bean) ? bean : null;
		double auditRate = (registry instanceof ManagedFilters managed) ? managed.usualAuditRate() : 0;
		return new NamedFilter(filter, configured, bypass(name),
				(configured == null) ? new OwnFilterTrust(filter, auditRate) : null, ConcurrentHashMap.newKeySet(),
				SingletonSupplier.of(() -> new SeenKeys(name, filter, configured)), new NamedFilter.Counts(),
				threads(name));
	}

	// Not Reactor's boundedElastic, whose threads may all be waiting for these calls, and
	// are interrupted on a cancel. They end when idle, so nothing has to close them.
	private static Executor threads(String filter) {
		// A queue that takes no lock.
		ThreadPoolExecutor threads = new ThreadPoolExecutor(MAX_THREADS, MAX_THREADS, IDLE_SECONDS, TimeUnit.SECONDS,
				new LinkedTransferQueue<>(), SharedThreads.daemons("bloom-" + filter + "-call-"));
		threads.allowCoreThreadTimeOut(true);
		return threads;
	}

	/** Returns whether a field of an entity feeds a filter. */
	boolean isKeyField(String filter, Class<?> entity, String path) {
		return beans.getBeanProvider(KeyFields.class).stream().anyMatch((fields) -> fields.feeds(filter, entity, path));
	}

	private BooleanSupplier bypass(String name) {
		return beans.getBeanProvider(BloomGuardBypass.class)
			.stream()
			.<BooleanSupplier>map((bypass) -> () -> bypass.applies(name))
			.reduce((one, other) -> () -> one.getAsBoolean() || other.getAsBoolean())
			.orElse(() -> false);
	}

	@Override
	public long callsSpared(String filter) {
		return count(filter, NamedFilter.Counts::spared);
	}

	@Override
	public long falsePositives(String filter) {
		return count(filter, NamedFilter.Counts::falsePositives);
	}

	@Override
	public long callsAudited(String filter) {
		return count(filter, NamedFilter.Counts::audited);
	}

	@Override
	public long callsPassed(String filter) {
		return count(filter, NamedFilter.Counts::passed);
	}

	@Override
	public List<String> passing(String filter) {
		NamedFilter named = found.get(filter);
		return (named == null) ? List.of() : named.passing();
	}

	@Override
	public long falseNegatives(String filter) {
		return count(filter, NamedFilter.Counts::falseNegatives);
	}

	@Override
	public long repeatsSkipped(String filter) {
		return count(filter, NamedFilter.Counts::repeatsSkipped);
	}

	@Override
	public long eventsUntrusted(String filter) {
		return count(filter, NamedFilter.Counts::eventsUntrusted);
	}

	@Override
	public long confirmsAsked(String filter) {
		return count(filter, NamedFilter.Counts::confirmsAsked);
	}

	private long count(String filter, Function<NamedFilter.Counts, LongAdder> which) {
		NamedFilter named = found.get(filter);
		return (named != null) ? which.apply(named.counts()).sum() : 0;
	}

}
