package dev.bloomstarter.internal.shard;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.BooleanSupplier;

import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.internal.load.LoadTarget;
import dev.bloomstarter.internal.load.Scan;
import dev.bloomstarter.internal.load.StateMachine;
import dev.bloomstarter.internal.redis.RedisFailure;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.support.Findings;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Builds a shared filter's shards under the lease, and suspends it for all instances. */
final class RedisLoadTarget implements LoadTarget {

	private static final Log logger = LogFactory.getLog(RedisLoadTarget.class);

	private final FilterSettings settings;

	private final Shards shards;

	private final ControlKey control;

	private final ShardPoller poller;

	private final RedisBackend backend;

	private final StateMachine state;

	private String token = "";

	RedisLoadTarget(FilterSettings settings, Shards shards, ControlKey control, ShardPoller poller,
			RedisBackend backend, StateMachine state) {
		this.backend = backend;
		this.state = state;
		this.settings = settings;

		this.shards = shards;
		this.control = control;
		this.poller = poller;
	}

	@Override
	public boolean needsLoad() {
		return poller.foundUnfinishedShards();
	}

	// No rebuild by itself, or the old and new instances of a rollout would take turns.
	@Override
	public void report(Findings findings) {
		if (control.wasBuiltFromAnotherSource()) {
			findings.warn(
					"It was built from another source than this instance has, and may lack that one's keys. Once all instances have the new source, rebuild it.");
		}
	}

	@Override
	public boolean claim(Scan scan) {
		token = ControlKey.newToken();
		try {
			return control.claim(token, scan::cancel);
		}
		catch (RedisFailure ex) {
			throw ex.reported(settings.label() + " could not be rebuilt");
		}
	}

	@Override
	public Load plan(Demand demand, Scan scan) {
		return new Load() {

			private @Nullable ShardBuild build;

			@Override
			public boolean proceed() throws Exception {
				try {
					this.build = (this.build != null) ? this.build : begin(demand, scan);
					return this.build == null || this.build.proceed(backend.pendingAdds(), poller::poll, (scanned) -> {
						if (demand != Demand.REBUILD && state.is(BloomFilterState.READY)) {
							scan.checkFoundEnough(scanned, backend.stats());
						}
					});
				}
				catch (RedisFailure ex) {
					throw ex.reported(settings.label() + " could not be rebuilt");
				}
			}

			@Override
			public void end() {
				if (this.build != null) {
					this.build.end();
				}
				control.release();
			}

		};
	}

	// Looked at under the lease: another instance may just have done the work.
	private @Nullable ShardBuild begin(Demand demand, Scan scan) {
		List<ShardFormat.Shard> all = shards.format().shards();
		List<ShardFormat.Shard> targets = (demand != Demand.REPAIR) ? all : shards.inspect().unfinished();
		if (targets.isEmpty()) {
			return null;
		}
		scan.begin("is loading " + targets.size() + " of " + all.size() + " shards from its source");
		return new ShardBuild(settings, shards, control, token, scan, targets);
	}

	@Override
	public void conclude(Scan scan, @Nullable String error) {
		poller.pollIfRunning();
	}

	@Override
	public void checkRebuild() {
		operate("rebuilt", () -> control.checkIn().suspended());
	}

	@Override
	public boolean takesScheduledRebuild(Instant next) {
		return control.isFirstFor(next);
	}

	@Override
	public boolean takesSelfChecks(Duration time) {
		return control.takesSelfChecks(time);
	}

	// The flag comes first, so that no build can begin behind the shards' marks.
	@Override
	public void suspend() {
		operate("suspended", () -> {
			control.setSuspended(true);
			shards.suspend();
			return true;
		});
	}

	@Override
	public boolean isSuspended() {
		return operate("resumed", () -> control.checkIn().suspended());
	}

	// The marks are set again, since the suspension may have broken off before it set
	// them all.
	@Override
	public void resume() {
		operate("resumed", () -> {
			shards.suspend();
			control.setSuspended(false);
			return true;
		});
	}

	/** Resumes a filter without a source, with the keys that Redis has. */
	void acceptLoss() {
		operate("resumed", () -> {
			if (control.checkIn().suspended()) {
				throw new IllegalStateException(
						settings.label() + " was suspended by an instance that has a source. Resume it there.");
			}
			if (shards.inspect().unready().isEmpty()) {
				throw new IllegalStateException(settings.label() + " cannot be resumed: it is ready.");
			}
			shards.accept();
			logger
				.warn(settings.label() + " was resumed without a source: keys that Redis has lost now read as absent");
			return true;
		});
	}

	private boolean operate(String operation, BooleanSupplier steps) {
		try {
			return steps.getAsBoolean();
		}
		catch (RedisFailure ex) {
			throw ex.reported(settings.label() + " may not have been " + operation);
		}
		finally {
			poller.poll();
		}
	}

}
