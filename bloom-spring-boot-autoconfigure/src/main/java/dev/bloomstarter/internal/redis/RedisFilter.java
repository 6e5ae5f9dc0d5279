package dev.bloomstarter.internal.redis;

import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.RedisConnectionFactory;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterStatus;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.SavedSnapshot;
import dev.bloomstarter.SnapshotStatus.Restore;
import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.runtime.FilterSettings;
import dev.bloomstarter.internal.runtime.FilterStatus;
import dev.bloomstarter.internal.runtime.ManagedFilter;
import dev.bloomstarter.internal.runtime.SnapshotFailure;
import dev.bloomstarter.internal.runtime.SnapshotReport;
import dev.bloomstarter.internal.runtime.SnapshotSaver;
import dev.bloomstarter.internal.runtime.SnapshotSettings;
import dev.bloomstarter.internal.runtime.SourceSettings;
import dev.bloomstarter.internal.runtime.StartupLog;

/** A configured filter in Redis: wires its parts and passes operations on. */
public final class RedisFilter implements ManagedFilter {

	private static final Log logger = LogFactory.getLog(RedisFilter.class);

	private static final Duration CONNECT_PATIENCE = Duration.ofSeconds(10);

	// Other instances may have a source though this one has none, as while one is being
	// rolled out.
	private static final Duration GRACE_WITHOUT_SOURCE = Duration.ofSeconds(30);

	private final FilterSettings settings;

	private final RedisLink link;

	private final Shards shards;

	private final Control control;

	private final SharedState state;

	private final Monitor monitor;

	private final SharedBean bean;

	private final @Nullable Builder builder;

	private final @Nullable SnapshotSaver saver;

	private RedisFilter(FilterSettings settings, RedisSettings redis, RedisConnectionFactory factory) {
		ShardFormat format = new ShardFormat(redis.keyPrefix(), settings.name(), settings.shape().withDefaults());
		SourceSettings source = settings.source();
		SnapshotSettings snapshot = settings.snapshot();
		Duration grace = (source != null) ? source.grace() : GRACE_WITHOUT_SOURCE;
		this.settings = settings;
		this.link = new RedisLink(settings.name(), factory, redis);
		this.shards = new Shards(link, format, redis.timeout());
		this.control = new Control(link, format, redis, grace);
		this.state = new SharedState(settings.label(), format);
		KeyCalls calls = new KeyCalls(shards);
		Handover handover = new Handover(calls, control, grace);
		this.monitor = new Monitor(settings, redis, shards, control, handover, state);
		this.bean = new SharedBean(settings, shards, calls, handover, state, monitor);
		this.builder = (source != null) ? new Builder(settings, source, redis, shards, control, monitor::poll) : null;
		this.saver = (snapshot != null && snapshot.isWritten())
				? new SnapshotSaver(settings, snapshot, new Saved(), null, false, () -> () -> {
				}) : null;
		if (builder != null) {
			monitor.reportTo(builder);
		}
	}

	/**
	 * Joins a shared filter. It is safe to use when this returns, and unready if Redis
	 * cannot be reached.
	 */
	public static ManagedFilter open(FilterSettings settings, RedisSettings redis, RedisConnectionFactory factory) {
		BloomFilterType type = Objects.requireNonNullElse(settings.shape().type(), BloomFilterType.STANDARD);
		if (type != BloomFilterType.STANDARD) {
			throw new InvalidSettingException("type",
					"is " + FilterSpec.name(type) + ", which the redis back end does not have",
					"Set type to standard, or backend to memory.");
		}
		settings.bytesFor(settings.shape().withDefaults());
		RedisFilter filter = new RedisFilter(settings, redis, factory);
		try {
			filter.join();
			return filter;
		}
		catch (RuntimeException ex) {
			filter.close(false);
			throw ex;
		}
	}

	private void join() {
		SnapshotSettings snapshot = settings.snapshot();
		if (snapshot != null && saver != null) {
			SnapshotFailure.claimOrFail(settings, snapshot);
		}
		link.connect(CONNECT_PATIENCE);
		// A client's first calls are slow, and one time-out should not skip the checks
		// below.
		monitor.poll().flatMap((first) -> monitor.poll()).ifPresent(this::refuseIfMisconfigured);
		// Beans may add before the application has started, and builds must hear of those
		// keys.
		monitor.start();
		StartupLog.write(settings, status(), "shared through Redis as " + shards.format().keyPattern() + " in "
				+ shards.format().shards().size() + " shards");
	}

