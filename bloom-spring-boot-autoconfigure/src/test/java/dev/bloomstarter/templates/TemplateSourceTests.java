package dev.bloomstarter.templates;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

import javax.sql.DataSource;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterSource;
import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.TemplateBloomFilterSource;
import dev.bloomstarter.databases.Database;
import dev.bloomstarter.databases.Engine;
import dev.bloomstarter.scenario.TableSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

import static dev.bloomstarter.scenario.FilterContexts.KEYS;
import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static dev.bloomstarter.scenario.FilterContexts.failure;
import static dev.bloomstarter.scenario.FilterContexts.inMemory;
import static dev.bloomstarter.scenario.FilterContexts.keys;
import static dev.bloomstarter.scenario.FilterContexts.registry;
import static dev.bloomstarter.scenario.FilterContexts.sourced;
import static dev.bloomstarter.scenario.FilterContexts.until;
import static dev.bloomstarter.scenario.FilterContexts.with;
import static dev.bloomstarter.scenario.TemplateContexts.files;
import static dev.bloomstarter.scenario.TemplateContexts.loaded;
import static dev.bloomstarter.scenario.TemplateContexts.made;
import static dev.bloomstarter.scenario.TemplateContexts.template;
import static org.assertj.core.api.Assertions.assertThat;

/** Each of a template's filters loads the keys of its own id. */
class TemplateSourceTests {

	private static final String QUOTED = "o'brien' or '1'='1";

	@TempDir
	Path directory;

	@ParameterizedTest
	@EnumSource(names = { "POSTGRESQL", "MARIADB" })
	void theIdIsAParameterOfEveryQuery(Engine engine) {
		Database database = engine.newDatabase()
			.execute("create table rows_of (tenant varchar(50), k varchar(50), serial_no bigint)");
		JdbcTemplate jdbc = database.jdbc();
		String insert = "insert into rows_of values (?, ?, ?)";
		jdbc.update(insert, "a", "of a", 1);
		jdbc.update(insert, QUOTED, "of the other", 2);
		ApplicationContextRunner runner = template(directory, "source.sql=select k from rows_of where tenant = :id",
				"source.catch-up-sql=select k from rows_of where tenant = :id and serial_no > :since",
				"source.cursor-sql=select coalesce(max(serial_no), 0) from rows_of where tenant = :id",
				"trust-adds=true", "source.overlap=0s")
			.withBean(DataSource.class, database::dataSource);
		List<String> all = List.of("of a", "of the other", "later of a", "later of the other");
		runner.run((context) -> {
			assertThat(all.stream().filter(loaded(context, "a")::mightContain)).containsExactly("of a");
			assertThat(all.stream().filter(loaded(context, QUOTED)::mightContain)).containsExactly("of the other");
			if (engine == Engine.MARIADB) {
				assertThat(loaded(context, QUOTED).mightContain("OF THE OTHER")).isTrue();
			}
		});
		// A number is used from its second read on.
		runner.run((context) -> loaded(context, "a"));
		jdbc.update(insert, "a", "later of a", 3);
		jdbc.update(insert, QUOTED, "later of the other", 4);
		runner.run((context) -> {
			assertThat(all.stream().filter(loaded(context, "a")::mightContain)).containsExactly("of a", "later of a");
			assertThat(registry(context).status("keys.a").source().keys()).as("keys read").isOne();
		});
	}

	@Test
	void aQueryThatIgnoresTheIdIsRefused() {
		ApplicationContextRunner runner = template().withBean(DataSource.class, DriverManagerDataSource::new);
		assertThat(failure(with(runner, "source.sql=select k::id from rows_of"), InvalidSettingException.class))
			.hasMessageContainingAll("bloom.filters.keys.source.sql", ":id", "TemplateBloomFilterSource");
		assertThat(failure(with(runner, "source.sql=select k from rows_of where tenant = :id",
				"source.catch-up-sql=select k from rows_of where at > :since"), InvalidSettingException.class))
			.hasMessageContainingAll("bloom.filters.keys.source.catch-up-sql", ":id");
	}

	@Test
	void aSnapshotThatACrashHasLeftBehindSaysNoAbsentBeforeItsSourceIsRead(@TempDir Path crashed) {
		TableSource table = new TableSource(List.of("saved"));
		sourced(template(directory), table).run((context) -> {
			loaded(context, "a");
			registry(context).save("keys.a");
			made(context, "a").add("unsaved");
			for (String file : List.of("keys.a.bloom", "keys.a.bloom.state")) {
				Files.copy(directory.resolve(file), crashed.resolve(file));
			}
		});
		TableSource later = new TableSource(List.of("saved", "unsaved")).hold();
		sourced(template(crashed), later).run((context) -> {
			assertThat(made(context, "a").isCertainlyAbsent("unsaved")).isFalse();
			later.release();
			assertHolds(loaded(context, "a"), List.of("saved", "unsaved"));
		});
	}

