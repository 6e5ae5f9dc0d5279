package dev.bloomstarter.internal.stream;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

import dev.bloomstarter.SavedSnapshot;
import dev.bloomstarter.SnapshotStatus;
import dev.bloomstarter.internal.redis.RedisFailure;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.snapshot.SnapshotReport;
import dev.bloomstarter.internal.support.Findings;
import dev.bloomstarter.internal.support.Worker;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Saves the copy into Redis, cuts the journal behind it, and tells how that has gone. */
final class Saves {

	private static final Log logger = LogFactory.getLog(Saves.class);

	private final FilterSettings settings;

	private final JournalCalls calls;

	private final Exchanges exchanges;

	private final Copy copy;

	// Where the journal ended at earlier times. They are by this process's own clock, so
	// that a step of Redis's cuts nothing early.
	private final Deque<Mark> marks = new ArrayDeque<>();

	private volatile boolean wanted;

	private long retryAt = System.nanoTime();

	private volatile Tally tally = new Tally(0, 0, 0, null, null);

	Saves(FilterSettings settings, JournalCalls calls, Exchanges exchanges, Copy copy) {
		this.settings = settings;
		this.calls = calls;
		this.exchanges = exchanges;
		this.copy = copy;
	}

	void want() {
		wanted = true;
	}

	long maxBytes() {
		return Objects.requireNonNull(settings.journal()).maxBytesFor(copy.memoryBytes());
	}

	/** Saves and cuts, as far as that is due. */
	void maintain(Head head, Duration keep) {
		boolean due = wanted || !head.hasSnapshot() || head.unsavedBytes() > maxBytes();
		if (!due) {
			tally = tally.withoutError();
		}
		else if (copy.isWhole() && isTimeToTry()) {
			wanted = false;
			trySave(head, Upload.Purpose.ROUTINE);
		}
		// While no copy is whole nobody saves, but a source can supply what is cut.
		boolean pastSnapshot = settings.source() != null && head.unsavedBytes() > 2 * maxBytes();
		long target = endOfJournalBefore(head, keep);
		boolean more = target > head.cut();
		while (more) {
			more = calls.run(Scripts.CUT, head.version(), target, pastSnapshot);
		}
	}

	private long endOfJournalBefore(Head head, Duration keep) {
		long now = System.nanoTime();
		marks.removeIf((mark) -> mark.epoch() != head.epoch());
		if (marks.isEmpty() || marks.getLast().number() != head.last()) {
			marks.addLast(new Mark(now, head.epoch(), head.last()));
		}
		Mark found = null;
		while (!marks.isEmpty() && now - marks.getFirst().nanos() >= TimeUnit.NANOSECONDS.convert(keep)) {
			found = marks.removeFirst();
		}
		if (found == null) {
			return 0;
		}
		marks.addFirst(found);
		return found.number();
	}

	boolean isTimeToTry() {
		return System.nanoTime() - retryAt >= 0;
	}

	/**
	 * Returns whether the copy has become the snapshot. A failure shows in the status.
	 */
	boolean trySave(Head head, Upload.Purpose purpose) {
		try {
			save(head, purpose);
			return true;
		}
		catch (IOException ex) {
			return false;
		}
	}

	SavedSnapshot save(Head head, Upload.Purpose purpose) throws IOException {
		long start = System.nanoTime();
		// The position of a copy that was given up says nothing about what is left.
		Upload upload = new Upload(calls, head.version(), purpose,
				copy.isWhole() ? exchanges.position() : Position.NOWHERE);
		try {
			SavedSnapshot saved = copy.writeTo(upload);
			upload.publish(saved.sizeBytes(), exchanges.reach());
			Duration duration = Duration.ofNanos(System.nanoTime() - start);
			tally = new Tally(tally.successes + 1, tally.failures, 0, duration, null);
			logger.info(settings.label() + " was saved to Redis: " + saved.sizeBytes() + " bytes in "
					+ duration.toMillis() + " ms");
			return saved;
		}
		catch (RedisFailure ex) {
			tally = new Tally(tally.successes, tally.failures + 1, tally.failuresInARow + 1, tally.duration,
					ex.getMessage());
			retryAt = System.nanoTime() + Worker.backOff(tally.failuresInARow).toNanos();
			throw new IOException(ex.getMessage(), ex.getCause());
		}
	}

	void report(Findings findings) {
		String error = tally.error;
		if (error != null) {
			findings.degrade("Its snapshot cannot be saved to Redis, so its journal is not cut: " + error);
		}
	}

	SnapshotStatus status(Head head, boolean restored, @Nullable Instant missingSince) {
		Tally now = tally;
		SnapshotStatus.Condition condition = (now.error != null) ? SnapshotStatus.Condition.FAILING
				: head.hasSnapshot() ? SnapshotStatus.Condition.OK : SnapshotStatus.Condition.NONE;
		return new SnapshotReport(condition, calls.key("snapshot"), false,
				restored ? SnapshotStatus.Restore.CLEAN : SnapshotStatus.Restore.NONE, missingSince,
				head.hasSnapshot()
						? new Stored(Head.instant(head.snapshotSavedAt()), head.snapshotSize(), Duration.ZERO) : null,
				now.duration, now.error, head.last() - head.snapshotPosition().number(), now.successes, now.failures,
				false);
	}

	private record Mark(long nanos, long epoch, long number) {
	}

	private record Tally(long successes, long failures, int failuresInARow, @Nullable Duration duration,
			@Nullable String error) {

		Tally withoutError() {
			return new Tally(successes, failures, 0, duration, null);
		}

	}

	private record Stored(Instant startedAt, long sizeBytes, Duration longestWritePause) implements SavedSnapshot {
	}

}
