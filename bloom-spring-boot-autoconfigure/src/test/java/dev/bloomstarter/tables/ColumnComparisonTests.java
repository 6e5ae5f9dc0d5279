package dev.bloomstarter.tables;

import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.UUID;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.annotation.BloomOnce;
import dev.bloomstarter.autoconfigure.BloomAnnotationAutoConfiguration;
import dev.bloomstarter.databases.Engine;
import dev.bloomstarter.databases.UsersTable;
import dev.bloomstarter.internal.engine.Backend;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

import static dev.bloomstarter.scenario.FilterContexts.KEYS;
import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static dev.bloomstarter.scenario.FilterContexts.filter;
import static dev.bloomstarter.scenario.FilterContexts.keys;
import static dev.bloomstarter.scenario.FilterContexts.ready;
import static dev.bloomstarter.scenario.FilterContexts.status;
import static dev.bloomstarter.scenario.FilterContexts.until;
import static dev.bloomstarter.scenario.FilterContexts.with;
import static dev.bloomstarter.scenario.Observations.assertAbsent;
import static dev.bloomstarter.scenario.Observations.warnings;
import static org.assertj.core.api.Assertions.assertThat;

/** A filter finds whatever its column's own comparison finds. */
class ColumnComparisonTests extends TableScenario {

	private static final UUID ID = UUID.fromString("0f8fad5b-d9cb-469f-a165-70867728950e");

	private static UsersTable withColumn(Engine engine, String type, String value) {
		return new UsersTable(
				engine.newDatabase()
					.execute("create table users (email " + type + ")", "insert into users values (" + value + ")"),
				engine);
	}

	@ParameterizedTest
	@MethodSource(Engine.ALL)
	void aDefaultColumnNeedsNoSetting(Engine engine) {
		UsersTable users = withColumn(engine, "varchar(20)", "'Müller'");
		exact(users).run((context) -> {
			BloomFilter filter = ready(context);
			filter.add("Added");
			for (String key : List.of("Müller", "MÜLLER", "muller", "Müller ", "Mueller")) {
				assertThat(filter.mightContain(key)).as(key)
					.isEqualTo(users.database()
						.jdbc()
						.queryForObject("select count(*) > 0 from users where email = ?", Boolean.class, key));
			}
			assertHolds(filter, List.of("Added"));
			assertThat(warnings(context)).isEmpty();
		});
	}

	@ParameterizedTest
	@ValueSource(strings = { "none", "file" })
	void aStricterSnapshotOpensIsRebuiltAndThenKeepsItsFolds(String journal) {
		UsersTable users = withColumn(Engine.MARIADB, "varchar(20) collate utf8mb4_nopad_bin", "'Müller'");
		ApplicationContextRunner runner = connected(savedOn(Backend.MEMORY, users.settings("trust-adds=true",
				"source.on-restore=never", "snapshot.on-invalid=fail", "journal.store=" + journal)), users.database());
		runner.run((context) -> {
			loadAndSave(context);
			assertAbsent(filter(context), List.of("muller"));
		});
		users.database().execute("alter table users modify email varchar(20) collate utf8mb4_general_ci");
		runner.run((context) -> {
			assertSafeThenUseful(context, List.of("muller"));
			loadAndSave(context);
			filter(context).add("Added");
			with(runner, afterACrashNow()).run((crashed) -> assertHolds(filter(crashed),
					journal.equals("file") ? List.of("MULLER", "ADDED") : List.of("MULLER")));
		});
	}

	@Test
	void anAddFromBeforeTheColumnWasAskedIsWaitedFor() {
		UsersTable users = withColumn(Engine.MARIADB, "varchar(20)", "'old'");
		connected(on(Backend.MEMORY, users.settings("trust-adds=true", "rebuild.grace=2s")), users.database())
			.withBean(EarlyWriter.class)
			.run((context) -> {
				until(() -> String.valueOf(status(context).reason()).contains("as its column does"));
				users.insert("Early");
				assertHolds(ready(context), List.of("EARLY", "OLD"));
			});
	}

	@Test
	void aChangeOfTheCollationIsNoticedEitherWay() {
		UsersTable users = withColumn(Engine.MARIADB, "varchar(20) collate utf8mb4_nopad_bin", "'Müller'");
		exact(users, "source.follow=100ms").run((context) -> {
			assertAbsent(ready(context), List.of("MULLER"));
			users.database().execute("alter table users modify email varchar(20) collate utf8mb4_german2_ci");
			assertUnavailable(context, "which no filter can");
			users.database().execute("alter table users modify email varchar(20) collate utf8mb4_general_ci");
			assertSafeThenUseful(context, List.of("MULLER"));
		});
	}

