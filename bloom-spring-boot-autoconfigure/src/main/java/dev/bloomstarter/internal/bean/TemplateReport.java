package dev.bloomstarter.internal.bean;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.BloomFilterStatus;
import dev.bloomstarter.TemplateStatus;
import dev.bloomstarter.internal.health.FiltersHealth;

/** A template's filters at one moment. */
record TemplateReport(int filters, int maxFilters, int unready, int degraded, Map<String, String> problems,
		long memoryBytes, long refusals) implements TemplateStatus {

	private static final int PROBLEMS_SHOWN = 10;

	static TemplateReport of(List<ManagedFilter> filters, int maxFilters, long refusals) {
		NavigableMap<String, String> problems = new TreeMap<>();
		int unready = 0;
		int degraded = 0;
		long memoryBytes = 0;
		for (ManagedFilter filter : filters) {
			BloomFilterStatus status = filter.status();
			unready += (status.state() != BloomFilterState.READY) ? 1 : 0;
			memoryBytes += status.stats().memoryBytes();
			// Among thousands, some filter is always new and loading.
			List<String> reasons = FiltersHealth.reasons(status, false);
			if (!reasons.isEmpty()) {
				degraded++;
				problems.put(filter.parts.settings().name(), String.join("; ", reasons));
			}
			if (problems.size() > PROBLEMS_SHOWN) {
				problems.pollLastEntry();
			}
		}
		return new TemplateReport(filters.size(), maxFilters, unready, degraded, Collections.unmodifiableMap(problems),
				memoryBytes, refusals);
	}

}
