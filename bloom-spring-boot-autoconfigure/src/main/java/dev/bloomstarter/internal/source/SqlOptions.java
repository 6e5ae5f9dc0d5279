package dev.bloomstarter.internal.source;

import java.time.Duration;
import java.time.ZoneId;

import org.jspecify.annotations.Nullable;

/**
 * The settings that all table sources have.
 *
 * @param catchUp gives the keys since the parameter {@code :since}
 * @param cursor gives the next {@code :since}, in place of the clock
 * @param dataSource the name of the bean that it reads, if that is given
 * @param pace {@code null} unless it is followed
 */
public record SqlOptions(@Nullable String catchUp, @Nullable String cursor, @Nullable String dataSource,
		Duration overlap, @Nullable Pace pace) {

	// A wrong query for recent keys has left keys out, so it counts too. So does the zone
	// in which a cursor by the clock was read.
	String fingerprint(String kind, String keys) {
		return KeySource.fingerprintOf(kind, keys, catchUp, cursor, dataSource,
				(pace != null && catchUp != null && cursor == null) ? ZoneId.systemDefault().normalized() : null);
	}

}
