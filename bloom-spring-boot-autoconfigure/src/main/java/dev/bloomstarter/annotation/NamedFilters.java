package dev.bloomstarter.annotation;

import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

import org.springframework.beans.factory.BeanFactory;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.BloomGuardCounts;

/** Finds filters by name: a configured one, or else the application's own bean. */
final class NamedFilters implements BloomGuardCounts {

	private final BeanFactory beans;

	private final Map<String, NamedFilter> found = new ConcurrentHashMap<>();

	NamedFilters(BeanFactory beans) {
		this.beans = beans;
	}

	// Not computeIfAbsent: creating a bean may call an annotated method.
	NamedFilter find(Declaration declaration) {
		NamedFilter filter = lookUp(declaration);
		return Objects.requireNonNullElse(found.putIfAbsent(declaration.filter(), filter), filter);
	}

	private NamedFilter lookUp(Declaration declaration) {
		String name = declaration.filter();
		BloomFilterRegistry registry = beans.getBean(BloomFilterRegistry.class);
		if (registry.names().contains(name)) {
			return new NamedFilter(registry.get(name), () -> registry.status(name).state() == BloomFilterState.READY);
		}
		if (beans.containsBean(name) && beans.isTypeMatch(name, BloomFilter.class)) {
			return new NamedFilter(beans.getBean(name, BloomFilter.class), () -> true);
		}
		throw declaration.refusal("names the unknown filter '" + name + "'",
				"Configure it under bloom.filters, or use one of " + registry.names() + ".");
	}

	@Override
	public long callsSpared(String filter) {
		NamedFilter named = found.get(filter);
		return (named != null) ? named.spared().sum() : 0;
	}

	@Override
	public long falsePositives(String filter) {
		NamedFilter named = found.get(filter);
		return (named != null) ? named.falsePositives().sum() : 0;
	}

}
