package dev.bloomstarter.annotation;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;

import javax.sql.DataSource;

import dev.bloomstarter.BloomFilterUnavailableException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.jdbc.autoconfigure.DataSourceTransactionManagerAutoConfiguration;
import org.springframework.boot.transaction.autoconfigure.TransactionAutoConfiguration;
import org.springframework.context.ApplicationContext;
import org.springframework.context.event.EventListener;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcUtils;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.event.TransactionalEventListener;
import org.springframework.transaction.interceptor.TransactionAspectSupport;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

import static dev.bloomstarter.annotation.AnnotationContexts.keys;
import static dev.bloomstarter.annotation.AnnotationContexts.withBean;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.springframework.transaction.annotation.Propagation.NESTED;
import static org.springframework.transaction.annotation.Propagation.REQUIRED;
import static org.springframework.transaction.annotation.Propagation.REQUIRES_NEW;
import static org.springframework.transaction.annotation.Propagation.SUPPORTS;

@Timeout(30)
class OnceTransactionTests {

	private final AtomicInteger connections = new AtomicInteger();

	private final DataSource database = new DriverManagerDataSource("jdbc:h2:mem:") {

		@Override
		public Connection getConnection() throws SQLException {
			connections.incrementAndGet();
			return super.getConnection();
		}

	};

	private ApplicationContext context;

	private Service service;

	@Test
	void ownTransactionRecordsAfterItsCommitAndASkipOpensNone() {
		run(() -> {
			service.own("a", () -> afterCommit(() -> assertThat(recorded()).isEmpty()));
			assertThat(recorded()).containsExactly("a");
			connections.set(0);
			assertThat(service.own("a", Work::succeed)).isFalse();
			assertThat(connections).hasValue(0);
		});
	}

	@Test
	void silentRollbackAndFailingCommitRecordNothing() {
		run(() -> {
			service.own("a", () -> TransactionAspectSupport.currentTransactionStatus().setRollbackOnly());
			assertThatThrownBy(() -> service.own("b", this::loseConnection)).hasMessageContaining("commit");
			assertThatThrownBy(() -> in(REQUIRED, (status) -> service.own("c", this::loseConnection)))
				.hasMessageContaining("commit");
			assertThat(recorded()).isEmpty();
			assertThat(List.of("a", "b", "c"))
				.allMatch((key) -> Caller.start(() -> service.own(key, Work::succeed)).result());
		});
	}

	@Test
	void callersTransactionDecidesUnlessTheMethodHasANewOne() {
		run(() -> {
			in(REQUIRED, (status) -> {
				service.own("a", Work::succeed);
				service.plain("b");
				service.apart("c");
				status.setRollbackOnly();
			});
			assertThat(recorded()).containsExactly("c");
			in(REQUIRED, (status) -> {
				assertThat(List.of(service.own("a", Work::succeed), service.plain("b"), service.plain("a")))
					.containsExactly(true, true, false);
				assertThat(recorded()).containsExactly("c");
			});
			assertThat(recorded()).containsExactly("a", "b", "c");
		});
	}

	@Test
	void failureThatTheCallerSwallowsIsNotRecordedByItsCommit() {
		run(() -> {
			in(REQUIRED, (status) -> assertThatThrownBy(() -> service.failing("a")).hasMessage("failed"));
			assertThat(recorded()).isEmpty();
		});
	}

	@Test
	void rollbackToASavepointFreesOnlyTheKeysAfterIt() {
		run(() -> {
			in(REQUIRED, (status) -> {
				in(NESTED, (nested) -> {
					service.plain("a");
					nested.setRollbackOnly();
				});
				assertThat(service.plain("a")).isTrue();
				in(NESTED, (nested) -> {
					service.plain("b");
					nested.setRollbackOnly();
				});
				in(NESTED, (nested) -> service.plain("c"));
			});
			assertThat(recorded()).containsExactly("a", "c");
		});
	}

	@Test
	void suspendedTransactionNeitherBlocksNorSkipsItsThread() {
		run(() -> {
			in(REQUIRED, (status) -> {
				service.plain("a");
				service.plain("b");
				in(REQUIRES_NEW, (inner) -> assertThat(List.of(service.plain("a"), service.plain("a")))
					.containsExactly(true, false));
				assertThat(service.plain("b")).isFalse();
				status.setRollbackOnly();
			});
			assertThat(recorded()).containsExactly("a");
		});
	}

