package dev.bloomstarter.internal.settings;

import java.time.Duration;

import org.jspecify.annotations.Nullable;

/**
 * One filter's journal settings, resolved.
 *
 * @param sync the most that a power cut may lose
 * @param maxBytes the length past which a snapshot is saved; {@code null} for the
 * filter's size
 */
public record JournalSettings(Duration sync, @Nullable Long maxBytes) {

	private static final long LEAST_DEFAULT_BYTES = 16 << 20;

	public long maxBytesFor(long filterBytes) {
		return (maxBytes != null) ? maxBytes : Math.max(LEAST_DEFAULT_BYTES, filterBytes);
	}

}
