package dev.bloomstarter.internal.settings;

import java.time.Duration;

import org.jspecify.annotations.Nullable;

import dev.bloomstarter.internal.source.KeySource;

/**
 * One filter's source settings, resolved.
 *
 * @param overlap how far before a snapshot's time a catch-up begins
 * @param grace how long an add or a remove and its commit may be apart
 */
public record SourceSettings(KeySource keys, OnRestore onRestore, Duration overlap, @Nullable Schedule rebuildSchedule,
		Duration grace) {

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