	@Test
	void recordsWhereNoCommitIsToCome() {
		run(() -> {
			in(SUPPORTS, (status) -> {
				service.plain("a");
				assertThat(recorded()).containsExactly("a");
			});
			in(REQUIRED, (status) -> afterCommit(() -> service.plain("b")));
			assertThat(recorded()).containsExactly("a", "b");
		});
	}

	@Test
	void listenersHearAnEventOnce() {
		run(() -> {
			List<String> heard = new ArrayList<>();
			for (boolean rollBack : new boolean[] { true, false, false }) {
				in(REQUIRED, (status) -> {
					context.publishEvent(new Event("e", heard));
					context.publishEvent(new Event("e", heard));
					if (rollBack) {
						status.setRollbackOnly();
					}
				});
			}
			assertThat(heard).containsExactlyInAnyOrder("at once", "at once", "after", "after, apart");
		});
	}

	@ParameterizedTest
	@ValueSource(booleans = { false, true })
	void waiterGoesOnWhenTheCallersTransactionHasEnded(boolean rollBack) {
		run(() -> {
			List<Caller> waiter = new ArrayList<>();
			in(REQUIRED, (status) -> {
				service.plain("a");
				waiter.add(Caller.start(() -> service.own("a", Work::succeed)).waiting());
				assertThat(connections).hasValue(1);
				if (rollBack) {
					status.setRollbackOnly();
				}
			});
			assertThat(waiter.get(0).result()).isEqualTo(rollBack);
			assertThat(recorded()).containsExactly("a");
		});
	}

	@Test
	void oneOfTwoBatchesInOppositeOrderFailsAndNoKeyIsDropped() {
		run(() -> {
			List<Caller> other = new ArrayList<>();
			assertThatThrownBy(() -> in(REQUIRED, (status) -> {
				service.plain("a");
				other.add(Caller.start(() -> {
					List<Boolean> ran = new ArrayList<>();
					in(REQUIRED, (its) -> Stream.of("b", "a").map(service::plain).forEach(ran::add));
					return ran.equals(List.of(true, true));
				}).waiting());
				service.plain("b");
			})).isInstanceOf(BloomFilterUnavailableException.class).hasMessageContaining("sort the keys");
			assertThat(other.get(0).result()).isTrue();
			assertThat(recorded()).containsExactly("a", "b");
		});
	}

	private void run(Runnable test) {
		withBean(Service.class).withBean(DataSource.class, () -> database)
			.withConfiguration(AutoConfigurations.of(DataSourceTransactionManagerAutoConfiguration.class,
					TransactionAutoConfiguration.class))
			.run((started) -> {
				context = started;
				service = started.getBean(Service.class);
				connections.set(0);
				test.run();
			});
	}

	private List<String> recorded() {
		return Stream.of("a", "b", "c").filter(keys(context)::mightContain).toList();
	}

	private void in(Propagation propagation, Consumer<TransactionStatus> work) {
		TransactionTemplate template = new TransactionTemplate(context.getBean(PlatformTransactionManager.class));
		template.setPropagationBehavior(propagation.value());
		template.executeWithoutResult(work);
	}

	private void loseConnection() {
		JdbcUtils.closeConnection(DataSourceUtils.getConnection(database));
	}

	private static void afterCommit(Runnable action) {
		TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {

			@Override
			public void afterCommit() {
				action.run();
			}

		});
	}

	record Event(String id, List<String> heard) {
	}

	static class Service {

		@BloomOnce(filter = "keys")
		public boolean plain(String key) {
			return true;
		}

		@BloomOnce(filter = "keys")
		public void failing(String key) {
			throw new IllegalStateException("failed");
		}

		@BloomOnce(filter = "keys", key = "#key")
		@Transactional
		public boolean own(String key, Runnable work) {
			work.run();
			return true;
		}

		@BloomOnce(filter = "keys")
		@Transactional(propagation = REQUIRES_NEW)
		public void apart(String key) {
		}

		@BloomOnce(filter = "keys", key = "'now:' + #event.id")
		@EventListener
		public void atOnce(Event event) {
			event.heard().add("at once");
		}

		@BloomOnce(filter = "keys", key = "'after:' + #event.id")
		@TransactionalEventListener
		public void after(Event event) {
			event.heard().add("after");
		}

		@BloomOnce(filter = "keys", key = "'apart:' + #event.id")
		@TransactionalEventListener
		@Transactional(propagation = REQUIRES_NEW)
		public void afterAndApart(Event event) {
			event.heard().add("after, apart");
		}

	}

}
