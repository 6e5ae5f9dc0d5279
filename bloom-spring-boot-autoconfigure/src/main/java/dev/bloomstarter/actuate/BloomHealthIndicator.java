package dev.bloomstarter.actuate;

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

import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;

/**
 * Reports {@code UP}, or {@code DEGRADED} with the reasons for each filter. That status
 * does not count towards the application's own, since a fault in a shared disk would
 * otherwise take every replica out at once. The check does no I/O.
 */
public class BloomHealthIndicator implements HealthIndicator {

	private static final Status DEGRADED = new Status("DEGRADED");

	private final BloomFilterRegistry registry;

	private final Status statusWhenDegraded;

	/**
	 * Creates the indicator; with {@code downWhenDegraded} it reports {@code DOWN}
	 * instead.
	 */
	public BloomHealthIndicator(BloomFilterRegistry registry, boolean downWhenDegraded) {
		this.registry = registry;
		this.statusWhenDegraded = downWhenDegraded ? Status.DOWN : DEGRADED;
	}

	@Override
	public Health health() {
		Health.Builder health = Health.up();
		for (String name : registry.names()) {
			BloomFilterStatus status = registry.status(name);
			Map<String, Object> details = new LinkedHashMap<>();
			details.put("state", status.state().name());
			details.put("fillRatio", status.stats().fillRatio());
			details.put("capacityUsed", status.stats().capacityUsed());
			details.put("estimatedFalsePositiveProbability", status.stats().estimatedFalsePositiveProbability());
			details.put("snapshot", status.snapshot().condition().name());
			List<String> reasons = reasons(status);
			if (!reasons.isEmpty()) {
				details.put("reason", String.join("; ", reasons));
				health.status(statusWhenDegraded);
			}
			health.withDetail(name, details);
		}
		return health.build();
	}

	private static List<String> reasons(BloomFilterStatus status) {
		List<String> reasons = new ArrayList<>();
		if (status.state() != BloomFilterState.READY) {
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
