package dev.bloomstarter.internal.support;

import java.util.function.BiFunction;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.InvalidSettingException;

import org.springframework.beans.factory.BeanFactory;

/** Finds the filter that an annotation names. */
public final class FilterLookup {

	private FilterLookup() {
	}

	/**
	 * Returns the configured filter of that name, or else the application's own bean.
	 * @param refusal makes the exception from a problem and its cure
	 */
	public static BloomFilter find(String name, BeanFactory beans,
			BiFunction<String, String, InvalidSettingException> refusal) {
		BloomFilterRegistry registry = beans.getBean(BloomFilterRegistry.class);
		if (registry.names().contains(name)) {
			return registry.get(name);
		}
		if (beans.containsBean(name) && beans.isTypeMatch(name, BloomFilter.class)) {
			return beans.getBean(name, BloomFilter.class);
		}
		for (String template : registry.templates()) {
			if (name.equals(template) || name.startsWith(template + ".")) {
				throw refusal.apply("names the template '" + template + "', whose filters are made at run time",
						"Remove the annotation and use registry.getOrCreate(\"" + template
								+ "\", id), or name a filter that is no template.");
			}
		}
		throw refusal.apply("names the unknown filter '" + name + "'",
				"Configure it under bloom.filters, or use one of " + registry.names() + ".");
	}

}
