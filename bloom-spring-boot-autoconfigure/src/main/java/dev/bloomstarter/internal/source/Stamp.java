package dev.bloomstarter.internal.source;

import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;

import org.jspecify.annotations.Nullable;

/**
 * The column that says when a row was last written. Hibernate, Spring Data and plain SQL
 * may each set it, by their own clock and zone, so it is compared with the earliest way
 * in which any of them spells a time.
 *
 * @param column the SQL that selects it
 * @param join the SQL that adds its table to the key's, or nothing
 * @param jdbcZone the zone into which Hibernate converts local times
 */
public record Stamp(String column, String join, Kind kind, @Nullable ZoneId jdbcZone) {

	private static final Duration AROUND_A_CHANGE = Duration.ofHours(2);

	/** Returns the condition for rows that nothing has stamped. */
	String isUnset() {
		return column + " is null" + ((kind == Kind.MILLISECONDS) ? " or " + column + " = 0" : "");
	}

	/**
	 * Returns a value that no row which was written since an instant lies before.
	 * @param zoned whether the column keeps a time zone
	 * @param clockZone the zone of the application's clock
	 */
	Object lowerBound(Instant since, boolean zoned, ZoneId clockZone, Instant now, Timestamp databaseNow) {
		// The column may keep whole seconds.
		Instant bound = beforeRepeatedHour(since, ZoneId.systemDefault()).truncatedTo(ChronoUnit.SECONDS);
		if (kind == Kind.MILLISECONDS) {
			return bound.toEpochMilli();
		}
		if (kind == Kind.INSTANT && zoned) {
			return bound.atOffset(ZoneOffset.UTC);
		}
		Instant local = Collections
			.min(List.of((Instant) SqlCursors.earliestReading(bound, now, databaseNow).value(), in(clockZone, bound)));
		return Timestamp.from(((jdbcZone != null && kind == Kind.LOCAL) ? in(jdbcZone, local) : local)
			.truncatedTo(ChronoUnit.SECONDS));
	}

	// Spring Data takes the local time and converts that, so it dates the hour that comes
	// twice in autumn as the first.
	private static Instant beforeRepeatedHour(Instant time, ZoneId zone) {
		int putBack = offset(zone, time.minus(AROUND_A_CHANGE)) - offset(zone, time.plus(AROUND_A_CHANGE));
		return time.minusSeconds(Math.max(0, putBack));
	}

	/** Moves a time back to where a zone that is west of the JVM's would spell it. */
	private static Instant in(ZoneId zone, Instant time) {
		return beforeRepeatedHour(time, zone)
			.plusSeconds(Math.min(0, offset(zone, time) - offset(ZoneId.systemDefault(), time)));
	}

	private static int offset(ZoneId zone, Instant time) {
		return zone.getRules().getOffset(time).getTotalSeconds();
	}

	/** What the application writes. */
	public enum Kind {

		/** A time with a zone, or in UTC. */
		INSTANT,

		/** A time without a zone. */
		LOCAL,

		/** Milliseconds since 1970. */
		MILLISECONDS

	}

}
