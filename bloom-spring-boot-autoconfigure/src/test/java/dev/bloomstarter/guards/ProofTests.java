package dev.bloomstarter.guards;

import java.io.IOException;
import java.nio.file.Files;

import javax.sql.DataSource;

import dev.bloomstarter.actuate.BloomFiltersEndpoint;
import dev.bloomstarter.internal.engine.Backend;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;

import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.jdbc.core.JdbcTemplate;

import static dev.bloomstarter.scenario.FilterContexts.KEYS;
import static dev.bloomstarter.scenario.FilterContexts.keys;
import static dev.bloomstarter.scenario.FilterContexts.ready;
import static dev.bloomstarter.scenario.FilterContexts.registry;
import static dev.bloomstarter.scenario.FilterContexts.status;
import static dev.bloomstarter.scenario.FilterContexts.until;
import static dev.bloomstarter.scenario.Observations.assertUp;
import static dev.bloomstarter.scenario.Observations.loggedWarnings;
import static dev.bloomstarter.scenario.Observations.warnings;
import static org.assertj.core.api.Assertions.assertThat;

/** What a guard skips on. */
class ProofTests extends GuardScenario {

	private static final String TABLE = "source.table=users,source.column=email";

	@ParameterizedTest
	@CsvSource(delimiter = '|', textBlock = """
			MEMORY | type=standard                                         | keys.trust-adds to true
			MEMORY | source.table=users,source.column=email                | or run the migration
			MEMORY | source.sql=select email from users                    | keys.max-staleness to how long
			REDIS  | source.table=users,source.column=email                | keys.trust-adds to true
			REDIS  | backend=memory,journal.store=redis,max-staleness=1s   | keys.trust-adds to true
			""")
	void withoutProofItRunsEveryCallAndSaysWhatToSet(Backend backend, String settings, String cure,
			CapturedOutput output) {
		guarded(backend, settings.split(",", -1)).run((context) -> {
			assertThat(users(context).exists("old")).isTrue();
			users.insert("new");
			assertThat(users(context).exists("new")).isTrue();
			assertThat(sparedOf200(context)).isZero();
			assertThat(counts(context).passing(KEYS)).hasSize(4)
				.allSatisfy((why) -> assertThat(why).contains("Users.exists", cure));
			until(() -> loggedWarnings(output).contains(cure));
			assertThat(loggedWarnings(output)).containsOnlyOnce(cure);
			assertUp(context);
		});
	}

	@ParameterizedTest
	@CsvSource({ "max-staleness=5s, false", "max-staleness=0, false", "trust-adds=true, true" })
	void aStatedRiskLetsItSkipAfterProbation(String risk, boolean skipsInAWritingTransaction) {
		guarded(Backend.MEMORY, users.settings(risk)).run((context) -> {
			Users guarded = users(context);
			assertThat(sparedOf200(context)).as("on probation").isZero();
			assertThat(counts(context).passing(KEYS)).anyMatch((why) -> why.contains("Users.exists is on probation"));
			assertThat(guarded.exists("old")).isTrue();
			assertThat(counts(context).passing(KEYS)).noneMatch((why) -> why.contains("Users.exists "));
			assertThat(sparedOf200(context)).isGreaterThan(180);
			assertThat(transactions(context, true).<Long>execute((status) -> sparedOf200(context))).isGreaterThan(180);
			assertThat(transactions(context, false).<Long>execute((status) -> sparedOf200(context)) > 0)
				.isEqualTo(skipsInAWritingTransaction);
			assertThat(warnings(context)).isEmpty();
		});
	}

	@Test
	void aListNeedsNoSetting() throws IOException {
		guarded(Backend.MEMORY, "source.location=" + Files.writeString(directory.resolve("list.txt"), "old"))
			.run((context) -> {
				assertThat(users(context).exists("old")).isTrue();
				assertThat(sparedOf200(context)).isGreaterThan(180);
			});
	}

	@Test
	void withTheMarkerALoneCallRunsAndOneBesideAnotherSharesARead() {
		users.marked();
		guarded(Backend.MEMORY, (TABLE + ",source.follow=1h,audit.rate=0").split(",", -1)).run((context) -> {
			Users guarded = users(context);
			long reads = status(context).source().reads();
			assertThat(sparedOf200(context)).isZero();
			assertThat(status(context).source().reads() - reads).isLessThan(2);
			guarded.existsAfter("another that misses", () -> {
				assertThat(sparedOf200(context)).isPositive();
				users.insert("new");
				assertThat(guarded.exists("new")).isTrue();
				assertThat(transactions(context, false).<Long>execute((status) -> sparedOf200(context))).isZero();
			});
			assertThat(sparedOf200(context)).as("alone again").isZero();
			assertThat(counts(context).passing(KEYS)).isEmpty();
			assertThat(counts(context).measuredFalsePositiveProbability(KEYS)).isZero();
			assertThat(new BloomFiltersEndpoint(registry(context), counts(context)).filter(KEYS))
				.extracting("guard.statementsSpent")
				.asInstanceOf(InstanceOfAssertFactories.LONG)
				.isGreaterThanOrEqualTo(counts(context).callsSpared(KEYS));
		});
	}

	@Test
	void readsThatCostMoreThanTheySpareAreNotWaitedFor() {
		users.marked();
		guarded(Backend.MEMORY, (TABLE + ",audit.rate=0").split(",", -1))
			.run((context) -> users(context).existsAfter("another that misses", () -> {
				JdbcTemplate writer = new JdbcTemplate(context.getBean(DataSource.class));
				long start = System.nanoTime();
				keys("row ", 300).forEach((key) -> {
					writer.update("insert into users values (?)", key);
					assertThat(users(context).exists("missing " + key)).isFalse();
				});
				assertThat(status(context).source().statements()).isLessThan(
						counts(context).callsSpared(KEYS) + 250 + 15 * (System.nanoTime() - start) / 1_000_000_000);
			}));
	}

	@Test
	void aReactiveCallSharesAReadUntilTheOtherIsCancelled() {
		users.marked();
		guarded(Backend.MEMORY, (TABLE + ",source.follow=1h,audit.rate=0").split(",", -1)).run((context) -> {
			Users guarded = users(context);
			Disposable other = guarded.existsLater("another that misses", Mono.never()).subscribe();
			assertThat(guarded.existsLater("missing", Mono.empty()).block()).isFalse();
			assertThat(guarded.queries()).isZero();
			users.insert("new");
			assertThat(guarded.existsLater("new", Mono.empty()).block()).isTrue();
			other.dispose();
			assertThat(sparedOf200(context)).isZero();
		});
	}

	@Test
	void aJournalInRedisWithTrustedAddsIsAnExactCursor() {
		ApplicationContextRunner runner = guarded(Backend.REDIS, "backend=memory", "journal.store=redis",
				"trust-adds=true", "audit.rate=0");
		runner.run((first) -> runner.run((second) -> {
			assertThat(users(second).exists("missing")).isFalse();
			assertThat(sparedOf200(second)).isZero();
			users(second).existsAfter("another that misses", () -> keys("new ", 20).forEach((key) -> {
				ready(first).add(key);
				users.insert(key);
				assertThat(users(second).exists(key)).isTrue();
				assertThat(users(second).exists("missing")).isFalse();
			}));
			assertThat(counts(second).callsSpared(KEYS)).isPositive();
		}));
	}

}
