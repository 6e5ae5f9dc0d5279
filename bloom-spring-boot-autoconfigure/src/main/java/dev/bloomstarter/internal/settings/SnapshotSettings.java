package dev.bloomstarter.internal.settings;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

import dev.bloomstarter.store.SnapshotSlot;
import org.jspecify.annotations.Nullable;

/**
 * One filter's snapshot settings, resolved.
 *
 * @param location for people to read, without credentials
 * @param enabled if not, the snapshot is used for nothing but a prebuilt filter's sizing
 * @param refresh how often a read-only filter checks for a newer snapshot, if at all
 */
public record SnapshotSettings(SnapshotSlot slot, String location, boolean enabled, @Nullable Schedule schedule,
		boolean onShutdown, boolean readOnly, boolean required, OnInvalid onInvalid, Duration lockTimeout,
		@Nullable Duration refresh) {

	/**
	 * Returns a text that changes with the snapshot, or nothing if only a read can tell.
	 */
	public Optional<String> version() throws IOException {
		return slot.version();
	}

	public boolean isWritten() {
		return enabled && !readOnly;
	}

	/** Returns the snapshot's path, if it is a file. */
	public Optional<Path> file() {
		return slot.canonicalLocation().map(File::new).filter(File::isAbsolute).map(File::toPath);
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