	@Test
	void aNumericColumnTakesTheIdWithACast() {
		Database database = Engine.POSTGRESQL.newDatabase()
			.execute("create table rows_of (tenant bigint, k text)", "insert into rows_of values (7, 'x'), (8, 'y')");
		template("source.sql=select k from rows_of where tenant = cast(:id as bigint)", "trust-adds=true")
			.withBean(DataSource.class, database::dataSource)
			.run((context) -> assertThat(loaded(context, "7").mightContainEach(List.of("x", "y"))).containsExactly(true,
					false));
	}

	@Test
	void eachIdHasItsOwnFile() throws IOException {
		Files.writeString(directory.resolve("keys.a.txt"), "of a\n");
		Files.writeString(directory.resolve("keys.b.txt"), "of b\n");
		template("source.location=" + directory.resolve("{name}.txt")).run((context) -> Stream.of("a", "b")
			.forEach((id) -> assertThat(Stream.of("of a", "of b").filter(loaded(context, id)::mightContain))
				.containsExactly("of " + id)));
	}

	@Test
	void aBeanIsAskedByIdAndEachFilterIsSuspendedAndRebuiltAlone() {
		Map<String, List<String>> rows = new ConcurrentHashMap<>(Map.of("a", List.of("old"), "b", List.of("other")));
		template(directory)
			.withBean("keysSource", TemplateBloomFilterSource.class, () -> (id, sink) -> rows.get(id).forEach(sink))
			.run((context) -> {
				assertHolds(loaded(context, "a"), List.of("old"));
				registry(context).suspend("keys.a");
				assertThat(loaded(context, "b").mightContainEach(List.of("other", "old"))).containsExactly(true, false);
				rows.put("a", List.of("new"));
				registry(context).resume("keys.a").get(30, TimeUnit.SECONDS);
				assertThat(made(context, "a").mightContainEach(List.of("new", "old"))).containsExactly(true, false);
			});
	}

	@Test
	void aTemplatesBeanMakesNoOtherFilterReady() {
		inMemory().withBean("keysSource", TemplateBloomFilterSource.class, () -> (id, sink) -> sink.accept(id))
			.run((context) -> {
				until(() -> registry(context).status(KEYS).state() == BloomFilterState.UNAVAILABLE);
				assertThat(registry(context).status(KEYS).reason()).contains("Set template to true");
			});
	}

	@Test
	void aFilterThatIsDeletedWhileItLoadsNeverBecomesReadyOrIsSaved() throws IOException {
		TableSource table = new TableSource(List.of("row")).hold();
		sourced(template(directory), table).run((context) -> {
			BloomFilter stale = made(context, "a");
			table.awaitScanPassed();
			registry(context).delete(KEYS, "a");
			table.release();
			assertHolds(loaded(context, "b"), List.of("row"));
			assertThat(stale.isCertainlyAbsent("stranger")).isFalse();
		});
		assertThat(files(directory)).contains("keys.b.bloom").noneMatch((file) -> file.startsWith("keys.a"));
	}

	@Test
	void sourcesThatHangTakeFewThreadsAndHoldUpNoSaveAndNoOtherFilter() {
		CompletableFuture<Void> release = new CompletableFuture<>();
		AtomicInteger hanging = new AtomicInteger();
		TemplateBloomFilterSource source = (id, sink) -> {
			if (id.startsWith("hung")) {
				hanging.incrementAndGet();
				release.join();
			}
		};
		template(directory, "snapshot.interval=20ms")
			.withBean("keysSource", TemplateBloomFilterSource.class, () -> source)
			.withPropertyValues("bloom.filters.fixed.expected-insertions=10")
			.withBean("fixedSource", BloomFilterSource.class, () -> new TableSource(List.of("row")))
			.run((context) -> {
				try {
					BloomFilter working = loaded(context, "working");
					keys("hung", 50).forEach((id) -> made(context, id));
					until(() -> hanging.get() >= 4);
					registry(context).rebuild("fixed").get(30, TimeUnit.SECONDS);
					working.add("key");
					until(() -> registry(context).status("keys.working").snapshot().unsavedChanges() == 0);
					assertThat(hanging).hasValue(4);
				}
				finally {
					release.complete(null);
				}
			});
	}

}
