package dev.bloomstarter.sources;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.databases.Engine;
import dev.bloomstarter.internal.engine.Backend;
import dev.bloomstarter.scenario.BackendScenario;
import dev.bloomstarter.scenario.FilterContexts;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;

import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static dev.bloomstarter.scenario.FilterContexts.filter;
import static dev.bloomstarter.scenario.FilterContexts.ready;
import static dev.bloomstarter.scenario.FilterContexts.rebuild;
import static dev.bloomstarter.scenario.FilterContexts.status;
import static dev.bloomstarter.scenario.FilterContexts.with;
import static dev.bloomstarter.scenario.Observations.assertAbsent;
import static dev.bloomstarter.scenario.Observations.eventually;
import static dev.bloomstarter.scenario.Observations.throughout;
import static dev.bloomstarter.scenario.Observations.warnings;
import static org.assertj.core.api.Assertions.assertThat;

/** A filter that was loaded from one source, and starts with another. */
class ChangedSourceTests extends BackendScenario {

	private static final String NAMES = "source.sql=select name from users";

	private static final String EMAILS = "source.sql=select email from users";

	private Path file;

	@BeforeEach
	void writeFile() throws IOException {
		file = Files.writeString(directory.resolve("keys.txt"), " Zoë \n");
	}

	@ParameterizedTest
	@EnumSource
	void aChangedSourceIsReadAndReplacesTheOldKeys(Change change) throws IOException {
		ApplicationContextRunner before = application(Backend.MEMORY, change);
		before.run((context) -> assertHolds(ready(context), List.of("Zoë")));
		ApplicationContextRunner after = changed(before, change);
		after.run((context) -> assertHasOnly(ready(context), change.newKey));
		after.run((context) -> {
			assertReadyWithoutAScan(context);
			assertHasOnly(filter(context), change.newKey);
		});
	}

	@ParameterizedTest
	@EnumSource
	void onRedisAChangedSourceIsAWarningUntilARebuild(Change change) throws IOException {
		ApplicationContextRunner before = application(Backend.REDIS, change);
		before.run((context) -> assertHolds(ready(context), List.of("Zoë")));
		changed(before, change).run((context) -> {
			eventually(() -> assertThat(status(context).warnings())
				.anySatisfy((warning) -> assertThat(warning).contains("another source", "rebuild")));
			throughout(Duration.ofMillis(200), () -> assertReadyWithoutAScan(context));
			assertHolds(filter(context), List.of("Zoë"));
			rebuild(context);
			assertHasOnly(filter(context), change.newKey);
			eventually(() -> assertThat(warnings(context)).doesNotContain("another source"));
		});
	}

	@ParameterizedTest
	@ValueSource(booleans = { false, true })
	void aCatchUpDoesNotStandInForReadingAChangedQuery(boolean crash) {
		ApplicationContextRunner runner = with(application(Backend.MEMORY, Change.QUERY), "source.on-restore=always");
		String recent = "source.catch-up-sql=select %s from users where changed_at >= :since";
		AtomicReference<String> crashed = new AtomicReference<>();
		with(runner, recent.formatted("name")).run((context) -> {
			loadAndSave(context);
			crashed.set(afterACrashNow());
		});
		with(crash ? with(runner, crashed.get()) : runner, EMAILS, recent.formatted("email"))
			.run((context) -> assertHasOnly(ready(context), Change.QUERY.newKey));
	}

	@ParameterizedTest
	@CsvSource({ "MEMORY, QUERY", "MEMORY, CONTENT", "REDIS, QUERY", "REDIS, CONTENT" })
	void anUnchangedSourceIsNotReadAgain(Backend backend, Change notMade) {
		ApplicationContextRunner runner = application(backend, notMade);
		runner.run(FilterContexts::ready);
		runner.run((context) -> {
			throughout(Duration.ofMillis(200), () -> {
				assertReadyWithoutAScan(context);
				assertThat(status(context).warnings()).isEmpty();
			});
			assertHolds(filter(context), List.of("Zoë"));
		});
	}

	private ApplicationContextRunner application(Backend backend, Change change) {
		if (change != Change.QUERY) {
			return savedOn(backend, "source.location=" + file);
		}
		return connected(savedOn(backend, NAMES, "trust-adds=true", "source.on-restore=if-unclean"),
				Engine.POSTGRESQL.newDatabase()
					.execute("create table users (name text, email text, changed_at timestamptz)",
							"insert into users values ('Zoë', 'zoe@example.com', now() - interval '2 days')"));
	}

	private ApplicationContextRunner changed(ApplicationContextRunner runner, Change change) throws IOException {
		return switch (change) {
			case QUERY -> with(runner, EMAILS);
			case CHARSET -> with(runner, "source.charset=ISO-8859-1");
			case TRIM -> with(runner, "source.trim=false");
			case LOCATION ->
				with(runner, "source.location=" + Files.writeString(directory.resolve("other.txt"), change.newKey));
			case CONTENT -> {
				Files.writeString(file, change.newKey);
				yield runner;
			}
			case CONTENT_OF_THE_SAME_SIZE_AND_TIME -> {
				FileTime time = Files.getLastModifiedTime(file);
				long size = Files.size(file);
				Files.setLastModifiedTime(Files.writeString(file, " " + change.newKey + " \n"), time);
				assertThat(file).hasSize(size);
				yield runner;
			}
		};
	}

	private static void assertHasOnly(BloomFilter filter, String newKey) {
		assertHolds(filter, List.of(newKey));
		assertAbsent(filter, List.of("Zoë"));
	}

	private static void assertReadyWithoutAScan(ApplicationContext context) {
		assertThat(status(context).state()).isEqualTo(BloomFilterState.READY);
		assertThat(status(context).source().running()).isFalse();
		assertThat(status(context).source().keys()).isZero();
	}

	enum Change {

		QUERY("zoe@example.com"), CHARSET("ZoÃ«"), TRIM(" Zoë "), LOCATION("Grace"), CONTENT("Margaret"),
		CONTENT_OF_THE_SAME_SIZE_AND_TIME("Joan");

		final String newKey;

		Change(String newKey) {
			this.newKey = newKey;
		}

	}

}
