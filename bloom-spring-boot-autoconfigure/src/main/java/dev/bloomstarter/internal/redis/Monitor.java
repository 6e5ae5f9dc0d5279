package dev.bloomstarter.internal.redis;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.internal.runtime.FilterSettings;
import dev.bloomstarter.internal.runtime.SnapshotSettings;
import dev.bloomstarter.internal.runtime.Worker;

/**
 * Polls a shared filter: reads all headers, checks in at the control key, gives a new
 * build this instance's recent keys, and works out the filter's state.
 */
final class Monitor {

	private static final Log logger = LogFactory.getLog(Monitor.class);

	private static final long POLICY_CHECK_NANOS = TimeUnit.SECONDS.toNanos(60);

	private final FilterSettings settings;

	private final RedisSettings redis;

	private final Shards shards;

	private final Control control;

	private final Handover handover;

	private final SharedState state;

	private final Worker worker;

	private volatile @Nullable Builder builder;

	private volatile @Nullable String evictionPolicy;

	private volatile @Nullable String mismatch;

	// The rest is guarded by this object.
	private long nextPolicyCheck = System.nanoTime();

	private boolean polledBefore;

	private boolean running;

	Monitor(FilterSettings settings, RedisSettings redis, Shards shards, Control control, Handover handover,
			SharedState state) {
		this.settings = settings;
		this.redis = redis;
		this.shards = shards;
		this.control = control;
		this.handover = handover;
		this.state = state;
		this.worker = new Worker("bloom-" + settings.name() + "-poll", settings.clock());
	}

	void reportTo(Builder builder) {
		this.builder = builder;
	}

	synchronized void start() {
		if (!running) {
			running = true;
			worker.start();
			pollAgainLater();
		}
	}

	void stop() {
		// The poll is waited for outside the lock, which it needs.
		worker.stop(redis.timeout().multipliedBy(2), false);
		synchronized (this) {
			if (running) {
				running = false;
				handover.leave();
			}
		}
	}

	/** Takes the trouble that a call ran into, and looks into it at once. */
	void doubt(String reason) {
		if (state.doubt(reason)) {
			worker.after(Duration.ZERO, this::poll);
		}
	}

	/** Polls now, and returns what went wrong. That is also in the state. */
	synchronized Optional<RuntimeException> poll() {
		try {
			look();
			mismatch = null;
			return Optional.empty();
		}
		catch (RedisFailure | MismatchException ex) {
			mismatch = (ex instanceof MismatchException) ? ex.getMessage() : mismatch;
			state.moveTo(control.view().suspended() ? BloomFilterState.SUSPENDED : BloomFilterState.UNAVAILABLE,
					ex.getMessage());
			return Optional.of(ex);
		}
	}

	/** Returns why Redis holds another filter than this one, if it does. */
	@Nullable String mismatch() {
		return mismatch;
	}

	List<String> warnings() {
		List<String> warnings = new ArrayList<>();
		String policy = evictionPolicy;
		if (policy != null) {
			warnings.add(evictionWarning(policy));
		}
		SnapshotSettings snapshot = settings.snapshot();
		if (snapshot != null && snapshot.enabled() && snapshot.readOnly()) {
			warnings.add("Its read-only snapshot is not used: a shared filter is never restored from one.");
		}
		if (!redis.verifyReplicationId()) {
			warnings.add(
					"bloom.redis.verify-replication-id is off: keys that a restart or failover of Redis loses read as absent until the next rebuild.");
		}
		return warnings;
	}

	// Not Worker.repeat: a poll must not depend on the application's clock.
	private void pollAgainLater() {
		worker.after(redis.pollInterval(), () -> {
			try {
				poll();
			}
			finally {
				pollAgainLater();
			}
		});
	}

	private void look() {
		// The shards come first, so that an instance with other settings writes nothing.
		Survey survey = inspect();
		Control.View view = control.checkIn();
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
		handover.answer();
		state.count(survey);
		conclude(survey, view);
	}

	private Survey inspect() {
		Survey survey = shards.inspect();
		if (survey.mismatch() != null) {
			throw new MismatchException(survey.mismatch());
		}
		return survey;
	}

	private void conclude(Survey survey, Control.View view) {
		Builder builder = this.builder;
		String failure = (builder != null) ? builder.obstacle() : null;
		if (view.suspended()) {
			state.moveTo(BloomFilterState.SUSPENDED, "it is suspended until it is resumed");
		}
		else if (survey.unready().isEmpty()) {
			state.moveTo(BloomFilterState.READY, null);
		}
		else if (builder == null) {
			state.moveTo(BloomFilterState.UNAVAILABLE, survey.problem()
					+ ", and there is no source to load from. To go on with the keys that Redis has, if any, resume the filter");
		}
		else if (failure != null) {
			state.moveTo(BloomFilterState.UNAVAILABLE,
					survey.problem() + ", and loading from the source failed: " + failure);
		}
		else {
			state.moveTo(BloomFilterState.LOADING, survey.problem() + "; it is being loaded from the source");
		}
		if (builder != null) {
			builder.polled(view, !survey.unfinished().isEmpty());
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
		String policy = shards.harmfulEvictionPolicy().orElse(null);
		// The first is logged with the start-up line.
		if (policy != null && evictionPolicy == null && running) {
			logger.warn(settings.label() + ": " + evictionWarning(policy));
		}
		evictionPolicy = policy;
		nextPolicyCheck = System.nanoTime() + POLICY_CHECK_NANOS;
	}

	private static String evictionWarning(String policy) {
		return "Redis has maxmemory-policy " + policy
				+ " and may evict its shards, which makes it unready each time. Use noeviction or a volatile-* policy.";
	}

}
