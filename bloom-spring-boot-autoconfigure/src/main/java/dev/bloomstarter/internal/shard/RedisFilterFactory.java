package dev.bloomstarter.internal.shard;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;

import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.internal.engine.FilterParts;
import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.hash.KeyRules;
import dev.bloomstarter.internal.load.Loader;
import dev.bloomstarter.internal.load.StateMachine;
import dev.bloomstarter.internal.redis.RedisLink;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.RedisSettings;
import dev.bloomstarter.internal.settings.SnapshotSettings;
import dev.bloomstarter.internal.settings.SourceSettings;
import dev.bloomstarter.internal.snapshot.ReadOnlyTarget;
import dev.bloomstarter.internal.snapshot.RestoreReport;
import dev.bloomstarter.internal.snapshot.Saver;
import dev.bloomstarter.internal.snapshot.StateFile;
import dev.bloomstarter.internal.snapshot.StoreTarget;
import dev.bloomstarter.internal.support.LimitedExecutor;
import dev.bloomstarter.internal.support.SharedThreads;

/** Puts filters in Redis together. */
public final class RedisFilterFactory {

	// Other instances may have a source though this one has none, as while one is being
	// rolled out.
	private static final Duration GRACE_WITHOUT_SOURCE = Duration.ofSeconds(30);

	// Each poll ends by its time-out, so a few threads serve any number of filters.
	private static final int POLLS_AT_ONCE = 8;

	private final Executor polls;

	private final RedisSettings redis;

	private final RedisLink link;

	private final SharedThreads threads;

	public RedisFilterFactory(RedisSettings redis, RedisLink link, SharedThreads threads) {
		this.redis = redis;
		this.link = link;
		this.threads = threads;
		polls = new LimitedExecutor(threads, POLLS_AT_ONCE);
	}

	/**
	 * Joins a shared filter. It is safe to use when this returns, and unready if Redis
	 * cannot be reached.
	 */
	public FilterParts open(FilterSettings settings) {
		BloomFilterType type = Objects.requireNonNullElse(settings.shape().type(), BloomFilterType.STANDARD);
		if (type != BloomFilterType.STANDARD) {
			throw new InvalidSettingException("type",
					"is " + FilterSpec.name(type) + ", which the redis back end does not have",
					"Set type to standard, or backend to memory.");
		}
		List<InvalidSettingException> refusals = new ArrayList<>();
		// Keeps the link open from one try to the next.
		link.open();
		try {
			// A default never overrides the size that Redis has.
			for (FilterSpec spec : settings.shape().withEachDefault()) {
				try {
					return open(settings, spec);
				}
				catch (InvalidSettingException ex) {
					refusals.add(ex);
				}
			}
		}
		finally {
			link.close();
		}
		throw refusals.get(0);
	}

	private FilterParts open(FilterSettings settings, FilterSpec spec) {
		settings.bytesFor(spec);
		SourceSettings source = settings.source();
		Duration grace = (source != null) ? source.grace() : GRACE_WITHOUT_SOURCE;
		ShardFormat format = new ShardFormat(redis.keyPrefix(), settings.name(), spec);
		StateMachine state = new StateMachine(settings.label(),
				new StateMachine.Phase(BloomFilterState.LOADING, "Redis has not been asked yet"));
		Shards shards = new Shards(link, format, redis.timeout());
		ControlKey control = new ControlKey(link, format, redis);
		ShardPoller poller = new ShardPoller(settings, redis, shards, control, state, threads, polls);
		RedisBackend backend = new RedisBackend(settings, state, shards, new KeyCalls(shards), grace, poller, link);
		RedisLoadTarget target = new RedisLoadTarget(settings, shards, control, poller, backend, state);
		KeyRules rules = spec.keyRules();
		Loader loader = (source != null) ? poller.reportTo(new Loader(settings, source, state, rules, target, threads))
				: null;
		control.offerSource((source != null) ? source.keys().fingerprint() : null);
		Saver saver = saver(settings, backend);
		try {
			link.open();
			// A client's first calls are slow, and one time-out should not skip the
			// checks.
			poller.poll()
				.flatMap((first) -> poller.poll())
				.ifPresent((failure) -> failure.refuseIfMisconfigured("backend", format.keyPattern()));
		}
		catch (RuntimeException ex) {
			backend.close(false);
			saver.close(false);
			throw ex;
		}
		// Beans use the filter before the application has started.
		poller.start();
		return new FilterParts(settings, spec, rules,
				"shared through Redis as " + format.keyPattern() + " in " + format.shards().size() + " shards", state,
				backend, saver, null, loader, null, target::acceptLoss);
	}

	private Saver saver(FilterSettings settings, RedisBackend backend) {
		SnapshotSettings snapshot = settings.snapshot();
		if (snapshot == null || !snapshot.isWritten()) {
			return ReadOnlyTarget.saver(settings, null, () -> RestoreReport.NOTHING, threads);
		}
		// Never begun: a shared filter is not restored, so it leaves no line.
		StateFile stateFile = new StateFile(settings, snapshot);
		stateFile.claim();
		return StoreTarget.saver(settings, snapshot, backend, stateFile, RestoreReport.NOTHING, threads);
	}

}
