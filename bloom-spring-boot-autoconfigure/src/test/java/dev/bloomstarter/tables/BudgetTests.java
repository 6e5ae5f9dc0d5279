package dev.bloomstarter.tables;

import java.time.Duration;
import java.util.List;

import dev.bloomstarter.autoconfigure.BloomActuatorAutoConfiguration;
import dev.bloomstarter.databases.Engine;
import dev.bloomstarter.databases.UsersTable;
import dev.bloomstarter.internal.health.FirstReadiness;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

import org.springframework.boot.autoconfigure.AutoConfigurations;

import static dev.bloomstarter.scenario.FilterContexts.empty;
import static dev.bloomstarter.scenario.FilterContexts.registry;
import static dev.bloomstarter.scenario.FilterContexts.status;
import static dev.bloomstarter.scenario.FilterContexts.with;
import static dev.bloomstarter.scenario.Observations.assertDegraded;
import static dev.bloomstarter.scenario.Observations.meter;
import static org.assertj.core.api.Assertions.assertThat;

/** A table that is too large to read again costs the filter its use, and no more. */
class BudgetTests extends TableScenario {

	@ParameterizedTest
	@MethodSource(Engine.ALL)
	void aLargeTableNeedsItsMarkerAndHoldsUpNothingElse(Engine engine) {
		UsersTable users = UsersTable.on(engine);
		users.insertMany("users", "row ", 200_000);
		users.database().execute("create table small (email varchar(9))");
		connected(with(empty(), users.settings("source.follow=100ms", "max-staleness=250ms")), users.database())
			.withConfiguration(AutoConfigurations.of(BloomActuatorAutoConfiguration.class))
			.withPropertyValues("bloom.filters.small.source.sql=select email from small")
			.run((context) -> {
				assertUnavailable(context, "too long to stay within max-staleness", "change marker",
						"raise max-staleness", "trust-adds");
				assertDegraded(context, "change marker");
				assertThat(new FirstReadiness(registry(context)).run().status()).isEqualTo("UP");
				assertThat(registry(context).awaitReady("small", Duration.ofSeconds(30)).mightContain("missing"))
					.isFalse();
				assertThat(meter(context, "bloom.filter.source.rows")).isGreaterThan(200_000);
				assertThat(meter(context, "bloom.filter.source.reads")).isPositive();
				assertThat(meter(context, "bloom.filter.source.time")).isPositive();
				users.migrate(context);
				assertSafeThenUseful(context, List.of("old", "row 199999"));
				assertThat(status(context).source().migration()).isNull();
			});
	}

}
