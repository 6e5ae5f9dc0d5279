package dev.bloomstarter.internal.health;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.BloomFilterStatus;

/**
 * Tells whether every configured filter has been ready once. Later trouble does not
 * count, since a fault that all replicas share would take them all out at once.
 */
public final class FirstReadiness implements HealthCheck {

	private final Set<String> seenReady = ConcurrentHashMap.newKeySet();

	private final BloomFilterRegistry registry;

	public FirstReadiness(BloomFilterRegistry registry) {
		this.registry = registry;
	}

	@Override
	public Result run() {
		Map<String, String> reasons = new LinkedHashMap<>();
		for (String name : registry.names()) {
			BloomFilterStatus status = registry.status(name);
			if (status.state() == BloomFilterState.READY) {
				seenReady.add(name);
			}
			else if (!seenReady.contains(name)) {
				reasons.put(name, String.valueOf(status.reason()));
			}
		}
		return new Result(reasons.isEmpty() ? "UP" : "OUT_OF_SERVICE", reasons);
	}

}
