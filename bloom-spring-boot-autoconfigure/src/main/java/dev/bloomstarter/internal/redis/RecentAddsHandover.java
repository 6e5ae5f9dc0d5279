package dev.bloomstarter.internal.redis;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

import dev.bloomstarter.internal.core.HashRun;
import dev.bloomstarter.internal.lifecycle.RecentAdds;

/**
 * Gives each new build the keys that this instance added before the build began, and
 * whose rows its scan may not see yet.
 */
final class RecentAddsHandover {

	private static final Log logger = LogFactory.getLog(RecentAddsHandover.class);

	private static final int KEYS_BETWEEN_CHECK_INS = 16_384;

	private final RecentAdds recentAdds;

	private final KeyCalls calls;

	private final ControlKey control;

	private final Duration grace;

	// Only polls use these, one at a time.
	private String replayed = "";

	private BooleanSupplier committed = () -> true;

	RecentAddsHandover(KeyCalls calls, ControlKey control, Duration grace) {
		this.recentAdds = new RecentAdds(grace);
		this.calls = calls;
		this.control = control;
		this.grace = grace;
	}

	/**
	 * To be called before the add is sent: then it is either replayed, or finds the build
	 * open.
	 */
	void record(HashRun keys) {
		int stripe = recentAdds.enter();
		try {
			for (int i = 0; i < keys.size(); i++) {
				recentAdds.record(stripe, keys.lower(i), keys.upper(i));
			}
		}
		finally {
			recentAdds.leave(stripe);
		}
	}

	void sweep() {
		recentAdds.sweep();
	}

	/** Answers the latest announcement, unless that has been done. */
	void answer() {
		String build = control.unacknowledged().orElse(null);
		if (build == null) {
			return;
		}
		if (!build.equals(replayed)) {
			HashRun keys = new HashRun(KEYS_BETWEEN_CHECK_INS);
			committed = recentAdds.replay((lower, upper) -> {
				if (keys.add(lower, upper)) {
					calls.add(keys);
					keys.clear();
					control.checkIn();
				}
			});
			calls.add(keys);
			replayed = build;
		}
		if (committed.getAsBoolean()) {
			control.acknowledge(build);
		}
	}

	/**
	 * Tells builds not to expect an answer, but to wait if rows may still be uncommitted.
	 */
	void leave() {
		AtomicBoolean any = new AtomicBoolean();
		boolean complete = recentAdds.replay((lower, upper) -> any.set(true)).getAsBoolean();
		try {
			control.leave((any.get() || !complete) ? grace : Duration.ZERO);
		}
		catch (RedisFailure ex) {
			logger.debug("Builds will wait for this instance as for one that died", ex);
		}
	}

}
