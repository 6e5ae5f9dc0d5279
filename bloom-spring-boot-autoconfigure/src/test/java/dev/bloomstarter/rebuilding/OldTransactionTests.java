package dev.bloomstarter.rebuilding;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;

import javax.sql.DataSource;

import dev.bloomstarter.BloomFilterSource;
import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.BloomGuardCounts;
import dev.bloomstarter.annotation.BloomAdd;
import dev.bloomstarter.annotation.BloomGuard;
import dev.bloomstarter.autoconfigure.BloomAnnotationAutoConfiguration;
import dev.bloomstarter.autoconfigure.BloomAutoConfiguration;
import dev.bloomstarter.autoconfigure.BloomJpaAutoConfiguration;
import dev.bloomstarter.jpa.BloomKey;
import dev.bloomstarter.scenario.FilterContexts;
import dev.bloomstarter.scenario.RedisInstance;
import dev.bloomstarter.scenario.RedisRequired;
import dev.bloomstarter.scenario.RedisServer;
import io.r2dbc.spi.ConnectionFactories;
import io.r2dbc.spi.ConnectionFactory;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.PostPersist;
import jakarta.persistence.Table;
import jakarta.persistence.Transient;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Mono;

import org.springframework.aop.framework.ProxyFactory;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.transaction.autoconfigure.TransactionAutoConfiguration;
import org.springframework.context.ApplicationContext;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.r2dbc.connection.R2dbcTransactionManager;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.reactive.TransactionalOperator;
import org.springframework.transaction.support.TransactionTemplate;

import static dev.bloomstarter.scenario.FilterContexts.KEYS;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Transactions that are older than the grace period, which is zero here, while another
 * instance rebuilds a filter that they share through Redis.
 */
@ExtendWith(RedisRequired.class)
@Timeout(60)
@ParameterizedClass
@ValueSource(strings = { "backend=redis", "journal.store=redis max-staleness=0" })
class OldTransactionTests {

	private final String database = UUID.randomUUID().toString();

	private final DataSource rows = new DriverManagerDataSource("jdbc:h2:mem:" + database + ";DB_CLOSE_DELAY=-1");

	private final ConnectionFactory connections = ConnectionFactories.get("r2dbc:h2:mem:///" + database);

	private final R2dbcTransactionManager reactive = new R2dbcTransactionManager(connections);

	private final List<Boolean> presentAtCommit = new CopyOnWriteArrayList<>();

	@Parameter
	private String sharing;

	private RedisServer redis;

	private ApplicationContext other;

	private volatile Runnable atJdbcCommit = () -> {
	};

	@BeforeEach
	void start() throws IOException {
		redis = new RedisServer();
		new JdbcTemplate(rows).execute("create table members (name varchar(20) primary key)");
	}

	@AfterEach
	void stop() throws IOException {
		redis.close();
	}

	@Test
	void reactiveTransactionSeesItsRowAndAddsItsKeysAgainBeforeTheCommit() {
		withR2dbc((members) -> {
			atReactiveCommit(() -> presentAtCommit.add(isPresent("a")));
			Mono<Boolean> work = members.insert("a").then(rebuildLosing("a")).then(members.exists("a"));
			assertThat(TransactionalOperator.create(reactive).transactional(work).block()).isTrue();
			assertThat(presentAtCommit).containsExactly(true);
			assertHolds("a");
		});
	}

	@Test
	void rebuildDuringASlowReactiveCommitLosesNoKey() {
		withR2dbc((members) -> {
			atReactiveCommit(() -> rebuildLosing("a").toFuture().join());
			TransactionalOperator.create(reactive).transactional(members.insert("a")).block();
			assertHolds("a");
		});
	}

	@Test
	void callWithATransactionInsideSeesItsRowAndAddsItsKeyAgainAtItsEnd() {
		withR2dbc((members) -> {
			Mono<Boolean> seesOwnRow = rebuildLosing("a").then(members.exists("a"));
			assertThat(members.insertIn(TransactionalOperator.create(reactive), "a", seesOwnRow).block()).isTrue();
			assertHolds("a");
		});
	}

	@Test
	void jpaTransactionSeesItsRowAndAddsItsKeysAgainAfterTheLastFlush() {
		withJpa((context, entities) -> {
			entities.persist(new Member("a", () -> {
			}));
			entities.flush();
			entities.clear();
			rebuildLosing("a").block();
			Members members = context.getBean(Members.class);
			assertThat(List.of(members.existsNow("a", entities), members.existsNow("absent", entities)))
				.containsExactly(true, false);
			entities.clear();
			assertThat(context.getBean(BloomGuardCounts.class).falsePositives(KEYS)).isZero();
			entities.persist(new Member("b", () -> rebuildLosing("a").block()));
		});
	}

	@Test
	void jpaTransactionWhoseFirstAddComesFromTheLastFlushAddsItAgain() {
		withJpa((context, entities) -> entities.persist(new Member("a", () -> rebuildLosing("a").block())));
	}

	private void withR2dbc(Consumer<Members> test) {
		run(instance(), (context) -> test.accept(context.getBean(Members.class)));
	}

