package dev.bloomstarter.sources;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.UUID;
import java.util.stream.LongStream;

import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.internal.source.Database;
import dev.bloomstarter.internal.source.JdbcSource;
import dev.bloomstarter.internal.source.SqlOptions;
import dev.bloomstarter.scenario.FilterContexts;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceInitializationAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static dev.bloomstarter.scenario.FilterContexts.filter;
import static dev.bloomstarter.scenario.FilterContexts.inMemory;
import static dev.bloomstarter.scenario.FilterContexts.ready;
import static dev.bloomstarter.scenario.FilterContexts.status;
import static dev.bloomstarter.scenario.FilterContexts.until;
import static dev.bloomstarter.scenario.FilterContexts.with;
import static org.assertj.core.api.Assertions.assertThat;

class SqlSourceTests {

	private static final UUID ID = UUID.fromString("123e4567-e89b-12d3-a456-426614174000");

	@TempDir
	Path directory;

	@Test
	void columnTypesGiveTheKeysThatJavaCallersUse() throws IOException {
		Map<String, Object> columns = new LinkedHashMap<>();
		for (String type : List.of("tinyint", "smallint", "integer", "bigint", "numeric(30, 2)", "varchar")) {
			columns.put("cast(-1 as " + type + ")", -1L);
		}
		columns.put("cast(18446744073709551615 as numeric(20))", new BigInteger("18446744073709551615"));
		columns.put("cast('Zoë' as char(10))", "Zoë");
		columns.put("cast('Zoë' as clob)", "Zoë");
		columns.put("cast('" + ID + "' as uuid)", ID);
		columns.put("X'0102'", new byte[] { 1, 2 });
		columns.put("''", "");
		ApplicationContextRunner database = database("create table unused (id int)");
		columns.forEach((column, key) -> with(database, "source.sql=select " + column + " union all select null")
			.run((context) -> {
				assertHolds(ready(context), List.of(key));
				assertThat(status(context).source().keys()).as(column).isEqualTo(1);
			}));
	}

	@ParameterizedTest
	@CsvSource(delimiter = '|', value = { "select 1, 2 | 2 columns", "select cast(1.5 as double) | java.lang.Double",
			"select id from missing | MISSING", "select cast(email as uuid) from users | SQL state 22" })
	void aBadQueryLeavesTheFilterUnready(String sql, String message) throws IOException {
		with(database("create table users as select 'ada@example.com' as email"), "source.sql=" + sql)
			.run((context) -> {
				until(() -> status(context).state() == BloomFilterState.UNAVAILABLE);
				assertThat(status(context).reason()).contains(message).doesNotContain("ada@");
			});
	}

	@ParameterizedTest
	@ValueSource(booleans = { false, true })
	void runsAfterTheSchemaIsInitialised(boolean lazy) throws IOException {
		with(database("create table users as select x as id from system_range(1, 5000)"),
				"source.sql=select id from users")
			.withInitializer((context) -> {
				if (lazy) {
					context.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor());
				}
			})
			.run((context) -> {
				until(() -> status(context).state() != BloomFilterState.LOADING);
				assertThat(status(context).state()).isEqualTo(BloomFilterState.READY);
				assertHolds(filter(context), LongStream.rangeClosed(1, 5000).boxed().toList());
			});
	}

	@ParameterizedTest
	@ValueSource(strings = { "timestamp", "timestamp with time zone" })
	void catchesUpWithTheRecentRowsAlone(String timeType) throws IOException {
		String[] settings = { "source.sql=select id from users",
				"source.catch-up-sql=select id from users where at >= :since", "source.on-restore=always",
				"snapshot.location=" + directory.resolve("keys.bloom") };
		String schema = "create table users (id varchar, at " + timeType + ");"
				+ "insert into users values ('old', current_timestamp - interval '1' hour);";
		with(database(schema), settings).run(FilterContexts::ready);
		with(database(schema + "insert into users values ('recent', current_timestamp - interval '1' minute)"),
				settings)
			.run((context) -> {
				assertHolds(ready(context), List.of("old", "recent"));
				assertThat(status(context).source().keys()).isEqualTo(1);
			});
	}

	@ParameterizedTest
	@ValueSource(strings = { "Asia/Tokyo", "America/Lima" })
	void aColumnWithoutAZoneMayHoldUtc(String zone) throws Exception {
		TimeZone before = TimeZone.getDefault();
		TimeZone.setDefault(TimeZone.getTimeZone(ZoneId.of(zone)));
		try {
			List<Object> keys = new ArrayList<>();
			String query = "select 'recent' where timestamp '2026-01-10 12:01:00' >= cast(:since as timestamp)";
			JdbcSource source = JdbcSource.ofQuery(
					() -> new Database(new DriverManagerDataSource("jdbc:h2:mem:;TIME ZONE=" + zone)), "select 1",
					new SqlOptions(query, null, null, Duration.ZERO, null));
			source.readSince(Instant.parse("2026-01-10T12:00:00Z"), keys::add);
			assertThat(keys).containsExactly("recent");
		}
		finally {
			TimeZone.setDefault(before);
		}
	}

	private ApplicationContextRunner database(String schema) throws IOException {
		return inMemory()
			.withConfiguration(AutoConfigurations.of(DataSourceAutoConfiguration.class,
					DataSourceInitializationAutoConfiguration.class))
			.withPropertyValues("spring.sql.init.schema-locations="
					+ Files.writeString(directory.resolve("schema.sql"), schema).toUri());
	}

}
