package dev.bloomstarter.internal.runtime;

import java.time.Duration;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;

import dev.bloomstarter.BloomFilterSource;

/**
 * One filter's source settings, resolved.
 *
 * @param source asked only once the application's beans exist
 * @param overlap how far before a snapshot's time a catch-up begins
 * @param grace how long an add or a remove and its commit may be apart
 */
public record SourceSettings(Supplier<BloomFilterSource> source, OnRestore onRestore, Duration overlap,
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
