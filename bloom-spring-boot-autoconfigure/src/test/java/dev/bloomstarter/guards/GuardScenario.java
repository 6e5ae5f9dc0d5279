package dev.bloomstarter.guards;

import javax.sql.DataSource;

import dev.bloomstarter.BloomGuardCounts;
import dev.bloomstarter.autoconfigure.BloomAnnotationAutoConfiguration;
import dev.bloomstarter.databases.Engine;
import dev.bloomstarter.databases.UsersTable;
import dev.bloomstarter.internal.engine.Backend;
import dev.bloomstarter.scenario.BackendScenario;

import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

import static dev.bloomstarter.scenario.FilterContexts.KEYS;
import static dev.bloomstarter.scenario.FilterContexts.keys;
import static dev.bloomstarter.scenario.FilterContexts.ready;
import static org.assertj.core.api.Assertions.assertThat;

/** Applications with default settings, whose guards are those of {@link Users}. */
abstract class GuardScenario extends BackendScenario {

	final UsersTable users = UsersTable.on(Engine.POSTGRESQL);

	ApplicationContextRunner guarded(Backend backend, String... settings) {
		return connected(on(backend, settings), users.database())
			.withConfiguration(
					AutoConfigurations.of(AopAutoConfiguration.class, BloomAnnotationAutoConfiguration.class))
			.withPropertyValues("bloom.redis.settle-time=200ms", "bloom.redis.create-empty-until=2999-01-01T00:00:00Z")
			.withBean(Users.class);
	}

	static Users users(ApplicationContext context) {
		ready(context);
		return context.getBean(Users.class);
	}

	static BloomGuardCounts counts(ApplicationContext context) {
		return context.getBean(BloomGuardCounts.class);
	}

	/** Returns how many of 200 calls for missing keys were spared. */
	static long sparedOf200(ApplicationContext context) {
		long before = counts(context).callsSpared(KEYS);
		keys("missing ", 200).forEach((key) -> assertThat(context.getBean(Users.class).exists(key)).isFalse());
		return counts(context).callsSpared(KEYS) - before;
	}

	static TransactionTemplate transactions(ApplicationContext context, boolean readOnly) {
		TransactionTemplate transactions = new TransactionTemplate(
				new DataSourceTransactionManager(context.getBean(DataSource.class)));
		transactions.setReadOnly(readOnly);
		return transactions;
	}

}
