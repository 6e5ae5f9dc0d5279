package dev.bloomstarter.sources;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.databases.Database;
import dev.bloomstarter.databases.Engine;
import dev.bloomstarter.internal.engine.Backend;
import dev.bloomstarter.memory.BloomFilters;
import dev.bloomstarter.scenario.BackendScenario;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;

import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static dev.bloomstarter.scenario.FilterContexts.empty;
import static dev.bloomstarter.scenario.FilterContexts.failure;
import static dev.bloomstarter.scenario.FilterContexts.filter;
import static dev.bloomstarter.scenario.FilterContexts.ready;
import static dev.bloomstarter.scenario.FilterContexts.rebuild;
import static dev.bloomstarter.scenario.FilterContexts.sourced;
import static dev.bloomstarter.scenario.FilterContexts.status;
import static dev.bloomstarter.scenario.FilterContexts.until;
import static dev.bloomstarter.scenario.FilterContexts.with;
import static dev.bloomstarter.scenario.Observations.assertAbsent;
import static dev.bloomstarter.scenario.Observations.assertUp;
import static dev.bloomstarter.scenario.Observations.loggedWarnings;
import static dev.bloomstarter.scenario.Observations.warnings;
import static org.assertj.core.api.Assertions.assertThat;

/** Columns that compare text loosely: the settings for them, and their probe. */
class LooseColumnTests extends BackendScenario {

	private static final String SQL = "source.sql=select name from people";

	private static Database people() {
		return Engine.MARIADB.newDatabase()
			.execute("create table people (name varchar(40))",
					"insert into people values ('Müller'), ('Straße'), ('12 '), ('a🍣')");
	}

	@ParameterizedTest
	@EnumSource
	void withAllSettingsTheFilterFindsWhatMariaDbFinds(Backend backend) {
		Database database = people();
		List<String> variants = List.of("muller", "Müller ", "MÜLLER", "strase", "12", "a🍺");
		assertThat(variants).allSatisfy((key) -> assertThat(
				database.jdbc().queryForObject("select count(*) from people where name = ?", Long.class, key))
			.isOne());
		connected(on(backend, SQL, "ignore-case=true", "ignore-accents=true", "ignore-trailing-spaces=true"), database)
			.run((context) -> {
				assertHolds(ready(context), variants);
				assertHolds(filter(context), List.of(12));
				assertAbsent(filter(context), List.of("Mueller", " Müller", "a", 1));
				// A rebuild queues behind the probe.
				rebuild(context);
				assertThat(warnings(context)).isEmpty();
			});
	}

	@Test
	void aProbeThatFailedIsTriedAgainWithTheLoad() {
		Database database = people().execute("rename table people to later");
		connected(on(Backend.MEMORY, SQL, "ignore-case=true"), database).run((context) -> {
			until(() -> status(context).source().lastError() != null);
			database.execute("rename table later to people");
			assertHolds(ready(context), List.of("muller "));
		});
	}

	@Test
	void aQueryThatCannotBeProbedIsNoError(CapturedOutput output) {
		Database database = people().execute("create procedure names() select name from people");
		connected(on(Backend.MEMORY, "source.sql=call names()"), database).run((context) -> {
			ready(context);
			rebuild(context);
			assertHolds(filter(context), List.of("Müller"));
			assertThat(warnings(context)).isEmpty();
			assertUp(context);
		});
		assertThat(loggedWarnings(output)).doesNotContain("Bloom filter");
	}

	@ParameterizedTest
	@ValueSource(strings = { "ignore-accents", "ignore-trailing-spaces" })
	void aChangedSettingIsNamedEitherWay(String setting) {
		for (Backend backend : Backend.values()) {
			for (boolean stored : List.of(false, true)) {
				ApplicationContextRunner runner = sourced(on(backend, "snapshot.on-invalid=fail",
						"snapshot.location=" + directory.resolve(backend + "-" + stored)), table)
					.withPropertyValues("bloom.redis.key-prefix=" + stored);
				with(runner, setting + "=" + stored).run(BackendScenario::loadAndSave);
				assertThat(failure(with(runner, setting + "=" + !stored), Exception.class)).hasStackTraceContaining(
						(backend == Backend.REDIS) ? setting + " is " + !stored + " here and " + stored + " in Redis"
								: setting + " is " + stored + " in the snapshot and " + !stored);
			}
		}
	}

	@Test
	void aPrebuiltSnapshotBringsItsOwnSettings() throws IOException {
		BloomFilter prebuilt = BloomFilters.builder()
			.expectedInsertions(10)
			.falsePositiveProbability(1e-9)
			.ignoreAccents(true)
			.ignoreTrailingSpaces(true)
			.build();
		prebuilt.add("Müller");
		Path file = directory.resolve("prebuilt.bloom");
		try (OutputStream out = Files.newOutputStream(file)) {
			prebuilt.save(out);
		}
		with(empty(), "snapshot.location=" + file, "snapshot.read-only=true").run((context) -> {
			assertHolds(filter(context), List.of("Muller "));
			assertAbsent(filter(context), List.of("muller"));
		});
	}

}
