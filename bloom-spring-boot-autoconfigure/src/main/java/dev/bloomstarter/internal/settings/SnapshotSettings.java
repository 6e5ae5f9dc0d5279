package dev.bloomstarter.internal.settings;

import java.time.Duration;

import org.jspecify.annotations.Nullable;

import dev.bloomstarter.store.SnapshotSlot;

/**
 * One filter's snapshot settings, resolved.
 *
 * @param location for people to read, without credentials
 * @param enabled if not, the snapshot is used for nothing but a prebuilt filter's sizing
 */
public record SnapshotSettings(SnapshotSlot slot, String location, boolean enabled, @Nullable Schedule schedule,
		boolean onShutdown, boolean readOnly, boolean required, OnInvalid onInvalid, Duration lockTimeout) {

	public boolean isWritten() {
		return enabled && !readOnly;
	}

	/** What to do about a snapshot that is refused. */
	public enum OnInvalid {

		/** Stop start-up. */
		FAIL,

		/** Move it aside and start with no keys. */
		EMPTY,

		/** Move it aside and fill the filter from its source. */
		REBUILD

	}

}
