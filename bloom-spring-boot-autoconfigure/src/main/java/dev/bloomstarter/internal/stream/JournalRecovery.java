package dev.bloomstarter.internal.stream;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;

import dev.bloomstarter.InvalidSnapshotException;
import dev.bloomstarter.internal.engine.LocalFilter;
import dev.bloomstarter.internal.redis.MismatchException;
import dev.bloomstarter.internal.redis.RedisFailure;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.FollowSettings;
import dev.bloomstarter.internal.settings.RedisSettings;
import dev.bloomstarter.internal.snapshot.Saver;
import dev.bloomstarter.internal.support.Job;
import dev.bloomstarter.internal.support.Secrets;
import dev.bloomstarter.internal.support.SharedThreads;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/**
 * Restores Redis from the local filter after a loss, and reloads the local filter when it
 * falls behind. In between, it has the filter saved and cuts the journal behind that.
 */
final class JournalRecovery {

	private static final Log logger = LogFactory.getLog(JournalRecovery.class);

	private static final Set<InvalidSnapshotException.Reason> DAMAGE = Set.of(
			InvalidSnapshotException.Reason.NOT_A_SNAPSHOT, InvalidSnapshotException.Reason.TRUNCATED,
			InvalidSnapshotException.Reason.CORRUPT);

	final Job job;

	private final FilterSettings settings;

	private final RedisSettings redis;

	private final JournalCalls calls;

	private final Exchanges exchanges;

	private final LocalFilter filter;

	private final Reloader reloader;

	private final RedisTarget target;

	private final Saver saver;

	// The rest is guarded by the reloader. The marks say where the journal ended at
	// earlier times, by this process's clock, so that a step of Redis's cuts nothing
	// early.
	private final Deque<Mark> marks = new ArrayDeque<>();

	private String announced = "";

	private int beatsSinceSurvey;

	JournalRecovery(FilterSettings settings, RedisSettings redis, JournalCalls calls, Exchanges exchanges,
			LocalFilter filter, Reloader reloader, RedisTarget target, Saver saver, SharedThreads threads) {
		this.settings = settings;
		this.redis = redis;
		this.calls = calls;
		this.exchanges = exchanges;
		this.filter = filter;
		this.reloader = reloader;
		this.target = target;
		this.saver = saver;
		job = new Job(threads, threads.unqueued(), this::onBeat);
	}

	private void onBeat() {
		if (!exchanges.isAttached() || ++beatsSinceSurvey >= FollowSettings.USUAL_INTERVALS) {
			beatsSinceSurvey = 0;
			try {
				step();
			}
			catch (RedisFailure ex) {
				// The copy's freshness reports it.
			}
		}
	}

	/** Does what is due, or throws a {@link RedisFailure}. */
	void step() {
		try {
			// Outside the reloader's lock, which comes after the saver's.
			boolean due = target.due(keepUp()) != null;
			if ((due || saver.history().tally().error() != null) && !saver.isBackingOff()) {
				saver.saveIfChanged();
				keepUp();
			}
		}
		catch (RedisFailure ex) {
			if (!exchanges.isAttached()) {
				withhold((ex instanceof MismatchException) ? String.valueOf(ex.getMessage())
						: "its journal cannot be reached: " + ex.getMessage());
			}
			throw ex;
		}
	}

	private StreamHead keepUp() {
		synchronized (reloader) {
			StreamHead head = reloader.survey();
			if (exchanges.isAttached()) {
				announced = "";
				cut(head);
			}
			else {
				rejoin(head);
			}
			return head;
		}
	}

	private void rejoin(StreamHead head) {
		if (head.wantsRescue()) {
			withhold("Redis has lost adds, and this instance's copy is to put them back");
			return;
		}
		exchanges.appendLostAdds(head);
		if (!head.isSettled()) {
			withhold(
					"Redis is new or may have lost data, and all instances get bloom.redis.settle-time to put back what they have");
		}
		else if (head.hasSnapshot() && head.isUnwitnessed() && target.stillMissesLostAdds(head)) {
			withhold(
					"Redis has restarted or failed over while no instance was running, and may have gone back to older data. Resume it to go on with the keys that Redis has");
		}
		else if (head.hasSnapshot()) {
			reload(head);
		}
		else if (settings.source() != null) {
			reloader.carryOn(head);
		}
		else if (!reloader.mayCreate()) {
			withhold(
					"Redis has no snapshot of it, and no instance has a fresh copy. Resume it to accept that keys are lost, or set bloom.redis.create-empty-until for a first start");
		}
	}

	private void reload(StreamHead head) {
		try {
			if (!job.isBackingOff()) {
				reloader.reload(head);
				job.succeeded();
			}
		}
		catch (Overtaken ex) {
			logger.debug(settings.label() + " begins its load again: " + ex.getMessage());
		}
		catch (IOException ex) {
			withhold("its snapshot in Redis cannot be loaded. " + ex.getMessage());
			job.failed(Secrets.describe(ex));
			if (ex instanceof InvalidSnapshotException invalid && DAMAGE.contains(invalid.reason())) {
				calls.run(JournalScripts.DISCARD, 0, head.snapshotToken());
			}
		}
	}

	// Entries stay for one settling time, so that an instance which lags need not reload.
	private void cut(StreamHead head) {
		Duration keep = redis.settleTime();
		exchanges.forgetOwnAddsOlderThan(keep);
		// While no copy is whole nobody saves, but a source can supply what is cut.
		boolean pastSnapshot = settings.source() != null
				&& head.unsavedBytes() > 2 * RedisTarget.maxBytes(settings, filter.serving());
		long end = endOfJournalBefore(head, keep);
		boolean more = end > head.cut();
		while (more) {
			more = calls.run(JournalScripts.CUT, head.version(), end, pastSnapshot);
		}
	}

	private long endOfJournalBefore(StreamHead head, Duration keep) {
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

	/** Makes this copy the snapshot if Redis has none, and ends the report of a loss. */
	void acceptLoss() {
		try {
			StreamHead head = reloader.survey();
			if (!head.hasSnapshot() && !head.wantsRescue()) {
				target.standIn(saver);
			}
			calls.run(JournalScripts.ACCEPT_LOSS, 0);
			step();
		}
		catch (RedisFailure ex) {
			throw new UncheckedIOException(settings.label() + " cannot be resumed: " + ex.getMessage(),
					new IOException(ex.getMessage(), ex.getCause()));
		}
	}

	private void withhold(String reason) {
		Objects.requireNonNull(filter.freshness()).withhold(reason);
		synchronized (reloader) {
			if (!reason.equals(announced)) {
				announced = reason;
				logger.warn(settings.label() + " is not ready: " + reason);
			}
		}
	}

	private record Mark(long nanos, long epoch, long number) {
	}

}
