package dev.bloomstarter.internal.redis;

import java.time.Duration;
import java.util.Objects;

import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.lifecycle.FilterParts;
import dev.bloomstarter.internal.lifecycle.Loads;
import dev.bloomstarter.internal.lifecycle.SourceLoader;
import dev.bloomstarter.internal.lifecycle.StateMachine;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.RedisSettings;
import dev.bloomstarter.internal.settings.SnapshotSettings;
import dev.bloomstarter.internal.settings.SourceSettings;
import dev.bloomstarter.internal.snapshot.NeverSaved;
import dev.bloomstarter.internal.snapshot.RestoreReport;
import dev.bloomstarter.internal.snapshot.SnapshotSaver;
import dev.bloomstarter.internal.snapshot.Snapshots;
import dev.bloomstarter.internal.snapshot.StateFile;
import dev.bloomstarter.internal.support.SharedThreads;

/** Puts filters in Redis together. */
public final class RedisFilterFactory {

	// Other instances may have a source though this one has none, as while one is being
	// rolled out.
	private static final Duration GRACE_WITHOUT_SOURCE = Duration.ofSeconds(30);

	private final RedisSettings redis;

	private final RedisLink link;

	private final SharedThreads threads;

	public RedisFilterFactory(RedisSettings redis, RedisLink link, SharedThreads threads) {
		this.redis = redis;
		this.link = link;
		this.threads = threads;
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
		FilterSpec spec = settings.shape().withDefaults();
		settings.bytesFor(spec);
		SourceSettings source = settings.source();
		Duration grace = (source != null) ? source.grace() : GRACE_WITHOUT_SOURCE;
		ShardFormat format = new ShardFormat(redis.keyPrefix(), settings.name(), spec);
		StateMachine state = new StateMachine(settings.label(),
				new StateMachine.Phase(BloomFilterState.LOADING, "Redis has not been asked yet"));
		Shards shards = new Shards(link, format, redis.timeout());
		ControlKey control = new ControlKey(link, format, redis, grace);
		KeyCalls calls = new KeyCalls(shards);
		RecentAddsHandover handover = new RecentAddsHandover(calls, control, grace);
		ShardPoller poller = new ShardPoller(settings, redis, shards, control, handover, state, threads);
		RedisBackend backend = new RedisBackend(settings, state, shards, calls, handover, poller, link);
		RedisLoadTarget target = new RedisLoadTarget(settings, redis, shards, control, poller, backend, state);
		Loads loads = (source != null) ? poller.reportTo(new SourceLoader(settings, source, state, target, threads))
				: new Loads.WithoutSource(settings, target::acceptLoss);
		control.offerSource((source != null) ? source.keys().fingerprint() : null);
		Snapshots snapshots = snapshots(settings, backend);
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
			snapshots.close(false);
			throw ex;
		}
		// Beans may add before the application has started, and builds must hear of those
		// keys.
		poller.start();
		return new FilterParts(settings, spec,
				"shared through Redis as " + format.keyPattern() + " in " + format.shards().size() + " shards", state,
				backend, snapshots, loads);
	}

	private Snapshots snapshots(FilterSettings settings, RedisBackend backend) {
		SnapshotSettings snapshot = settings.snapshot();
		if (snapshot == null || !snapshot.isWritten()) {
			return new NeverSaved(settings.label(), null, RestoreReport.NOTHING);
		}
		// Never begun: a shared filter is not restored, so it leaves no line.
		StateFile stateFile = new StateFile(settings, snapshot);
		stateFile.claim();
		return new SnapshotSaver(settings, snapshot, backend, stateFile, RestoreReport.NOTHING, threads);
	}

}
