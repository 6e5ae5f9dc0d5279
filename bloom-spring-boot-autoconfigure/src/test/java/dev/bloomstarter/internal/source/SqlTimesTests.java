package dev.bloomstarter.internal.source;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import static org.assertj.core.api.Assertions.assertThat;

class SqlTimesTests {

	// Berlin's clocks go forward at 01:00 UTC on 29 March, and New York's back at 06:00
	// on 1 November.
	@ParameterizedTest
	@CsvSource({ "Europe/Berlin, 2026-03-29T00:57:00Z, PT0S, 2026-03-29T00:57",
			"Europe/Berlin, 2026-03-29T01:01:00Z, PT2H, 2026-03-29T01:01",
			"America/New_York, 2026-11-01T05:30:00Z, -PT4H, 2026-11-01T00:30",
			"America/New_York, 2026-11-01T05:57:00Z, -PT5H, 2026-11-01T00:57",
			"UTC, 2026-06-01T12:00:00Z, -PT4H, 2026-06-01T07:00",
			"UTC, 2026-06-01T12:00:00Z, -PT2M, 2026-06-01T11:58" })
	void noWriterSpellsATimeEarlier(ZoneId jvm, Instant since, Duration database, LocalDateTime expected) {
		assertThat(SqlTimes.earliest(since, since.plusSeconds(300), jvm, List.of(database))).isEqualTo(expected);
	}

}
