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
 */
public record SourceSettings(KeySource keys, @Nullable OnRestore onRestore, Duration timeout, Duration overlap,
		@Nullable Schedule rebuildSchedule, Duration grace) {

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
