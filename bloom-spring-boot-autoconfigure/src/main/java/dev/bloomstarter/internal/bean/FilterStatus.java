package dev.bloomstarter.internal.bean;

import java.time.Duration;
import java.util.List;
import java.util.Map;

import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.BloomFilterStats;
import dev.bloomstarter.BloomFilterStatus;
import dev.bloomstarter.JournalStatus;
import dev.bloomstarter.SnapshotStatus;
import dev.bloomstarter.SourceStatus;
import dev.bloomstarter.internal.format.FilterSpec;
import org.jspecify.annotations.Nullable;

/** A configured filter at one moment. */
record FilterStatus(String backend, BloomFilterState state, @Nullable String reason, BloomFilterStats stats,
		FilterSpec configured, List<String> warnings, List<String> problems, SnapshotStatus snapshot,
		@Nullable SourceStatus source, Map<Call, Long> counts, long unreadyAdds, @Nullable Duration staleness,
		@Nullable JournalStatus journal) implements BloomFilterStatus {

	@Override
	public long configuredInsertions() {
		return configured.expectedInsertions();
	}

	@Override
	public @Nullable Double configuredFalsePositiveProbability() {
		return (configured.memoryBytes() == 0) ? Double.valueOf(configured.rate()) : null;
	}

	@Override
	public @Nullable Long configuredMemoryBytes() {
		return (configured.memoryBytes() != 0) ? Long.valueOf(configured.memoryBytes()) : null;
	}

	@Override
	public long calls(Call call) {
		return counts.getOrDefault(call, 0L);
	}

}
