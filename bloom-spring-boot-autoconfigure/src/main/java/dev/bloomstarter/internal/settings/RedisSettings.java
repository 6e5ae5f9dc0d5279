package dev.bloomstarter.internal.settings;

import java.time.Duration;
import java.time.Instant;

import org.jspecify.annotations.Nullable;

/**
 * The settings that all shared filters have in common, resolved.
 *
 * @param timeout how long Redis may be silent while a call waits for it
 * @param lease how long an instance may be silent before another takes its build over
 * @param settleTime how long a journal waits for its instances after a loss
 * @param createEmptyUntil until when a starting instance creates a missing filter that
 * has no source
 */
public record RedisSettings(String keyPrefix, Duration timeout, Duration pollInterval, Duration lease,
		Duration settleTime, boolean verifyReplicationId, @Nullable Instant createEmptyUntil) {

}
