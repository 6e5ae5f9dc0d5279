package dev.bloomstarter.internal.health;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.BloomFilterStatus;
import dev.bloomstarter.SourceStatus;

/**
 * Tells whether every configured filter has been ready, or loaded, once. Later trouble
 * does not count, since a fault that all replicas share would take them all out at once.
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
			SourceStatus source = status.source();
			// A table that is too large to follow keeps its filter unready for good.
			if (status.state() == BloomFilterState.READY || (status.state() == BloomFilterState.UNAVAILABLE
					&& source != null && source.lastSuccess() != null)) {
				seenReady.add(name);
			}
			else if (!seenReady.contains(name)) {
				reasons.put(name, String.valueOf(status.reason()));
			}
		}
		return new Result(reasons.isEmpty() ? "UP" : "OUT_OF_SERVICE", reasons);
	}

}
