package dev.bloomstarter.internal.redis;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

import dev.bloomstarter.internal.runtime.RecentAdds;

/**
 * Gives each new build the keys that this instance added before the build began, and
 * whose rows its scan may not see yet.
 */
final class Handover {

	private static final Log logger = LogFactory.getLog(Handover.class);

	private static final int KEYS_BETWEEN_CHECK_INS = 16_384;

	private final RecentAdds recentAdds;

	private final KeyCalls calls;

	private final Control control;

	private final Duration grace;

	// Only the monitor's polls use these, one at a time.
	private String replayed = "";

	private BooleanSupplier committed = () -> true;

	Handover(KeyCalls calls, Control control, Duration grace) {
		this.recentAdds = new RecentAdds(grace);
		this.calls = calls;
		this.control = control;
		this.grace = grace;
	}

	/**
	 * To be called before the add is sent: then it is either replayed, or finds the build
	 * open.
	 */
	void record(Object key) {
		recentAdds.record(key);
	}

	/** Answers the latest announcement, unless that has been done. */
	void answer() {
		String build = control.unacknowledged().orElse(null);
		if (build == null) {
			return;
		}
		if (!build.equals(replayed)) {
			List<Object> keys = new ArrayList<>();
			committed = recentAdds.replay(keys::add);
			for (int from = 0; from < keys.size(); from += KEYS_BETWEEN_CHECK_INS) {
				calls.add(keys.subList(from, Math.min(keys.size(), from + KEYS_BETWEEN_CHECK_INS)));
				control.checkIn();
			}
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
		boolean complete = recentAdds.replay((key) -> any.set(true)).getAsBoolean();
		try {
			control.leave((any.get() || !complete) ? grace : Duration.ZERO);
		}
		catch (RedisFailure | MismatchException ex) {
			logger.debug("Builds will wait for this instance as for one that died", ex);
		}
	}

}
