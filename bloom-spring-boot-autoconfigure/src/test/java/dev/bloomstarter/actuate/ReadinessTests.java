package dev.bloomstarter.actuate;

import java.time.Duration;
import java.util.List;

import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.autoconfigure.BloomReadinessAutoConfiguration;
import dev.bloomstarter.scenario.TableSource;
import org.junit.jupiter.api.Test;

import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

import static dev.bloomstarter.scenario.FilterContexts.KEYS;
import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static dev.bloomstarter.scenario.FilterContexts.filter;
import static dev.bloomstarter.scenario.FilterContexts.inMemory;
import static dev.bloomstarter.scenario.FilterContexts.ready;
import static dev.bloomstarter.scenario.FilterContexts.registry;
import static dev.bloomstarter.scenario.FilterContexts.sourced;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowable;

/** Waiting for filters: in code, and before an application takes traffic. */
class ReadinessTests {

	private final TableSource table = new TableSource(List.of("row")).hold();

	private final ApplicationContextRunner runner = sourced(inMemory(), table)
		.withConfiguration(AutoConfigurations.of(BloomReadinessAutoConfiguration.class));

	@Test
	void awaitReadyGivesTheReasonOrTheFilter() {
		runner.run((context) -> {
			assertThatExceptionOfType(BloomFilterUnavailableException.class)
				.isThrownBy(() -> registry(context).awaitReady(KEYS, Duration.ofMillis(20)))
				.withMessageContainingAll("'keys' is LOADING", "loading from its source");
			table.release();
			assertThat(registry(context).awaitReady(KEYS, Duration.ofSeconds(Long.MAX_VALUE)))
				.isSameAs(filter(context));
			assertHolds(filter(context), List.of("row"));
		});
	}

	@Test
	void anInterruptEndsTheWaitAndIsKept() {
		runner.run((context) -> {
			Thread.currentThread().interrupt();
			Throwable thrown = catchThrowable(() -> registry(context).awaitReady(KEYS, Duration.ofDays(1)));
			assertThat(Thread.interrupted()).isTrue();
			assertThat(thrown).isInstanceOf(BloomFilterUnavailableException.class);
			table.release();
		});
	}

	@Test
	void theContributorHoldsTrafficBackOnlyUntilTheFiltersAreFirstReady() {
		runner.withPropertyValues("bloom.health.readiness=true").run((context) -> {
			HealthIndicator contributor = context.getBean("bloomReadinessHealthIndicator", HealthIndicator.class);
			assertThat(contributor.health().getStatus()).isEqualTo(Status.OUT_OF_SERVICE);
			assertThat(contributor.health().getDetails().get(KEYS)).asString().contains("loading");
			table.release();
			ready(context);
			assertThat(contributor.health().getStatus()).isEqualTo(Status.UP);
			registry(context).suspend(KEYS);
			assertThat(contributor.health().getStatus()).isEqualTo(Status.UP);
		});
	}

	@Test
	void theContributorIsOffUnlessAskedFor() {
		table.release();
		runner.run((context) -> assertThat(context).doesNotHaveBean(HealthIndicator.class));
		runner.withPropertyValues("bloom.health.readiness=true", "management.health.bloom-readiness.enabled=false")
			.run((context) -> assertThat(context).doesNotHaveBean(HealthIndicator.class));
	}

}
