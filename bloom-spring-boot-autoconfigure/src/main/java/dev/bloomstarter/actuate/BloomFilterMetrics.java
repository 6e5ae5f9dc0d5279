package dev.bloomstarter.actuate;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;

import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.BloomFilterStatus;
import dev.bloomstarter.BloomFilterStatus.Call;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.BloomGuardCounts;
import dev.bloomstarter.SavedSnapshot;
import dev.bloomstarter.SnapshotStatus;
import dev.bloomstarter.TemplateStatus;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.BaseUnits;
import io.micrometer.core.instrument.binder.MeterBinder;

/**
 * The meters {@code bloom.filter.*} and {@code bloom.snapshot.*}, tagged {@code filter},
 * and {@code bloom.template.*}, tagged {@code template}.
 */
public class BloomFilterMetrics implements MeterBinder {

	private static final String SECONDS = "seconds";

	private final BloomFilterRegistry filters;

	private final BloomGuardCounts guards;

	private final boolean countCalls;

	private final Clock clock;

	private final Instant startedAt;

	/** Creates the binder; without {@code countCalls} it leaves the call counters out. */
	public BloomFilterMetrics(BloomFilterRegistry filters, BloomGuardCounts guards, boolean countCalls, Clock clock) {
		this.filters = filters;
		this.guards = guards;
		this.countCalls = countCalls;
		this.clock = clock;
		this.startedAt = clock.instant();
	}

	@Override
	public void bindTo(MeterRegistry registry) {
		for (String name : filters.templates()) {
			bindTemplate(new Meters<>(registry, Tags.of("template", name), filters, (all) -> all.templateStatus(name)));
		}
		for (String name : filters.names()) {
			Meters<BloomFilterStatus> meters = new Meters<>(registry, Tags.of("filter", name), filters,
					(all) -> all.status(name));
			BloomFilterStatus status = filters.status(name);
			bindFilter(meters, status.stats().type());
			bindGuard(meters, name);
			if (countCalls) {
				bindCalls(meters, status.stats().type());
			}
			if (status.source() != null) {
				bindSource(meters);
			}
			if (status.staleness() != null) {
				meters.gauge("bloom.filter.staleness", SECONDS,
						"Time since a followed filter was last known to be current",
						(current) -> seconds(Objects.requireNonNull(current.staleness())));
			}
			if (status.journal() != null) {
				bindJournal(meters);
			}
			if (!status.snapshot().readOnly()) {
				bindSnapshot(meters);
			}
		}
	}

	// They are as many for any number of filters.
	private void bindTemplate(Meters<TemplateStatus> meters) {
		meters.gauge("bloom.template.filters", null, "Open filters", TemplateStatus::filters);
		meters.gauge("bloom.template.limit", null, "Filters that may be open", TemplateStatus::maxFilters);
		meters.gauge("bloom.template.unready", null, "Open filters that are not ready", TemplateStatus::unready);
		meters.gauge("bloom.template.degraded", null, "Open filters that degrade health", TemplateStatus::degraded);
		meters.gauge("bloom.template.memory", BaseUnits.BYTES, "Size of their bits or counters",
				(status) -> (double) status.memoryBytes());
		meters.counter("bloom.template.refusals", Tags.empty(),
				"Filters that were refused for the limit or for lack of heap", TemplateStatus::refusals);
	}

	private void bindFilter(Meters<BloomFilterStatus> meters, BloomFilterType type) {
		meters.gauge("bloom.filter.ready", null, "1 while the filter's 'absent' can be trusted",
				(status) -> (status.state() == BloomFilterState.READY) ? 1 : 0);
		meters.counter("bloom.filter.adds.unready", Tags.empty(),
				"Keys that an add called known only because the filter was not ready", BloomFilterStatus::unreadyAdds);
		meters.gauge("bloom.filter.fill.ratio", null, "Share of cells in use; about half at capacity",
				(status) -> status.stats().fillRatio());
		meters.gauge("bloom.filter.capacity.used", null, "Estimated keys as a share of the capacity",
				(status) -> status.stats().capacityUsed());
		meters.gauge("bloom.filter.insertions", null, "Estimated number of distinct keys",
				(status) -> (double) status.stats().estimatedInsertions());
		meters.gauge("bloom.filter.false.positive.estimated", null, "False-positive rate, estimated from the fill",
				(status) -> status.stats().estimatedFalsePositiveProbability());
		meters.gauge("bloom.filter.false.positive.target", null, "False-positive rate that the filter is sized for",
				(status) -> status.stats().falsePositiveProbability());
		meters.gauge("bloom.filter.memory", BaseUnits.BYTES, "Size of the bits or counters",
				(status) -> (double) status.stats().memoryBytes());
		if (type == BloomFilterType.COUNTING) {
			meters.gauge("bloom.filter.stuck.counters", null, "Counters that have reached their maximum",
					(status) -> (double) status.stats().stuckCounters());
		}
		if (type == BloomFilterType.SCALABLE) {
			meters.gauge("bloom.filter.layers", null, "Layers of a scalable filter",
					(status) -> status.stats().parts().size());
		}
	}

	private void bindSource(Meters<BloomFilterStatus> meters) {
		meters.gauge("bloom.filter.source.failing", null, "1 while the latest load or rebuild has failed",
				(status) -> Objects.requireNonNull(status.source()).failing() ? 1 : 0);
		meters.gauge("bloom.filter.source.nulls", null, "NULL values that the latest load skipped",
				(status) -> (double) Objects.requireNonNull(status.source()).nulls());
		meters.counter("bloom.filter.source.reads", Tags.empty(), "Reads of the source",
				(status) -> Objects.requireNonNull(status.source()).reads());
		meters.counter("bloom.filter.source.statements", Tags.empty(), "Statements that those reads have sent",
				(status) -> Objects.requireNonNull(status.source()).statements());
		meters.counter("bloom.filter.source.rows", Tags.empty(), "Rows that those reads have given",
				(status) -> Objects.requireNonNull(status.source()).rowsRead());
		meters.total("bloom.filter.source.time", SECONDS, "Time that those reads have taken",
				(status) -> seconds(Objects.requireNonNull(status.source()).readTime()));
		meters.counter("bloom.filter.source.contradictions", Tags.empty(),
				"Keys of the source that a self-check found missing",
				(status) -> Objects.requireNonNull(status.source()).contradictions());
	}

