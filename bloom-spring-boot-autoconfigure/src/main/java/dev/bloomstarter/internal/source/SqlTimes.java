package dev.bloomstarter.internal.source;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/**
 * Turns an instant into {@code :since}. A column without a zone may hold UTC, the JVM's
 * local time or one of the database's, so it gets the earliest of those. Too early only
 * repeats keys; too late would lose them.
 */
final class SqlTimes {

	private static final Duration ANOTHER_ZONE = Duration.ofMinutes(15);

	private static final Duration SUMMER_TIME = Duration.ofHours(1);

	private SqlTimes() {
	}

	static Object parameter(SqlSession session, Instant since) {
		Instant now = Instant.now();
		List<Duration> clocks = session.dialect()
			.clockReadings(session.jdbc())
			.stream()
			.map((reading) -> Duration.between(now, reading.toInstant(ZoneOffset.UTC)))
			.toList();
		// The first reading is in UTC, where the parameter's instant is used.
		Instant byServer = clocks.get(0).isNegative() ? since.plus(clocks.get(0)) : since;
		return session.dialect().timeParameter(byServer, earliest(since, now, ZoneId.systemDefault(), clocks));
	}

	/**
	 * Returns the earliest spelling of a time.
	 * @param clocks how far each of the database's clocks is ahead of UTC now
	 */
	static LocalDateTime earliest(Instant since, Instant now, ZoneId jvm, List<Duration> clocks) {
		// An hour that is about to come twice may be read as the second.
		Stream<Duration> known = Stream.of(since, now, now.plus(SUMMER_TIME)).map((time) -> offset(jvm, time));
		// A zone whose rules are unknown may have begun its summer time since then.
		Stream<Duration> database = clocks.stream()
			.map((clock) -> (isNear(clock, Duration.ZERO) || isNear(clock, offset(jvm, now))) ? clock
					: clock.minus(SUMMER_TIME));
		Duration lowest = Stream.concat(known, database)
			.reduce(Duration.ZERO, BinaryOperator.minBy(Comparator.naturalOrder()));
		return LocalDateTime.ofInstant(since.plus(lowest), ZoneOffset.UTC);
	}

	private static Duration offset(ZoneId zone, Instant time) {
		return Duration.ofSeconds(zone.getRules().getOffset(time).getTotalSeconds());
	}

	private static boolean isNear(Duration one, Duration other) {
		return one.minus(other).abs().compareTo(ANOTHER_ZONE) < 0;
	}

}
