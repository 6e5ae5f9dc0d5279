package dev.bloomstarter.internal.health;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.BloomFilterStats;
import dev.bloomstarter.BloomFilterStatus;
import dev.bloomstarter.SnapshotStatus;
import dev.bloomstarter.TemplateStatus;

/** The check of the {@code bloom} contributor, with the reasons for each filter. */
public record FiltersHealth(BloomFilterRegistry registry, boolean downWhenDegraded) implements HealthCheck {

	@Override
	public Result run() {
		boolean degraded = false;
		Map<String, Object> filters = new LinkedHashMap<>();
		for (String name : registry.names()) {
			BloomFilterStatus status = registry.status(name);
			Map<String, Object> details = new LinkedHashMap<>();
			details.put("state", status.state().name());
			details.put("fillRatio", status.stats().fillRatio());
			details.put("capacityUsed", status.stats().capacityUsed());
			details.put("estimatedFalsePositiveProbability", status.stats().estimatedFalsePositiveProbability());
			details.put("snapshot", status.snapshot().condition().name());
			List<String> reasons = reasons(status, true);
			if (!reasons.isEmpty()) {
				details.put("reason", String.join("; ", reasons));
				degraded = true;
			}
			filters.put(name, details);
		}
		for (String name : registry.templates()) {
			TemplateStatus status = registry.templateStatus(name);
			Map<String, Object> details = new LinkedHashMap<>();
			details.put("filters", status.filters());
			details.put("unready", status.unready());
			details.put("degraded", status.degraded());
			details.put("problems", status.problems());
			degraded |= status.degraded() > 0;
			filters.put(name, details);
		}
		String statusWhenDegraded = downWhenDegraded ? "DOWN" : "DEGRADED";
		return new Result(degraded ? statusWhenDegraded : "UP", filters);
	}

	/** Returns why a filter degrades health, if it does. */
	public static List<String> reasons(BloomFilterStatus status, boolean loadingCounts) {
		List<String> reasons = new ArrayList<>();
		if (status.state() != BloomFilterState.READY && (loadingCounts || status.state() != BloomFilterState.LOADING)) {
			reasons.add("not ready: " + status.reason());
		}
		if (status.snapshot().condition() == SnapshotStatus.Condition.FAILING) {
			reasons.add("saves are failing: " + status.snapshot().lastError());
		}
		if (status.snapshot().condition() == SnapshotStatus.Condition.OVERDUE) {
			reasons.add("saves are overdue");
		}
		BloomFilterStats stats = status.stats();
		if (stats.isOverCapacity()) {
			reasons.add(String.format(Locale.ROOT,
					"over capacity: the false-positive rate is %.3g against a target of %.3g",
					stats.estimatedFalsePositiveProbability(), stats.falsePositiveProbability()));
		}
		reasons.addAll(status.problems());
		return reasons;
	}

}
