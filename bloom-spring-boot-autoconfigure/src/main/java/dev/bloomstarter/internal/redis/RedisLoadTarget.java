package dev.bloomstarter.internal.redis;

import java.time.Instant;
import java.util.List;
import java.util.function.BooleanSupplier;

import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

import dev.bloomstarter.internal.lifecycle.LoadTarget;
import dev.bloomstarter.internal.lifecycle.SourceScan;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.RedisSettings;

/** Builds a shared filter's shards under the lease, and suspends it for all instances. */
final class RedisLoadTarget implements LoadTarget {

	private static final Log logger = LogFactory.getLog(RedisLoadTarget.class);

	private final FilterSettings settings;

	private final RedisSettings redis;

	private final Shards shards;

	private final ControlKey control;

	private final ShardPoller poller;

	private String token = "";

	RedisLoadTarget(FilterSettings settings, RedisSettings redis, Shards shards, ControlKey control,
			ShardPoller poller) {
		this.settings = settings;
		this.redis = redis;
		this.shards = shards;
		this.control = control;
		this.poller = poller;
	}

	@Override
	public boolean needsLoad() {
		return poller.foundUnfinishedShards();
	}

	@Override
	public boolean claim(SourceScan scan) {
		token = ControlKey.newToken();
		try {
			return control.claim(token, scan::cancel);
		}
		catch (RedisFailure ex) {
			throw ex.reported(settings.label() + " could not be rebuilt");
		}
	}

	@Override
	public void load(Demand demand, SourceScan scan) throws Exception {
		try {
			// Looked at under the lease: another instance may just have done the work.
			List<ShardFormat.Shard> all = shards.format().shards();
			List<ShardFormat.Shard> targets = (demand != Demand.REPAIR) ? all : shards.inspect().unfinished();
			if (!targets.isEmpty()) {
				scan.begin("is loading " + targets.size() + " of " + all.size() + " shards from its source");
				new ShardBuild(settings, shards, control, token, scan, redis.rollCall()).run(targets, poller::poll);
			}
		}
		catch (RedisFailure ex) {
			throw ex.reported(settings.label() + " could not be rebuilt");
		}
		finally {
			control.release();
		}
	}

	@Override
	public void conclude(SourceScan scan, @Nullable String error) {
		poller.pollIfRunning();
	}

	@Override
	public void checkRebuild(boolean loading) {
		operate("rebuilt", () -> control.checkIn().suspended());
	}

	@Override
	public boolean takesScheduledRebuild(Instant next) {
		return control.isFirstFor(next);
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

	// The marks are set again, since the suspension may have broken off before it set
	// them all.
	@Override
	public boolean resume() {
		return operate("resumed", () -> {
			boolean suspended = control.checkIn().suspended();
			if (suspended) {
				shards.suspend();
				control.setSuspended(false);
			}
			return suspended;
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
