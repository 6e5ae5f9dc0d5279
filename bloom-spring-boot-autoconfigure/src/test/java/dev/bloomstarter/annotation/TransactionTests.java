package dev.bloomstarter.annotation;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.sql.DataSource;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.jdbc.autoconfigure.DataSourceTransactionManagerAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.transaction.autoconfigure.TransactionAutoConfiguration;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.context.ApplicationContext;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.interceptor.TransactionAspectSupport;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

import static dev.bloomstarter.annotation.AnnotationContexts.keys;
import static dev.bloomstarter.annotation.AnnotationContexts.withBean;
import static org.assertj.core.api.Assertions.assertThat;

class TransactionTests {

	private final AtomicInteger connections = new AtomicInteger();

	private final DataSource database = new DriverManagerDataSource("jdbc:h2:mem:") {

		@Override
		public Connection getConnection() throws SQLException {
			connections.incrementAndGet();
			return super.getConnection();
		}

	};

	private final ApplicationContextRunner runner = withBean(Service.class).withBean(DataSource.class, () -> database)
		.withConfiguration(AutoConfigurations.of(DataSourceTransactionManagerAutoConfiguration.class,
				TransactionAutoConfiguration.class));

	@ParameterizedTest
	@ValueSource(classes = { Caching.class, OwnTransactions.class, Reordered.class })
	void skippedCallTakesNoConnectionAndIsNotCached(Class<?> configuration) {
		runner.withUserConfiguration(configuration).withBean(ConcurrentMapCacheManager.class).run((context) -> {
			Service service = context.getBean(Service.class);
			connections.set(0);
			assertThat(service.find("a")).isNull();
			assertThat(connections).hasValue(0);
			keys(context).add("a");
			assertThat(service.find("a")).isEqualTo("row");
			assertThat(connections).hasValue(1);
			assertThat(context.getBean(CacheManager.class).getCache("rows").get("a")).isNotNull();
		});
	}

	@ParameterizedTest
	@ValueSource(classes = { Caching.class, OwnTransactions.class, Reordered.class })
	void resultIsInTheFilterBeforeItsOwnMethodCommits(Class<?> configuration) {
		runner.withUserConfiguration(configuration).withBean(ConcurrentMapCacheManager.class).run((context) -> {
			List<Boolean> presentAtCommit = new ArrayList<>();
			context.getBean(AbstractPlatformTransactionManager.class).addListener(new TransactionExecutionListener() {

				@Override
				public void beforeCommit(TransactionExecution transaction) {
					presentAtCommit.add(keys(context).mightContain(42));
				}

			});
			context.getBean(Service.class).create();
			assertThat(presentAtCommit).containsExactly(true);
		});
	}

	@Test
	void removeWaitsForTheOutermostCommit() {
		withKeys((context, service) -> {
			in(context, TransactionDefinition.PROPAGATION_REQUIRED, (status) -> {
				service.delete("a", false);
				in(context, TransactionDefinition.PROPAGATION_REQUIRES_NEW, (inner) -> service.delete("b", false));
				assertThat(present(context)).containsExactly("a", "c");
			});
			assertThat(present(context)).containsExactly("c");
		});
	}

	@Test
	void rollbackRemovesNothing() {
		withKeys((context, service) -> {
			service.delete("a", true);
			in(context, TransactionDefinition.PROPAGATION_REQUIRED, (status) -> {
				service.delete("b", false);
				status.setRollbackOnly();
			});
			assertThat(present(context)).containsExactly("a", "b", "c");
		});
	}

	@Test
	void rollbackToASavepointUndoesOnlyTheRemovesAfterIt() {
		withKeys((context, service) -> {
			in(context, TransactionDefinition.PROPAGATION_REQUIRED, (status) -> {
				service.delete("a", false);
				in(context, TransactionDefinition.PROPAGATION_NESTED, (nested) -> {
					service.delete("b", false);
					nested.setRollbackOnly();
				});
				in(context, TransactionDefinition.PROPAGATION_NESTED, (nested) -> service.delete("c", false));
			});
			assertThat(present(context)).containsExactly("b");
		});
	}

	private void withKeys(BiConsumer<ApplicationContext, Service> test) {
		runner.run((context) -> {
			keys(context).addAll(List.of("a", "b", "c"));
			test.accept(context, context.getBean(Service.class));
		});
	}

	private static List<String> present(ApplicationContext context) {
		return Stream.of("a", "b", "c").filter(keys(context)::mightContain).toList();
	}

	private static void in(ApplicationContext context, int propagation, Consumer<TransactionStatus> work) {
		TransactionTemplate template = new TransactionTemplate(context.getBean(PlatformTransactionManager.class));
		template.setPropagationBehavior(propagation);
		template.executeWithoutResult(work);
	}

	@EnableCaching
	static class Caching {

	}

	@EnableCaching
	@EnableTransactionManagement
	static class OwnTransactions {

	}

	@EnableCaching(order = -5)
	@EnableTransactionManagement(order = 0)
	static class Reordered {

	}

	static class Service {

		@BloomGuard(filter = "keys")
		@Cacheable("rows")
		@Transactional
		public String find(String key) {
			return "row";
		}

		@BloomAdd(filter = "keys", key = "#result")
		@Transactional
		public long create() {
			return 42;
		}

		@BloomRemove(filter = "keys", key = "#key")
		@Transactional
		public boolean delete(String key, boolean rollBack) {
			if (rollBack) {
				TransactionAspectSupport.currentTransactionStatus().setRollbackOnly();
			}
			return true;
		}

	}

}
