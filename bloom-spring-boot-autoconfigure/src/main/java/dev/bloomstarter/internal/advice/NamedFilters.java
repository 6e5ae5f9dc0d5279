package dev.bloomstarter.internal.advice;

import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterAudit;
import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.BloomGuardBypass;
import dev.bloomstarter.BloomGuardCounts;
import dev.bloomstarter.internal.bean.ConfiguredFilter;
import dev.bloomstarter.internal.support.FilterLookup;

import org.springframework.beans.factory.BeanFactory;

/** Finds filters by name: a configured one, or else the application's own bean. */
final class NamedFilters implements BloomGuardCounts {

	private final BeanFactory beans;

	private final Map<String, NamedFilter> found = new ConcurrentHashMap<>();

	NamedFilters(BeanFactory beans) {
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
		BloomFilterAudit audit = registry.names().contains(name) ? registry.audit(name) : BloomFilterAudit.NONE;
		return new NamedFilter(filter, configured, bypass(name), audit, new SeenKeys(name, filter, configured),
				new NamedFilter.Counts(), FilterThreads.create(name));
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
	public long falseNegatives(String filter) {
		return count(filter, NamedFilter.Counts::falseNegatives);
	}

	@Override
	public long repeatsSkipped(String filter) {
		return count(filter, NamedFilter.Counts::repeatsSkipped);
	}

	private long count(String filter, Function<NamedFilter.Counts, LongAdder> which) {
		NamedFilter named = found.get(filter);
		return (named != null) ? which.apply(named.counts()).sum() : 0;
	}

}
