package dev.bloomstarter.internal.settings;

import java.time.Duration;

/**
 * How a filter follows its source.
 *
 * @param interval the pause between two reads
 * @param maxStaleness how old a copy may be that says "absent"; zero to wait for a read
 * each time
 */
public record FollowSettings(Duration interval, Duration maxStaleness) {

	/** How many intervals a copy may be old, unless the settings say otherwise. */
	public static final int USUAL_INTERVALS = 5;

	/** Returns whether lookups have to wait for reads to keep the bound. */
	public boolean isOnDemand() {
		return maxStaleness.compareTo(interval) <= 0;
	}

}
