package dev.bloomstarter.internal.settings;

import java.time.Duration;

import org.jspecify.annotations.Nullable;

/**
 * One filter's journal settings, resolved.
 *
 * @param sync the most that a power cut may lose
 * @param maxBytes the length past which a snapshot is saved; {@code null} for the
 * filter's size
 * @param maxStaleness how old a copy may be that says "absent", for a journal in Redis;
 * {@code null} for one in files
 * @param optional whether nobody has asked for it, so that writes go on when it fails
 */
public record JournalSettings(Duration sync, @Nullable Long maxBytes, @Nullable Duration maxStaleness,
		boolean optional) {

	private static final long LEAST_DEFAULT_BYTES = 16 << 20;

	private static final long LEAST_DEFAULT_BYTES_OF_MANY = 256 << 10;

	public JournalSettings(Duration sync, @Nullable Long maxBytes) {
		this(sync, maxBytes, null, false);
	}

	public long maxBytesFor(long filterBytes) {
		return (maxBytes != null) ? maxBytes : Math.max(LEAST_DEFAULT_BYTES, filterBytes);
	}

	/** As {@link #maxBytesFor}, for one of a template's many filters. */
	public long maxBytesForOneOfMany(long filterBytes) {
		return (maxBytes != null) ? maxBytes : Math.max(LEAST_DEFAULT_BYTES_OF_MANY, filterBytes);
	}

}