	private void bindJournal(Meters<BloomFilterStatus> meters) {
		meters.gauge("bloom.journal.size", BaseUnits.BYTES, "Length of the records that a restart would replay",
				(status) -> (double) Objects.requireNonNull(status.journal()).sizeBytes());
		meters.gauge("bloom.journal.failing", null, "1 while the journal cannot be written",
				(status) -> (Objects.requireNonNull(status.journal()).lastError() != null) ? 1 : 0);
	}

	private void bindGuard(Meters<BloomFilterStatus> meters, String name) {
		meters.counter("bloom.filter.guard.spared", Tags.empty(), "Guarded calls that were skipped",
				(status) -> guards.callsSpared(name));
		meters.counter("bloom.filter.guard.false.positives", Tags.empty(), "Guarded calls that ran and found nothing",
				(status) -> guards.falsePositives(name));
		meters.counter("bloom.filter.guard.audited", Tags.empty(), "Guarded calls that ran only for the audit",
				(status) -> guards.callsAudited(name));
		meters.counter("bloom.filter.guard.false.negatives", Tags.empty(),
				"Audited calls that found a row which the filter lacked", (status) -> guards.falseNegatives(name));
		meters.gauge("bloom.filter.guard.passing", null, "Guards that skip nothing",
				(status) -> guards.passing(name).size());
		meters.counter("bloom.filter.once.skipped", Tags.empty(), "Calls that @BloomOnce skipped as repeats",
				(status) -> guards.repeatsSkipped(name));
		meters.counter("bloom.filter.once.untrusted", Tags.empty(),
				"Events that ran only because the filter was unready or too full",
				(status) -> guards.eventsUntrusted(name));
		meters.counter("bloom.filter.once.confirms", Tags.empty(), "Events for which @BloomOnce asked its confirm",
				(status) -> guards.confirmsAsked(name));
		meters.gauge("bloom.filter.false.positive.measured", null, "False-positive rate that guards have observed",
				(status) -> Objects.requireNonNullElse(guards.measuredFalsePositiveProbability(name), 0.0));
	}

	private void bindCalls(Meters<BloomFilterStatus> meters, BloomFilterType type) {
		meters.counter("bloom.filter.lookups", Tags.of("result", "present"), "Keys looked up",
				calls(Call.LOOKUP_PRESENT));
		meters.counter("bloom.filter.lookups", Tags.of("result", "absent"), "Keys looked up",
				calls(Call.LOOKUP_ABSENT));
		meters.counter("bloom.filter.adds", Tags.of("result", "new"), "Keys added", calls(Call.ADD_NEW));
		meters.counter("bloom.filter.adds", Tags.of("result", "known"), "Keys added", calls(Call.ADD_KNOWN));
		if (type == BloomFilterType.COUNTING) {
			meters.counter("bloom.filter.removes", Tags.empty(), "Keys removed", calls(Call.REMOVE));
		}
	}

	private void bindSnapshot(Meters<BloomFilterStatus> meters) {
		meters.counter("bloom.snapshot.saves", Tags.of("result", "success"), "Saves",
				(status) -> status.snapshot().successes());
		meters.counter("bloom.snapshot.saves", Tags.of("result", "failure"), "Saves",
				(status) -> status.snapshot().failures());
		meters.gauge("bloom.snapshot.failing", null, "1 while the latest save has failed",
				(status) -> (status.snapshot().condition() == SnapshotStatus.Condition.FAILING) ? 1 : 0);
		meters.gauge("bloom.snapshot.overdue", null, "1 while scheduled saves are not finishing",
				(status) -> (status.snapshot().condition() == SnapshotStatus.Condition.OVERDUE) ? 1 : 0);
		meters.gauge("bloom.snapshot.unsaved.changes", null, "Writes since the latest snapshot began",
				(status) -> (double) status.snapshot().unsavedChanges());
		meters.gauge("bloom.snapshot.age", SECONDS, "Time since the latest snapshot began, or else since start-up",
				(status) -> seconds(Duration.between(latest(status).map(SavedSnapshot::startedAt).orElse(startedAt),
						clock.instant())));
		meters.gauge("bloom.snapshot.size", BaseUnits.BYTES, "Length of the latest snapshot",
				(status) -> latest(status).map(SavedSnapshot::sizeBytes).orElse(0L).doubleValue());
		meters.gauge("bloom.snapshot.duration", SECONDS, "Duration of the latest successful save",
				(status) -> seconds(Objects.requireNonNullElse(status.snapshot().lastDuration(), Duration.ZERO)));
		meters.gauge("bloom.snapshot.write.pause", SECONDS, "Longest time for which that save kept a writer out",
				(status) -> seconds(latest(status).map(SavedSnapshot::longestWritePause).orElse(Duration.ZERO)));
	}

	private static ToLongFunction<BloomFilterStatus> calls(Call call) {
		return (status) -> status.calls(call);
	}

	private static Optional<SavedSnapshot> latest(BloomFilterStatus status) {
		return Optional.ofNullable(status.snapshot().latest());
	}

	private static double seconds(Duration duration) {
		return TimeUnit.NANOSECONDS.convert(duration) / 1e9;
	}

}
