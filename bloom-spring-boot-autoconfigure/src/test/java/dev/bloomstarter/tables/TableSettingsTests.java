package dev.bloomstarter.tables;

import java.util.List;
import java.util.Map;

import javax.sql.DataSource;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.databases.Database;
import dev.bloomstarter.databases.Engine;
import dev.bloomstarter.databases.UsersTable;
import dev.bloomstarter.scenario.FilterContexts;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;

import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static dev.bloomstarter.scenario.FilterContexts.empty;
import static dev.bloomstarter.scenario.FilterContexts.failure;
import static dev.bloomstarter.scenario.FilterContexts.filter;
import static dev.bloomstarter.scenario.FilterContexts.inMemory;
import static dev.bloomstarter.scenario.FilterContexts.keys;
import static dev.bloomstarter.scenario.FilterContexts.ready;
import static dev.bloomstarter.scenario.FilterContexts.rebuild;
import static dev.bloomstarter.scenario.FilterContexts.status;
import static dev.bloomstarter.scenario.FilterContexts.until;
import static dev.bloomstarter.scenario.FilterContexts.with;
import static org.assertj.core.api.Assertions.assertThat;

/** The settings that a table source can do without, and those that it refuses. */
class TableSettingsTests extends TableScenario {

	@Test
	void itStartsAtTheTablesSizeGrowsAndIsRestored() {
		UsersTable users = UsersTable.on(Engine.POSTGRESQL).marked();
		users.insertMany("users", "row ", 5000);
		ApplicationContextRunner runner = connected(
				with(empty(), users.settings("snapshot.location=" + directory.resolve("keys.bloom"))),
				users.database());
		runner.run((context) -> {
			BloomFilter filter = ready(context);
			assertThat(filter.stats().type()).isEqualTo(BloomFilterType.SCALABLE);
			assertThat(filter.stats().expectedInsertions()).isBetween(5000L, 7500L);
			assertThat(filter.stats().parts()).hasSize(1);
			users.insertMany("users", "more ", 45_000);
			until(() -> keys("more ", 45_000).stream().allMatch(filter::mightContain));
			ready(context);
			assertThat(keys("missing ", 100_000).stream().filter(filter::mightContain).count()).isLessThan(1000);
		});
		runner.run((context) -> {
			assertThat(ready(context).mightContainEach(keys("more ", 45_000))).containsOnly(true);
			assertThat(status(context).source().keys()).as("keys read").isZero();
			assertThat(status(context).warnings()).isEmpty();
			rebuild(context);
			assertThat(filter(context).stats().parts()).hasSize(1);
		});
	}

	@Test
	void aBeanSizesItToo() {
		FilterContexts
			.sourced(with(empty(), "false-positive-probability=1e-9"), (sink) -> keys("row ", 20_000).forEach(sink))
			.run((context) -> {
				assertHolds(ready(context), keys("row ", 20_000));
				assertThat(filter(context).stats().parts()).hasSize(1);
			});
	}

	@ParameterizedTest
	@CsvSource(delimiter = '|', textBlock = """
			source.table=users                                         | source.column is missing
			source.column=email                                        | names no table
			source.table=a.b.c,source.column=email                     | source.table is no name
			source.table=users.,source.column=email                    | source.table is no name
			source.table=users,source.column=users.email               | source.column is no name
			source.table=users,source.column=email,source.sql=select 1 | more than one
			source.table=users,source.column=email,template=true,trust-adds=true | :id
			source.sql=select 1,type=standard                          | expected-insertions is missing
			source.sql=select 1,type=windowed,window=1h                | expected-insertions is missing
			source.sql=select 1,type=counting,expected-insertions=9    | trust-adds is not true for a counting filter
			source.sql=select :id,template=true                        | trust-adds is not true for a template
			source.sql=select 1,trust-adds=true,max-staleness=5s       | follows nothing
			""")
	void whatCannotWorkStopsTheStart(String settings, String message) {
		assertThat(failure(with(empty(), settings.split(",", -1)).withBean(DataSource.class,
				new Database("jdbc:h2:mem:")::dataSource), InvalidSettingException.class))
			.hasMessageContaining(message);
	}

	@Test
	void aDataSourceThatRoutesHasToBeChosen() {
		UsersTable users = UsersTable.on(Engine.POSTGRESQL);
		AbstractRoutingDataSource router = new AbstractRoutingDataSource() {
			@Override
			protected Object determineCurrentLookupKey() {
				return null;
			}
		};
		router.setTargetDataSources(Map.of());
		router.setDefaultTargetDataSource(users.database().dataSource());
		router.afterPropertiesSet();
		ApplicationContextRunner runner = inMemory(users.settings()).withBean("tenants", DataSource.class,
				() -> new LazyConnectionDataSourceProxy(router));
		assertThat(failure(runner, InvalidSettingException.class)).hasMessageContainingAll("keys.source.data-source",
				"routes");
		with(runner, "source.data-source=tenants").run((context) -> assertHolds(ready(context), List.of("old")));
	}

}
