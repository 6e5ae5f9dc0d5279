package dev.bloomstarter.guards;

import java.util.stream.IntStream;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.internal.engine.Backend;
import dev.bloomstarter.memory.BloomFilters;
import org.junit.jupiter.api.Test;

import org.springframework.boot.test.system.CapturedOutput;

import static dev.bloomstarter.scenario.FilterContexts.KEYS;
import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static dev.bloomstarter.scenario.FilterContexts.filter;
import static dev.bloomstarter.scenario.FilterContexts.keys;
import static dev.bloomstarter.scenario.FilterContexts.registry;
import static dev.bloomstarter.scenario.Observations.assertDegraded;
import static dev.bloomstarter.scenario.Observations.assertUp;
import static org.assertj.core.api.Assertions.assertThat;

/** One row that the filter lacks ends the trust in it. */
class ContradictionTests extends GuardScenario {

	@Test
	void probationCatchesAWrongKeyBeforeItHidesARow(CapturedOutput output) {
		guarded(Backend.MEMORY, users.settings("max-staleness=5s")).run((context) -> {
			Users guarded = users(context);
			assertThat(guarded.exists("old")).isTrue();
			for (int round = 0; round < 2; round++) {
				assertThat(sparedOf200(context)).isPositive();
				assertThat(guarded.existsWithAWrongKey("tenant", "old")).isTrue();
				assertDegraded(context, "Users.existsWithAWrongKey");
				assertThat(sparedOf200(context)).isZero();
				assertThat(counts(context).passing(KEYS)).hasSize(4).allMatch((why) -> why.contains("resume"));
				registry(context).resume(KEYS).join();
				assertUp(context);
			}
			assertThat(output).doesNotContain("tenant:old");
		});
	}

	@Test
	void theAuditRunsByDefaultAndAResumeBringsTheOtherRows() {
		guarded(Backend.MEMORY, users.settings("trust-adds=true")).run((context) -> {
			Users guarded = users(context);
			assertThat(guarded.exists("old")).isTrue();
			users.insertMany("users", "bypassed ", 2);
			assertThat(IntStream.range(0, 5000).anyMatch((call) -> guarded.exists("bypassed 0"))).isTrue();
			assertThat(guarded.exists("bypassed 1")).isTrue();
			registry(context).resume(KEYS).join();
			assertHolds(filter(context), keys("bypassed ", 2));
			assertThat(sparedOf200(context)).isPositive();
		});
	}

	@Test
	void theSelfCheckEndsTheTrustToo() {
		guarded(Backend.MEMORY, users.settings("trust-adds=true", "audit.rate=0")).run((context) -> {
			users(context);
			assertThat(sparedOf200(context)).isEqualTo(200);
			users.insert("bypassed");
			registry(context).verify(KEYS);
			assertDegraded(context, "self-check");
			assertThat(sparedOf200(context)).isZero();
		});
	}

	@Test
	void aFilterWithoutASourceIsResumedAsItIs() {
		guarded(Backend.MEMORY, "trust-adds=true").run((context) -> {
			assertThat(users(context).exists("old")).isTrue();
			assertDegraded(context, "false negative");
			registry(context).resume(KEYS).join();
			assertUp(context);
		});
	}

	@Test
	void theApplicationsOwnFilterIsOnProbationToo() {
		guarded(Backend.MEMORY)
			.withBean(KEYS, BloomFilter.class, () -> BloomFilters.builder().expectedInsertions(100).build())
			.run((context) -> {
				Users guarded = context.getBean(Users.class);
				assertThat(sparedOf200(context)).isZero();
				filter(context).add("old");
				assertThat(guarded.exists("old")).isTrue();
				assertThat(sparedOf200(context)).isPositive();
				assertThat(guarded.existsWithAWrongKey("tenant", "old")).isTrue();
				assertThat(sparedOf200(context)).isZero();
			});
	}

}
