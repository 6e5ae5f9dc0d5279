package dev.bloomstarter.internal.settings;

import java.time.Duration;

import dev.bloomstarter.internal.source.KeySource;
import org.jspecify.annotations.Nullable;

/**
 * One filter's source settings, resolved.
 *
 * @param onRestore {@code null} to catch up at every start where the source can
 * @param timeout how long the source may go without giving a key
 * @param overlap how far before a snapshot's time a catch-up begins
 * @param grace how long an add or a remove and its commit may be apart
 * @param follow {@code null} unless the filter keeps reading recent keys
 * @param isTable whether it is a table, a query or entities
 * @param verified whether the filter checks itself against it in the background
 */
public record SourceSettings(KeySource keys, @Nullable OnRestore onRestore, Duration timeout, Duration overlap,
		@Nullable Schedule rebuildSchedule, Duration grace, @Nullable FollowSettings follow, boolean isTable,
		boolean verified) {

	/**
	 * Returns whether the filter catches up from a cursor, and not from its snapshot's
	 * time.
	 */
	public boolean keepsCursor() {
		return follow != null || keys.hasOwnCursor();
	}

	/** When a restored filter catches up from its source. */
	public enum OnRestore {

		/** Unless the last run is known to have ended cleanly. */
		IF_UNCLEAN,

		/** At every start. */
		ALWAYS,

		/** Never. */
		NEVER

	}

}
