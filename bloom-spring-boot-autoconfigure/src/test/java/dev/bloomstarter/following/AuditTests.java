package dev.bloomstarter.following;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomGuardCounts;
import dev.bloomstarter.annotation.BloomGuard;
import dev.bloomstarter.autoconfigure.BloomAnnotationAutoConfiguration;
import dev.bloomstarter.internal.engine.Backend;
import dev.bloomstarter.memory.BloomFilters;
import dev.bloomstarter.scenario.BackendScenario;
import dev.bloomstarter.scenario.FilterContexts;
import dev.bloomstarter.scenario.RecentRows;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.context.ApplicationContext;

import static dev.bloomstarter.scenario.FilterContexts.KEYS;
import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static dev.bloomstarter.scenario.FilterContexts.ready;
import static dev.bloomstarter.scenario.FilterContexts.sourced;
import static dev.bloomstarter.scenario.Observations.assertDegraded;
import static dev.bloomstarter.scenario.Observations.assertUp;
import static dev.bloomstarter.scenario.Observations.meter;
import static org.assertj.core.api.Assertions.assertThat;

class AuditTests extends BackendScenario {

	private final RecentRows source = new RecentRows();

	@ParameterizedTest
	@EnumSource
	void aRowThatTheFilterLacksIsReturnedAddedAndReportedUntilAResume(Backend backend, CapturedOutput output) {
		guarded(backend, "audit.rate=1").run((context) -> {
			BloomFilter filter = ready(context);
			Users users = context.getBean(Users.class);
			assertThat(users.exists("missing")).isFalse();
			assertUp(context);
			source.insert("secret row");
			assertThat(users.exists("secret row")).isTrue();
			assertHolds(filter, List.of("secret row"));
			assertThat(users.exists("secret row")).isTrue();
			assertThat(meter(context, "bloom.filter.guard.false.negatives")).isEqualTo(1);
			assertThat(meter(context, "bloom.filter.guard.audited")).isEqualTo(2);
			assertThat(meter(context, "bloom.filter.guard.spared")).isZero();
			assertThat(meter(context, "bloom.filter.false.positive.measured")).isZero();
			assertDegraded(context, "false negative");
			assertThat(output).contains("false negative").doesNotContain("secret row");
			FilterContexts.rebuild(context);
			assertDegraded(context, "Users.exists");
			FilterContexts.registry(context).resume(KEYS).join();
			assertUp(context);
		});
	}

	@Test
	void aRowThatARefreshedSnapshotLacksIsReturnedAndReported() throws IOException {
		Path file = directory.resolve("prebuilt.bloom");
		try (OutputStream out = Files.newOutputStream(file)) {
			BloomFilters.builder().expectedInsertions(10_000).falsePositiveProbability(1e-9).build().save(out);
		}
		on(Backend.MEMORY, "audit.rate=1", "snapshot.location=" + file, "snapshot.read-only=true",
				"snapshot.refresh=1h")
			.withConfiguration(
					AutoConfigurations.of(AopAutoConfiguration.class, BloomAnnotationAutoConfiguration.class))
			.withBean(Users.class, () -> new Users(source))
			.run((context) -> {
				Users users = context.getBean(Users.class);
				assertThat(users.exists("missing")).isFalse();
				assertUp(context);
				source.insert("newer than the snapshot");
				assertThat(users.exists("newer than the snapshot")).isTrue();
				assertThat(counts(context).falseNegatives(KEYS)).isEqualTo(1);
				assertDegraded(context, "false negative");
			});
	}

	@Test
	void followingExplainsARecentRowButNotOneThatItCannotSee() {
		guarded(Backend.MEMORY, "audit.rate=1", "source.follow=1h", "max-staleness=5h").run((context) -> {
			BloomFilter filter = ready(context);
			Users users = context.getBean(Users.class);
			for (String row : FilterContexts.keys("recent ", 5)) {
				source.insert(row);
				assertThat(users.exists(row)).isTrue();
			}
			assertThat(counts(context).callsAudited(KEYS)).isGreaterThan(3);
			assertUp(context);
			source.insertUnstamped("unseen");
			assertThat(users.exists("unseen")).isTrue();
			assertThat(counts(context).falseNegatives(KEYS)).isEqualTo(1);
			assertDegraded(context, "false negative");
			assertHolds(filter, source.rows.keySet());
		});
	}

	@ParameterizedTest
	@EnumSource
	void aConcurrentAddExplainsARow(Backend backend) {
		guarded(backend, "audit.rate=1").run((context) -> {
			BloomFilter filter = ready(context);
			assertThat(context.getBean(Users.class).existsAfter("racing", () -> {
				filter.add("racing");
				source.insert("racing");
			})).isTrue();
			assertThat(counts(context).callsAudited(KEYS)).isEqualTo(1);
			assertUp(context);
		});
	}

	@ParameterizedTest
	@CsvSource({ "0, 0, 0", "0.1, 800, 1200", "1, 10000, 10000" })
	void theRateIsTheShareThatRuns(String rate, int least, int most) {
		guarded(Backend.MEMORY, "audit.rate=" + rate).run((context) -> {
			ready(context).add("row");
			source.insert("row");
			Users users = context.getBean(Users.class);
			assertThat(users.existsAfter("row", () -> {
			})).as("the end of probation").isTrue();
			AtomicInteger ran = new AtomicInteger();
			FilterContexts.keys("missing ", 10_000)
				.forEach((key) -> assertThat(users.existsAfter(key, ran::incrementAndGet)).isFalse());
			assertThat(ran).hasValueBetween(least, most);
			assertThat(counts(context).callsAudited(KEYS)).isEqualTo(ran.get());
			assertThat(counts(context).callsSpared(KEYS)).isEqualTo(10_000 - ran.get());
		});
	}

	private ApplicationContextRunner guarded(Backend backend, String... settings) {
		return sourced(on(backend, settings), source).withPropertyValues("bloom.defaults.trust-adds=true")
			.withConfiguration(
					AutoConfigurations.of(AopAutoConfiguration.class, BloomAnnotationAutoConfiguration.class))
			.withBean(Users.class, () -> new Users(source));
	}

	private static BloomGuardCounts counts(ApplicationContext context) {
		return context.getBean(BloomGuardCounts.class);
	}

	static class Users {

		private final RecentRows table;

		Users(RecentRows table) {
			this.table = table;
		}

		@BloomGuard(filter = KEYS, key = "#key")
		public boolean exists(String key) {
			return table.rows.containsKey(key);
		}

		@BloomGuard(filter = KEYS, key = "#key")
		public boolean existsAfter(String key, Runnable first) {
			first.run();
			return table.rows.containsKey(key);
		}

	}

}