	private void withJpa(BiConsumer<ApplicationContext, EntityManager> transaction) {
		run(instance().withBean(DataSource.class, this::watchedRows)
			.withBean(PersistenceManagedTypes.class, () -> PersistenceManagedTypes.of(Member.class.getName()))
			.withPropertyValues("spring.jpa.hibernate.ddl-auto=none")
			.withConfiguration(AutoConfigurations.of(HibernateJpaAutoConfiguration.class,
					TransactionAutoConfiguration.class, BloomJpaAutoConfiguration.class)),
				(context) -> {
					Thread writer = Thread.currentThread();
					atJdbcCommit = () -> {
						if (Thread.currentThread().equals(writer)) {
							presentAtCommit.add(isPresent("a"));
						}
					};
					EntityManager entities = SharedEntityManagerCreator
						.createSharedEntityManager(context.getBean(EntityManagerFactory.class));
					context.getBean(TransactionTemplate.class)
						.executeWithoutResult((status) -> transaction.accept(context, entities));
					assertThat(presentAtCommit).containsExactly(true);
					assertHolds("a");
				});
	}

	private void run(ApplicationContextRunner writer, Consumer<ApplicationContext> test) {
		instance().run((second) -> writer.run((first) -> {
			other = second;
			FilterContexts.until(() -> Stream.of(first, second)
				.allMatch((context) -> FilterContexts.status(context).state() == BloomFilterState.READY));
			test.accept(first);
		}));
	}

	private ApplicationContextRunner instance() {
		BloomFilterSource source = (
				sink) -> new JdbcTemplate(rows).queryForList("select name from members", String.class).forEach(sink);
		return new ApplicationContextRunner()
			.withConfiguration(AutoConfigurations.of(AopAutoConfiguration.class, BloomAutoConfiguration.class,
					BloomAnnotationAutoConfiguration.class))
			.withPropertyValues(Stream
				.of(("expected-insertions=1000 false-positive-probability=1e-9 rebuild.grace=0s " + sharing).split(" "))
				.map((setting) -> "bloom.filters.keys." + setting)
				.toArray(String[]::new))
			.withPropertyValues("bloom.redis.poll-interval=40ms", "bloom.redis.timeout=5s",
					"bloom.redis.settle-time=200ms")
			.withBean(RedisConnectionFactory.class,
					() -> RedisInstance.lettuce(new RedisStandaloneConfiguration(RedisServer.HOST, redis.port())))
			.withBean("keysSource", BloomFilterSource.class, () -> source)
			.withBean(Members.class, () -> new Members(DatabaseClient.create(connections)));
	}

	// On other threads, which are in no transaction.
	private Mono<Void> rebuildLosing(String key) {
		return Mono.fromFuture(() -> CompletableFuture.runAsync(() -> {
			assertHolds(key);
			FilterContexts.registry(other).rebuild(KEYS).join();
			assertThat(isPresent(key)).as("after the rebuild").isFalse();
		}));
	}

	private boolean isPresent(String key) {
		return FilterContexts.filter(other).mightContain(key);
	}

	private void assertHolds(String key) {
		assertThat(List.of(isPresent(key), isPresent("absent"))).containsExactly(true, false);
	}

	private void atReactiveCommit(Runnable action) {
		reactive.addListener(new TransactionExecutionListener() {
			@Override
			public void beforeCommit(TransactionExecution transaction) {
				action.run();
			}
		});
	}

	private DataSource watchedRows() {
		return new DelegatingDataSource(rows) {
			@Override
			public Connection getConnection() throws SQLException {
				ProxyFactory connection = new ProxyFactory(super.getConnection());
				connection.setInterfaces(Connection.class);
				connection.addAdvice((MethodInterceptor) (call) -> {
					if (call.getMethod().getName().equals("commit")) {
						atJdbcCommit.run();
					}
					return call.proceed();
				});
				return (Connection) connection.getProxy();
			}
		};
	}

	@Entity
	@Table(name = "members")
	static class Member {

		@Id
		@BloomKey(KEYS)
		String name;

		@Transient
		Runnable afterInsert;

		Member() {
		}

		Member(String name, Runnable afterInsert) {
			this.name = name;
			this.afterInsert = afterInsert;
		}

		@PostPersist
		void inserted() {
			afterInsert.run();
		}

	}

	static class Members {

		private final DatabaseClient database;

		Members(DatabaseClient database) {
			this.database = database;
		}

		@BloomAdd(filter = KEYS, key = "#name")
		Mono<Void> insert(String name) {
			return database.sql("insert into members values (:name)").bind("name", name).then();
		}

		@BloomAdd(filter = KEYS, key = "#name")
		Mono<Boolean> insertIn(TransactionalOperator transaction, String name, Mono<Boolean> then) {
			return transaction.transactional(insert(name).then(then));
		}

		@BloomGuard(filter = KEYS)
		Mono<Boolean> exists(String name) {
			return database.sql("select 1 from members where name = :name")
				.bind("name", name)
				.fetch()
				.all()
				.hasElements();
		}

		@BloomGuard(filter = KEYS, key = "#name")
		boolean existsNow(String name, EntityManager entities) {
			return entities.find(Member.class, name) != null;
		}

	}

}
