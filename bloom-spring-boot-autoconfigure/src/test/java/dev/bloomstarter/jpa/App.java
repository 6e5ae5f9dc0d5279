package dev.bloomstarter.jpa;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;

import javax.sql.DataSource;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.BloomFilterStatus;
import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.autoconfigure.BloomAnnotationAutoConfiguration;
import dev.bloomstarter.autoconfigure.BloomAutoConfiguration;
import dev.bloomstarter.autoconfigure.BloomJpaAutoConfiguration;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import org.hibernate.SessionFactory;

import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.transaction.autoconfigure.TransactionAutoConfiguration;
import org.springframework.context.ApplicationContext;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

/** A running application with JPA and one filter, named "keys". */
record App(ApplicationContext context) {

	static final String KEYS = "keys";

	/** Its filter is so exact that every absent key can be expected to read as absent. */
	static ApplicationContextRunner of(Class<?>... entities) {
		return withoutEntities().withBean(PersistenceManagedTypes.class,
				() -> PersistenceManagedTypes.of(Stream.of(entities).map(Class::getName).toArray(String[]::new)));
	}

	static ApplicationContextRunner withoutEntities() {
		return new ApplicationContextRunner()
			.withConfiguration(
					AutoConfigurations.of(DataSourceAutoConfiguration.class, HibernateJpaAutoConfiguration.class,
							TransactionAutoConfiguration.class, BloomAutoConfiguration.class,
							BloomAnnotationAutoConfiguration.class, BloomJpaAutoConfiguration.class))
			.withPropertyValues(settings("expected-insertions=10000", "false-positive-probability=1e-9"))
			.withPropertyValues("bloom.defaults.rebuild.grace=0s", "spring.jpa.hibernate.ddl-auto=create");
	}

	static String[] settings(String... settings) {
		return Stream.of(settings).map((setting) -> "bloom.filters.keys." + setting).toArray(String[]::new);
	}

	static App ready(ApplicationContext context) {
		App app = new App(context);
		until(() -> app.status().state() == BloomFilterState.READY);
		return app;
	}

	static void until(Callable<Boolean> condition) {
		await().pollDelay(Duration.ZERO)
			.pollInterval(Duration.ofMillis(5))
			.atMost(Duration.ofSeconds(30))
			.until(condition);
	}

	static void assertRefused(ApplicationContextRunner runner, String... words) {
		runner.run((context) -> assertThat(context).getFailure()
			.satisfies((failure) -> assertThat(NestedExceptionUtils.getMostSpecificCause(failure))
				.isInstanceOf(InvalidSettingException.class)
				.hasMessageContainingAll(words)));
	}

	BloomFilterRegistry registry() {
		return context.getBean(BloomFilterRegistry.class);
	}

	BloomFilterStatus status() {
		return registry().status(KEYS);
	}

	BloomFilter filter() {
		return registry().get(KEYS);
	}

	JdbcTemplate jdbc() {
		return new JdbcTemplate(context.getBean(DataSource.class));
	}

	SessionFactory factory() {
		return context.getBean(EntityManagerFactory.class).unwrap(SessionFactory.class);
	}

	TransactionTemplate transactions() {
		return new TransactionTemplate(context.getBean(PlatformTransactionManager.class));
	}

	EntityManager entities() {
		return SharedEntityManagerCreator.createSharedEntityManager(context.getBean(EntityManagerFactory.class));
	}

	void inTransaction(Consumer<EntityManager> work) {
		transactions().executeWithoutResult((transaction) -> work.accept(entities()));
	}

	void persist(Object... rows) {
		inTransaction((entities) -> Stream.of(rows).forEach(entities::persist));
	}

	void rebuild() {
		registry().rebuild(KEYS).orTimeout(30, TimeUnit.SECONDS).join();
	}

	void assertHolds(Object... keys) {
		assertThat(Stream.of(keys).filter((key) -> !filter().mightContain(key))).as("keys reported absent").isEmpty();
		assertLacks("never added");
	}

	void assertLacks(Object... keys) {
		assertThat(Stream.of(keys).filter(filter()::mightContain)).as("keys reported present").isEmpty();
	}

}
