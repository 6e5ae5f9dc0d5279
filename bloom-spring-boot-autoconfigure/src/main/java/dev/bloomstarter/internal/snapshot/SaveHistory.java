package dev.bloomstarter.internal.snapshot;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;

import dev.bloomstarter.SavedSnapshot;
import dev.bloomstarter.SnapshotStatus;
import dev.bloomstarter.SnapshotStatus.Condition;
import dev.bloomstarter.internal.settings.Schedule;
import dev.bloomstarter.internal.settings.SnapshotSettings;
import org.jspecify.annotations.Nullable;

/** How a filter's saves have gone, and the verdict on that. */
final class SaveHistory {

	private static final Duration OVERDUE_SLACK = Duration.ofSeconds(2);

	private final SnapshotSettings snapshot;

	private final Clock clock;

	private @Nullable SavedSnapshot latest;

	private long savedChanges;

	private @Nullable Duration lastDuration;

	private @Nullable String lastError;

	private long successes;

	private long failures;

	private int failuresInARow;

	// When a save last ended or was skipped; null while no save is due.
	private @Nullable Instant onScheduleAt;

	SaveHistory(SnapshotSettings snapshot, Clock clock, @Nullable SavedSnapshot restored) {
		this.snapshot = snapshot;
		this.clock = clock;
		this.latest = restored;
	}

	synchronized void expectSaves(boolean expected) {
		onScheduleAt = expected ? clock.instant() : null;
	}

	synchronized void attemptEnded() {
		expectSaves(onScheduleAt != null);
	}

	synchronized void succeeded(SavedSnapshot saved, long changes, Duration duration) {
		latest = saved;
		savedChanges = changes;
		lastDuration = duration;
		lastError = null;
		failuresInARow = 0;
		successes++;
	}

	/** Returns how many saves in a row have now failed. */
	synchronized int failed(String error) {
		lastError = error;
		failures++;
		return ++failuresInARow;
	}

	synchronized void leftToAnother() {
		lastError = null;
		failuresInARow = 0;
	}

	synchronized boolean isFailing() {
		return lastError != null;
	}

	/** Returns whether nothing is left to save of a filter with that many changes. */
	synchronized boolean covers(long changes) {
		return lastError == null && changes == savedChanges;
	}

	synchronized Optional<Instant> latestTime() {
		return Optional.ofNullable(latest).map(SavedSnapshot::startedAt);
	}

	synchronized SnapshotStatus status(long changes, RestoreReport restored, boolean standby) {
		return new SnapshotReport(condition(), snapshot.location(), false, restored.outcome(),
				restored.addsMissingSince(), latest, lastDuration, lastError,
				standby ? 0 : Math.max(0, changes - savedChanges), successes, failures, standby);
	}

	private Condition condition() {
		if (lastError != null) {
			return Condition.FAILING;
		}
		Schedule schedule = snapshot.schedule();
		if (schedule != null && onScheduleAt != null) {
			Duration allowance = Objects.requireNonNullElse(lastDuration, Duration.ZERO)
				.multipliedBy(2)
				.plus(OVERDUE_SLACK);
			if (clock.instant().isAfter(schedule.next(schedule.next(onScheduleAt)).plus(allowance))) {
				return Condition.OVERDUE;
			}
		}
		return (latest != null) ? Condition.OK : Condition.NONE;
	}

}
