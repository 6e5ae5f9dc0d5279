package dev.bloomstarter.internal.stream;

import java.time.Duration;

import dev.bloomstarter.internal.redis.RedisFailure;
import dev.bloomstarter.internal.settings.RedisSettings;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/**
 * Reads the journal often enough to keep the copy fresh, and notices if the process
 * slept.
 */
final class Heartbeat {

	private static final Log logger = LogFactory.getLog(Heartbeat.class);

	private final String label;

	private final Exchanges exchanges;

	private final long periodNanos;

	private final long sleepNanos;

	private volatile long beatAt = System.nanoTime();

	private volatile long wokeAt = beatAt;

	private boolean failing;

	Heartbeat(String label, Exchanges exchanges, Duration period, RedisSettings redis) {
		this.label = label;
		this.exchanges = exchanges;
		this.periodNanos = period.toNanos();
		this.sleepNanos = redis.settleTime().plus(redis.timeout().multipliedBy(2)).toNanos();
	}

	void beat() {
		long now = System.nanoTime();
		if (now - beatAt > sleepNanos) {
			wokeAt = now;
		}
		beatAt = now;
		if (exchanges.failure() != null
				|| (exchanges.isAttached() && now - exchanges.currentAt().nanos() > periodNanos / 2)) {
			exchanges.read();
		}
		RedisFailure failure = exchanges.failure();
		if (failure != null && !failing) {
			logger.warn(label + " cannot read its journal: " + failure.getMessage());
		}
		failing = failure != null;
	}

	/** Returns whether the process has never slept through a settling since that time. */
	boolean isAwakeSince(long nanos) {
		return System.nanoTime() - beatAt <= sleepNanos && nanos - wokeAt >= 0;
	}

}