	@Test
	void settingsAndBloomOnceKeepKeysApart() {
		UsersTable users = withColumn(Engine.MARIADB, "varchar(20)", "'Müller'");
		exact(users, "ignore-case=false").run((context) -> {
			assertHolds(ready(context), List.of("Muller"));
			assertAbsent(filter(context), List.of("müller"));
			assertThat(warnings(context)).contains("set ignore-case to true");
		});
		exact(users).withConfiguration(AutoConfigurations.of(BloomAnnotationAutoConfiguration.class))
			.withBean(Events.class)
			.run((context) -> {
				assertAbsent(ready(context), List.of("müller", "Muller"));
				assertThat(warnings(context)).contains("@BloomOnce");
			});
	}

	@ParameterizedTest
	@ValueSource(strings = { "backend=redis", "backend=memory,journal.store=redis" })
	void aSharedFilterThatIsStricterIsUnready(String settings) {
		UsersTable users = withColumn(Engine.MARIADB, "varchar(20)", "'Müller'");
		ApplicationContextRunner runner = with(
				connected(on(Backend.REDIS, users.settings("ignore-case=true")), users.database()),
				settings.split(",", -1))
			.withPropertyValues("bloom.redis.settle-time=200ms");
		runner.run((first) -> {
			assertUnavailable(first, "Set ignore-accents, ignore-trailing-spaces to true");
			runner.run((second) -> assertThat(filter(second).mightContain("muller")).isTrue());
		});
	}

	@ParameterizedTest
	@CsvSource({ "utf8mb4_german2_ci, true", "utf8mb4_danish_ci, true", "utf8mb4_roman_ci, true",
			"utf8mb4_swedish_ci, true", "utf8mb4_general_ci, false", "utf8mb4_unicode_ci, false",
			"utf8mb4_uca1400_ai_ci, false", "latin1_swedish_ci, false", "utf8mb4_bin, false" })
	void aCollationThatJoinsMoreThanAFilterCanKeepsItUnready(String collation, boolean joinsMore) {
		exact(withColumn(Engine.MARIADB, "varchar(20) collate " + collation, "'Müller'")).run((context) -> {
			if (joinsMore) {
				assertUnavailable(context, "which no filter can", "normalised key");
				assertThat(filter(context).mightContainEach(List.of("Mueller"))).containsExactly(true);
			}
			else {
				assertHolds(ready(context), List.of("Müller "));
			}
		});
	}

	@ParameterizedTest
	@MethodSource(Engine.ALL)
	void aKeyIsFoundInTheFormThatTheColumnConverts(Engine engine) {
		String hex = ID.toString().replace("-", "");
		boolean postgres = engine == Engine.POSTGRESQL;
		assertFinds(withColumn(engine, "bigint", "7"), List.of("007", " 7", "+7", "7.0", 7),
				List.of("008", "0.7", "-7", 8));
		assertFinds(
				withColumn(engine, postgres ? "bytea" : "binary(16)", postgres ? "'\\x" + hex + "'" : "x'" + hex + "'"),
				List.of(ID, ID.toString(), HexFormat.of().parseHex(hex)), List.of(new UUID(1, 2), "text"));
		if (engine != Engine.MYSQL) {
			assertFinds(withColumn(engine, "uuid", "'" + ID + "'"),
					List.of(ID, ID.toString().toUpperCase(Locale.ROOT), hex),
					List.of(new UUID(1, 2).toString(), "text"));
		}
	}

	private void assertFinds(UsersTable users, List<Object> present, List<Object> absent) {
		for (String mode : List.of("max-staleness=0", "trust-adds=true")) {
			connected(on(Backend.MEMORY, "source.sql=select email from users", mode), users.database())
				.run((context) -> {
					BloomFilter filter = ready(context);
					assertThat(present).allMatch(filter::mightContain)
						.filteredOn(String.class::isInstance)
						.allMatch((key) -> filter.mightContain((String) key));
					assertAbsent(filter, absent);
					assertThat(filter.mightContainEach(present)).containsOnly(true);
					assertThat(filter.mightContainEach(absent)).containsOnly(false);
				});
		}
	}

	static class EarlyWriter {

		EarlyWriter(BloomFilter keys) {
			keys.add("Early");
		}

	}

	static class Events {

		@BloomOnce(filter = KEYS)
		public void handle(String id) {
		}

	}

}
