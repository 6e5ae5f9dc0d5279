package dev.bloomstarter.internal.runtime;

import java.io.IOException;
import java.time.Duration;

import org.apache.commons.logging.LogFactory;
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

	/** Gives up the claim on the slot; a failure is only logged. */
	public void release(String label) {
		try {
			slot.close();
		}
		catch (IOException ex) {
			LogFactory.getLog(SnapshotSettings.class)
				.warn(label + " could not release " + location + ": " + Secrets.describe(ex));
		}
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