	private void refuseIfMisconfigured(RuntimeException failure) {
		if (failure instanceof MismatchException mismatch) {
			throw new InvalidSettingException("", mismatch.problem,
					"Use the settings of the other instances. To change them, give the filter a new name, or stop all instances and delete the keys "
							+ shards.format().keyPattern() + ".");
		}
		if (RedisFailure.hasCode(failure, Script.NO_INFO)) {
			throw new InvalidSettingException("backend",
					"is redis, but the server does not let scripts run INFO, by which a restart or failover that lost keys is noticed",
					"Allow the command (+info in the user's ACL), or accept such losses with bloom.redis.verify-replication-id=false.");
		}
	}

	@Override
	public BloomFilter bean() {
		return bean;
	}

	@Override
	public BloomFilterStatus status() {
		SharedState.Phase phase = state.phase();
		return new FilterStatus("redis", phase.state(), phase.reason(), state.stats(), settings.shape().withDefaults(),
				monitor.warnings(),
				(saver != null) ? saver.status(Restore.NONE, null) : SnapshotReport.unsaved(null, Restore.NONE, null),
				(builder != null) ? builder.status() : null, bean.counts());
	}

	@Override
	public SavedSnapshot save() {
		if (saver == null) {
			throw new IllegalStateException(
					settings.label() + " writes no snapshots. Set snapshot.location, without snapshot.read-only.");
		}
		monitor.poll();
		return saver.save();
	}

	@Override
	public CompletableFuture<Void> rebuild() {
		Builder builder = builder("rebuilt");
		operate("rebuilt", () -> {
			if (control.checkIn().suspended()) {
				throw new IllegalStateException(settings.label() + " is suspended. Resume it, which also rebuilds it.");
			}
		});
		return builder.rebuild();
	}

	// The flag comes first, so that no build can begin behind the shards' marks.
	@Override
	public synchronized void suspend() {
		builder("suspended");
		operate("suspended", () -> {
			control.setSuspended(true);
			shards.suspend();
		});
	}

	@Override
	public synchronized CompletableFuture<Void> resume() {
		operate("resumed", (builder != null) ? this::endSuspension : this::acceptLoss);
		return (builder != null) ? builder.repair() : CompletableFuture.completedFuture(null);
	}

	// The marks are set again, since the suspension may have broken off before it set
	// them all.
	private void endSuspension() {
		if (!control.checkIn().suspended()) {
			throw new IllegalStateException(settings.label() + " cannot be resumed: it is not suspended.");
		}
		shards.suspend();
		control.setSuspended(false);
	}

	private void acceptLoss() {
		if (control.checkIn().suspended()) {
			throw new IllegalStateException(
					settings.label() + " was suspended by an instance that has a source. Resume it there.");
		}
		if (shards.inspect().unready().isEmpty()) {
			throw new IllegalStateException(settings.label() + " cannot be resumed: it is ready.");
		}
		shards.accept();
		logger.warn(settings.label() + " was resumed without a source: keys that Redis has lost now read as absent");
	}

	private void operate(String operation, Runnable steps) {
		try {
			steps.run();
		}
		catch (RedisFailure | MismatchException ex) {
			throw new BloomFilterUnavailableException(
					settings.label() + " may not have been " + operation + ": " + ex.getMessage(), false,
					ex.getCause());
		}
		finally {
			monitor.poll();
		}
	}

	private Builder builder(String operation) {
		if (builder == null) {
			throw new IllegalStateException(settings.label() + " has no source, so it cannot be " + operation
					+ ". Set source.sql or source.location, or declare a BloomFilterSource bean.");
		}
		return builder;
	}

	@Override
	public void start() {
		monitor.start();
		if (saver != null) {
			saver.start();
		}
		if (builder != null) {
			builder.start();
		}
	}

	// The last save is here: by the time of close, the connection factory has stopped.
	@Override
	public void stop(boolean save) {
		SnapshotSettings snapshot = settings.snapshot();
		if (builder != null) {
			builder.stop();
		}
		if (saver != null && snapshot != null) {
			saver.stop();
			if (save && snapshot.onShutdown() && monitor.poll().isEmpty()) {
				saver.saveIfChanged(true);
			}
		}
		monitor.stop();
	}

	@Override
	public void close(boolean save) {
		monitor.stop();
		link.close();
		if (saver != null) {
			saver.close((savedAt) -> {
			});
		}
	}

	private final class Saved implements SnapshotSaver.Subject {

		@Override
		public @Nullable BloomFilter trusted() {
			return state.isReady() ? bean : null;
		}

		@Override
		public long changes() {
			return state.changes();
		}

	}

}
