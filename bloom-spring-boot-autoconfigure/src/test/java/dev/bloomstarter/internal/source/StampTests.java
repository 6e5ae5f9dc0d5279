package dev.bloomstarter.internal.source;

import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.TimeZone;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

import static org.assertj.core.api.Assertions.assertThat;

class StampTests {

	private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

	private final TimeZone zone = TimeZone.getDefault();

	@BeforeEach
	void moveToBerlin() {
		TimeZone.setDefault(TimeZone.getTimeZone(BERLIN));
	}

	@AfterEach
	void moveBack() {
		TimeZone.setDefault(zone);
	}

	@Test
	void aColumnWithAZoneIsReadFromTheInstantItself() {
		Instant since = Instant.parse("2026-07-01T12:00:00Z");
		assertThat(((OffsetDateTime) bound(Stamp.Kind.INSTANT, since, BERLIN)).toInstant()).isEqualTo(since);
	}

	@Test
	void theHourThatSpringDataDatesTooEarlyIsCovered() {
		Instant change = Instant.parse("2026-10-25T01:00:00Z");
		for (int minutes = -180; minutes <= 180; minutes += 10) {
			Instant since = change.plus(Duration.ofMinutes(minutes));
			for (int later = 0; later <= 240; later += 10) {
				LocalDateTime written = LocalDateTime.ofInstant(since.plus(Duration.ofMinutes(later)), BERLIN);
				assertThat((Long) bound(Stamp.Kind.MILLISECONDS, since, BERLIN))
					.isLessThanOrEqualTo(written.atZone(BERLIN).toInstant().toEpochMilli());
			}
		}
	}

	@Test
	void aLocalTimeMayBeTheApplicationClocks() {
		Timestamp bound = (Timestamp) bound(Stamp.Kind.LOCAL, Instant.parse("2026-07-01T12:00:00Z"),
				ZoneId.of("America/New_York"));
		assertThat(bound.toLocalDateTime()).isEqualTo("2026-07-01T08:00");
	}

	private static Object bound(Stamp.Kind kind, Instant since, ZoneId clockZone) {
		return new Stamp("changed", "", kind, null).lowerBound(since, true, clockZone, since, Timestamp.from(since));
	}

}
