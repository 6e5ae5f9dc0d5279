package dev.bloomstarter.internal.shard;

import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

import dev.bloomstarter.internal.load.Loader;
import dev.bloomstarter.internal.load.StateMachine;
import dev.bloomstarter.internal.redis.MismatchException;
import dev.bloomstarter.internal.redis.RedisFailure;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.RedisSettings;
import dev.bloomstarter.internal.settings.SnapshotSettings;
import dev.bloomstarter.internal.support.Findings;
import dev.bloomstarter.internal.support.Job;
import dev.bloomstarter.internal.support.SharedThreads;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Polls a shared filter: reads all headers, checks in at the control key, and works out
 * the filter's state.
 */
final class ShardPoller {

	private static final Log logger = LogFactory.getLog(ShardPoller.class);

	private static final long POLICY_CHECK_NANOS = TimeUnit.SECONDS.toNanos(60);

	private final FilterSettings settings;

	private final RedisSettings redis;

	private final Shards shards;

	private final ControlKey control;

	private final StateMachine state;

	private final Job job;

	private volatile @Nullable Loader loader;

	private volatile boolean unfinished;

	private final AtomicLong bitsSet = new AtomicLong();

	private final AtomicLong changes = new AtomicLong();

	private volatile @Nullable String evictionPolicy;

	private volatile @Nullable String mismatch;

	// The rest is guarded by this object.
	private long nextPolicyCheck = System.nanoTime();

	private long storedChanges;

	private String latestBuild = "";

	private boolean polledBefore;

	ShardPoller(FilterSettings settings, RedisSettings redis, Shards shards, ControlKey control, StateMachine state,
			SharedThreads threads, Executor polls) {
		this.settings = settings;
		this.redis = redis;
		this.shards = shards;
		this.control = control;

		this.state = state;
		job = new Job(threads, polls, this::pollIfRunning);
	}

	Loader reportTo(Loader loader) {
		this.loader = loader;
		return loader;
	}

	/** Returns whether it had been stopped. */
	synchronized boolean start() {
		if (job.isStarted()) {
			return false;
		}
		job.start();
		job.every(redis.pollInterval());
		return true;
	}

	// Waits for a poll that is under way, whose connection is closed next.
	synchronized void stop() {
		job.stop();
	}

	/** Polls unless it has been stopped, and returns whether that worked. */
	synchronized boolean pollIfRunning() {
		return job.isStarted() && poll().isEmpty();
	}

	/** Takes the trouble that a call ran into, and looks into it at once. */
	void callFailed(String reason) {
		if (state.fire(StateMachine.Event.CALL_FAILED, reason)) {
			job.runSoon();
		}
	}

	/** Polls now, and returns what went wrong. That is also in the state. */
	synchronized Optional<RedisFailure> poll() {
		try {
			survey();
			mismatch = null;
			return Optional.empty();
		}
		catch (RedisFailure ex) {
			mismatch = (ex instanceof MismatchException) ? ex.getMessage() : mismatch;
			move(StateMachine.Event.FAIL, ex.getMessage());
			return Optional.of(ex);
		}
	}

	/** Returns why Redis holds another filter than this one, if it does. */
	@Nullable String mismatch() {
		return mismatch;
	}

	boolean foundUnfinishedShards() {
		return unfinished;
	}

	long bitsSet() {
		return bitsSet.get();
	}

	/**
	 * Counts an add at once, so that a burst between two polls cannot overfill it unseen.
	 */
	void noteBitsSet(long count) {
		bitsSet.addAndGet(count);
	}

	long changes() {
		return changes.get();
	}

	void report(Findings findings) {
		String policy = evictionPolicy;
		if (policy != null) {
			findings.warn("Redis has maxmemory-policy " + policy
					+ " and may evict its shards, which makes it unready each time. Use noeviction or a volatile-* policy.");
		}
		SnapshotSettings snapshot = settings.snapshot();
		if (snapshot != null && snapshot.enabled() && snapshot.readOnly()) {
			findings.warn("Its read-only snapshot is not used: a shared filter is never restored from one.");
		}
		if (!redis.verifyReplicationId()) {
			findings.warn(
					"bloom.redis.verify-replication-id is off: keys that a restart or failover of Redis loses read as absent until the next rebuild.");
		}
	}

	private void survey() {
		// The shards come first, so that an instance with other settings writes nothing.
		ShardSurvey survey = inspect();
		ControlKey.View view = control.checkIn();
		if (!polledBefore && survey.allMissing() && mayCreateEmpty()) {
			logger.warn(settings.label() + " is created empty in Redis, as bloom.redis.create-empty-until allows");
			shards.accept();
			survey = inspect();
		}
		checkEvictionPolicy();
		polledBefore = true;
		if (view.suspended() && survey.live()) {
			shards.suspend();
		}

		bitsSet.set(survey.bitsSet());
		// The stored count falls when data is lost; this one never does.
		changes.addAndGet(Math.max(survey.changes() - storedChanges, (survey.changes() != storedChanges) ? 1 : 0));
		storedChanges = survey.changes();
		unfinished = !survey.unfinished().isEmpty();
		conclude(survey, view);
	}

	private ShardSurvey inspect() {
		ShardSurvey survey = shards.inspect();
		if (survey.mismatch() != null) {
			throw new MismatchException(survey.mismatch(), shards.format().keyPattern());
		}
		return survey;
	}

	private void conclude(ShardSurvey survey, ControlKey.View view) {
		Loader loader = this.loader;
		if (loader != null && !view.build().equals(latestBuild)) {
			latestBuild = view.build();
			loader.forgetFailure();
		}
		String failure = (loader != null) ? loader.obstacle() : null;
		if (survey.unready().isEmpty()) {
			move(StateMachine.Event.COMPLETE, null);
		}
		else if (loader == null) {
			move(StateMachine.Event.FAIL, survey.problem()
					+ ", and there is no source to load from. To go on with the keys that Redis has, if any, resume the filter");
		}
		else if (failure != null) {
			move(StateMachine.Event.FAIL, survey.problem() + ", and loading from the source failed: " + failure);
		}
		else {
			move(StateMachine.Event.FIND_KEYS_MISSING, survey.problem() + "; it is being loaded from the source");
		}
		if (loader != null && (!view.leased() || view.suspended())) {
			loader.wake();
		}
	}

	// Any instance may have suspended or resumed the filter.
	private void move(StateMachine.Event event, @Nullable String reason) {
		if (control.view().suspended()) {
			state.suspend();
		}
		else {
			state.fire(StateMachine.Event.RESUME, "it was resumed");
			state.fire(event, reason);
		}
	}

	private boolean mayCreateEmpty() {
		Instant until = redis.createEmptyUntil();
		return settings.source() == null && until != null && settings.clock().instant().isBefore(until);
	}

	private void checkEvictionPolicy() {
		if (System.nanoTime() - nextPolicyCheck < 0) {
			return;
		}
		evictionPolicy = shards.harmfulEvictionPolicy().orElse(null);
		nextPolicyCheck = System.nanoTime() + POLICY_CHECK_NANOS;
	}

}
