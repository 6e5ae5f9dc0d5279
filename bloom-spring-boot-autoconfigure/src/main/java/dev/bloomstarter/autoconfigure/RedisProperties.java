package dev.bloomstarter.autoconfigure;

import java.time.Duration;
import java.time.Instant;
import java.util.regex.Pattern;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.internal.settings.RedisSettings;

/**
 * Settings of the filters whose back end or journal is in Redis.
 *
 * @param keyPrefix Start of every Redis key. Applications that share a server but not
 * their filters need different ones.
 * @param connectionFactory Name of the RedisConnectionFactory bean to use. Defaults to
 * the only or primary one.
 * @param timeout Time for which an add or a lookup waits for Redis.
 * @param pollInterval Time between checks of all shards. Must be the same on all
 * instances.
 * @param lease Time for which an instance may be silent before another takes over its
 * load.
 * @param settleTime Time for which filters with a journal in Redis stay unready after a
 * loss, so that every instance can put back what it has.
 * @param verifyReplicationId Whether to notice a restart or failover of Redis, which
 * needs the INFO command in scripts. Without it, keys lost that way read as absent.
 * @param createEmptyUntil Instant until which a starting instance creates a filter that
 * has no source and is not in Redis. Until then, a start after a flush does so too.
 */
record RedisProperties(@DefaultValue("bloom") String keyPrefix, @Nullable String connectionFactory,
		@DefaultValue("500ms") Duration timeout, @DefaultValue("500ms") Duration pollInterval,
		@DefaultValue("10s") Duration lease, @DefaultValue("5s") Duration settleTime,
		@DefaultValue("true") boolean verifyReplicationId, @Nullable Instant createEmptyUntil) {

	// No brace, which would take over the hash tag, and nothing that a key pattern reads.
	private static final Pattern KEY_PREFIX = Pattern.compile("[A-Za-z0-9_.:/-]{1,100}");

	RedisSettings resolve() {
		if (!KEY_PREFIX.matcher(keyPrefix).matches()) {
			throw new InvalidSettingException("bloom.redis.key-prefix", "is not a valid prefix",
					"Use 1 to 100 letters, digits and any of _ . : / -");
		}
		checkRange("timeout", timeout);
		checkRange("poll-interval", pollInterval);
		checkRange("lease", lease);
		checkRange("settle-time", settleTime);
		if (lease.compareTo(pollInterval.multipliedBy(3)) < 0) {
			throw new InvalidSettingException("bloom.redis.lease",
					"is " + lease + ", less than three times the poll-interval that renews it",
					"Raise it, or lower bloom.redis.poll-interval.");
		}
		return new RedisSettings(keyPrefix, timeout, pollInterval, lease, settleTime, verifyReplicationId,
				createEmptyUntil);
	}

	private static void checkRange(String setting, Duration value) {
		if (value.compareTo(Duration.ofMillis(1)) < 0 || value.compareTo(Duration.ofHours(1)) > 0) {
			throw new InvalidSettingException("bloom.redis." + setting, "is " + value, "Give a time from 1ms to 1h.");
		}
	}

}
