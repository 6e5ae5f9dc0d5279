package dev.bloomstarter.actuate;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;

import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.BloomFilterStats;
import dev.bloomstarter.BloomFilterStatus;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.BloomGuardCounts;
import dev.bloomstarter.JournalStatus;
import dev.bloomstarter.SavedSnapshot;
import dev.bloomstarter.SnapshotStatus;
import dev.bloomstarter.SourceStatus;
import org.jspecify.annotations.Nullable;

import org.springframework.boot.actuate.endpoint.OperationResponseBody;

/** A filter as the endpoint shows it. The names of the components are the JSON's. */
record FilterDescriptor(String type, String backend, BloomFilterState state, @Nullable String reason,
		@Nullable Double stalenessMillis, String hash, long expectedInsertions, double falsePositiveProbability,
		long memoryBytes, double fillRatio, double capacityUsed, long estimatedInsertions,
		double estimatedFalsePositiveProbability, @Nullable Double measuredFalsePositiveProbability, Guard guard,
		Once once, long unreadyAdds, long stuckCounters, Sizing configured, List<String> warnings,
		@Nullable List<Part> layers, @Nullable List<Part> generations, Snapshot snapshot, @Nullable Source source,
		@Nullable Journal journal) implements OperationResponseBody {

	static FilterDescriptor of(String name, BloomFilterStatus status, BloomGuardCounts guards) {
		BloomFilterStats stats = status.stats();
		List<Part> parts = stats.parts().stream().map(Part::of).toList();
		SourceStatus source = status.source();
		JournalStatus journal = status.journal();
		return new FilterDescriptor(lowerCase(stats.type()), status.backend(), status.state(), status.reason(),
				millis(status.staleness()), lowerCase(stats.hash()), stats.expectedInsertions(),
				stats.falsePositiveProbability(), stats.memoryBytes(), stats.fillRatio(), stats.capacityUsed(),
				stats.estimatedInsertions(), stats.estimatedFalsePositiveProbability(),
				guards.measuredFalsePositiveProbability(name),
				new Guard(guards.callsSpared(name), guards.falsePositives(name), guards.callsAudited(name),
						guards.falseNegatives(name), guards.callsPassed(name),
						(source != null) ? source.statements() : 0, guards.passing(name)),
				new Once(guards.repeatsSkipped(name), guards.eventsUntrusted(name), guards.confirmsAsked(name)),
				status.unreadyAdds(), stats.stuckCounters(),
				new Sizing(status.configuredInsertions(), status.configuredFalsePositiveProbability(),
						status.configuredMemoryBytes()),
				status.warnings(), (stats.type() == BloomFilterType.SCALABLE) ? parts : null,
				(stats.type() == BloomFilterType.WINDOWED) ? parts : null, Snapshot.of(status.snapshot()),
				(source != null) ? Source.of(source) : null,
				(journal != null) ? new Journal(journal.store(), journal.sizeBytes(), journal.lastError()) : null);
	}

	private static String lowerCase(Enum<?> value) {
		return value.name().toLowerCase(Locale.ROOT);
	}

	private static @Nullable String text(@Nullable Instant time) {
		return (time != null) ? time.toString() : null;
	}

	private static @Nullable Double millis(@Nullable Duration duration) {
		return (duration != null) ? Double.valueOf(duration.toNanos() / 1e6) : null;
	}

	record Guard(long callsSpared, long falsePositives, long callsAudited, long falseNegatives, long callsPassed,
			long statementsSpent, List<String> passing) {
	}

	record Once(long skipped, long untrusted, long confirms) {
	}

	record Journal(String store, long sizeBytes, @Nullable String lastError) {
	}

	record Sizing(long expectedInsertions, @Nullable Double falsePositiveProbability, @Nullable Long memoryBytes) {
	}

	record Part(long expectedInsertions, double falsePositiveProbability, long memoryBytes, double fillRatio,
			long estimatedInsertions, double estimatedFalsePositiveProbability) {

		static Part of(BloomFilterStats stats) {
			return new Part(stats.expectedInsertions(), stats.falsePositiveProbability(), stats.memoryBytes(),
					stats.fillRatio(), stats.estimatedInsertions(), stats.estimatedFalsePositiveProbability());
		}

	}

	record Snapshot(SnapshotStatus.Condition status, @Nullable String location, boolean readOnly, boolean standby,
			SnapshotStatus.Restore restored, @Nullable String addsMissingSince, @Nullable String lastSuccess,
			@Nullable String lastError, @Nullable Long sizeBytes, @Nullable Double durationMillis,
			@Nullable Double longestWritePauseMillis, long unsavedChanges) {

		static Snapshot of(SnapshotStatus status) {
			SavedSnapshot latest = status.latest();
			boolean savedInThisRun = status.lastDuration() != null;
			return new Snapshot(status.condition(), status.location(), status.readOnly(), status.standby(),
					status.restore(), text(status.addsMissingSince()),
					(latest != null) ? text(latest.startedAt()) : null, status.lastError(),
					(latest != null) ? Long.valueOf(latest.sizeBytes()) : null, millis(status.lastDuration()),
					(latest != null && savedInThisRun) ? millis(latest.longestWritePause()) : null,
					status.unsavedChanges());
		}

	}

	record Source(boolean running, long keys, long nulls, long badLines, long keysPerSecond,
			@Nullable String lastSuccess, @Nullable String lastError, @Nullable String migration, long reads,
			long rowsRead, long readMillis, @Nullable String lastVerified, long contradictions) {

		static Source of(SourceStatus status) {
			return new Source(status.running(), status.keys(), status.nulls(), status.badLines(),
					Math.round(status.keysPerSecond()), text(status.lastSuccess()), status.lastError(),
					status.migration(), status.reads(), status.rowsRead(), status.readTime().toMillis(),
					text(status.lastVerified()), status.contradictions());
		}

	}

}
