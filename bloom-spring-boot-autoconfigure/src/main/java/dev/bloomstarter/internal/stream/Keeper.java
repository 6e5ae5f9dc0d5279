package dev.bloomstarter.internal.stream;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Set;
import java.util.concurrent.TimeUnit;

import dev.bloomstarter.InvalidSnapshotException;
import dev.bloomstarter.SavedSnapshot;
import dev.bloomstarter.internal.core.HashedBloomFilter;
import dev.bloomstarter.internal.lifecycle.Freshness;
import dev.bloomstarter.internal.redis.MismatchException;
import dev.bloomstarter.internal.redis.RedisFailure;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.RedisSettings;
import dev.bloomstarter.internal.settings.SourceSettings;
import dev.bloomstarter.internal.support.Worker;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the copy and Redis whole from one another: it gives Redis back what that has
 * lost, and reloads a copy that has lost its place. One step runs at a time.
 */
final class Keeper {

	private static final Log logger = LogFactory.getLog(Keeper.class);

	private static final Set<InvalidSnapshotException.Reason> DAMAGE = Set.of(
			InvalidSnapshotException.Reason.NOT_A_SNAPSHOT, InvalidSnapshotException.Reason.TRUNCATED,
			InvalidSnapshotException.Reason.CORRUPT);

	private final FilterSettings settings;

	private final RedisSettings redis;

	private final JournalCalls calls;

	private final Exchanges exchanges;

	private final OwnAdds ownAdds;

	private final Saves saves;

	private final Heartbeat heartbeat;

	private final Copy copy;

	private final Freshness freshness;

	private volatile Head head = Head.UNKNOWN;

	private volatile boolean restored;

	private String announced = "";

	private int failedLoads;

	private long nextLoadAt = System.nanoTime();

	Keeper(FilterSettings settings, RedisSettings redis, JournalCalls calls, Exchanges exchanges, OwnAdds ownAdds,
			Saves saves, Heartbeat heartbeat, Copy copy, Freshness freshness) {
		this.settings = settings;
		this.redis = redis;
		this.calls = calls;
		this.exchanges = exchanges;
		this.ownAdds = ownAdds;
		this.saves = saves;
		this.heartbeat = heartbeat;
		this.copy = copy;
		this.freshness = freshness;
	}

	Head head() {
		return head;
	}

	boolean hasRestored() {
		return restored;
	}

	/** Does what is due, or throws a {@link RedisFailure}. */
	synchronized void step() {
		try {
			Head found = survey();
			if (exchanges.isAttached()) {
				long keep = Math.max(found.keep(), TimeUnit.MICROSECONDS.convert(redis.settleTime()));
				ownAdds.forgetBefore(exchanges.currentAt().micros() - keep);
				saves.maintain(found, Duration.of(keep, ChronoUnit.MICROS));
			}
			else {
				rejoin(found);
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

	synchronized Head survey() {
		boolean offering = !exchanges.isAttached();
		Exchanges.Moment currentAt = exchanges.currentAt();
		SourceSettings source = settings.source();
		Head found = calls.survey(new Offer((offering && copy.isWhole()) ? exchanges.position() : Position.NOWHERE,
				currentAt.micros(), heartbeat.isAwakeSince(currentAt.nanos()), head.hold(), head.missingSince(),
				(source != null) ? TimeUnit.MICROSECONDS.convert(source.overlap()) : 0));
		if (!offering && found.version() != exchanges.position().version()) {
			exchanges.detach();
		}
		if (!offering && !exchanges.isAttached()) {
			return survey();
		}
		if (found.hold() != head.hold()) {
			copy.hold(found.hold() > 0);
		}
		head = found;
		return found;
	}

	private void rejoin(Head found) {
		if (found.wantsRescue()) {
			withhold("Redis has lost adds, and this instance's copy is to put them back");
			if (saves.isTimeToTry()) {
				saves.trySave(found, Upload.Purpose.RESCUE);
			}
			return;
		}
		ownAdds.appendAgain(found, settings.source() != null, (adds) -> exchanges.write(adds, null));
		if (!found.isSettled()) {
			withhold(
					"Redis is new or may have lost data, and all instances get bloom.redis.settle-time to put back what they have");
		}
		else if (found.hasSnapshot()) {
			load(found);
		}
		else if (settings.source() != null) {
			attach(found.start(), null);
		}
		else if (!mayCreate()) {
			withhold(
					"Redis has no snapshot of it, and no instance has a fresh copy. Resume it to accept that keys are lost, or set bloom.redis.create-empty-until for a first start");
		}
		else if (saves.trySave(found, Upload.Purpose.ACCEPT)) {
			load(survey());
		}
	}

	/**
	 * Returns whether this instance is still starting, and may begin a filter that never
	 * was.
	 */
	boolean mayCreate() {
		Instant until = redis.createEmptyUntil();
		return settings.source() == null && exchanges.position().equals(Position.NOWHERE) && head.snapshotSavedAt() == 0
				&& until != null && settings.clock().instant().isBefore(until);
	}

	private void load(Head found) {
		if (!found.isSettled() || System.nanoTime() - nextLoadAt < 0) {
			return;
		}
		try {
			HashedBloomFilter loaded = copy.read(() -> new Download(calls, found), found.snapshotSize());
			Position position = calls.catchUp(found.snapshotPosition(), loaded);
			if (position != null) {
				restored = true;
				attach(position, loaded);
			}
		}
		catch (Overtaken ex) {
			logger.debug(settings.label() + " begins its load again: " + ex.getMessage());
		}
		catch (IOException ex) {
			withhold("its snapshot in Redis cannot be loaded. " + ex.getMessage());
			nextLoadAt = System.nanoTime() + Worker.backOff(++failedLoads).toNanos();
			if (ex instanceof InvalidSnapshotException invalid && DAMAGE.contains(invalid.reason())) {
				calls.run(Scripts.DISCARD, 0, found.snapshotToken());
			}
		}
	}

	private void attach(Position position, @Nullable HashedBloomFilter loaded) {
		exchanges.attach(position, () -> copy.rejoin(loaded));
		failedLoads = 0;
		announced = "";
		exchanges.read();
		logger.info(settings.label() + " follows its journal in Redis");
		copy.rejoined();
	}

	/** Makes this copy the snapshot if Redis has none, and ends the report of a loss. */
	synchronized void acceptLoss() throws IOException {
		Head found = survey();
		if (!found.hasSnapshot() && !found.wantsRescue()) {
			saves.save(found, exchanges.isAttached() ? Upload.Purpose.REQUEST : Upload.Purpose.ACCEPT);
		}
		calls.run(Scripts.ACCEPT_LOSS, 0);
		step();
	}

	synchronized SavedSnapshot save() throws IOException {
		Head found = survey();
		if (!exchanges.read() || !copy.isWhole()) {
			throw new IllegalStateException(settings.label() + " cannot be saved while it is not ready.");
		}
		SavedSnapshot saved = saves.save(found, Upload.Purpose.REQUEST);
		survey();
		return saved;
	}

	synchronized void hold(boolean suspended) {
		calls.run(Scripts.HOLD, 0, suspended ? new Object[0] : new Object[] { head.hold() });
		survey();
	}

	private void withhold(String reason) {
		freshness.withhold(reason);
		if (!reason.equals(announced)) {
			announced = reason;
			logger.warn(settings.label() + " is not ready: " + reason);
		}
	}

}
