package dev.bloomstarter.events;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

import dev.bloomstarter.BloomGuardCounts;
import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.annotation.BloomOnce;
import dev.bloomstarter.autoconfigure.BloomAnnotationAutoConfiguration;
import dev.bloomstarter.scenario.FilterContexts;
import dev.bloomstarter.scenario.RedisInstance;
import dev.bloomstarter.scenario.RedisRequired;
import dev.bloomstarter.scenario.RedisServer;
import dev.bloomstarter.scenario.TableSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.support.TransactionTemplate;

import static dev.bloomstarter.scenario.FilterContexts.KEYS;
import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static dev.bloomstarter.scenario.FilterContexts.empty;
import static dev.bloomstarter.scenario.FilterContexts.failure;
import static dev.bloomstarter.scenario.FilterContexts.filter;
import static dev.bloomstarter.scenario.FilterContexts.keys;
import static dev.bloomstarter.scenario.FilterContexts.ready;
import static dev.bloomstarter.scenario.FilterContexts.sourced;
import static dev.bloomstarter.scenario.FilterContexts.status;
import static dev.bloomstarter.scenario.FilterContexts.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

/**
 * {@link BloomOnce} errs towards running, and {@code confirm} decides where the filter
 * cannot.
 */
class NoLostEventTests {

	@ParameterizedTest
	@ValueSource(ints = { 200_000, 20_000 })
	void dropsNoNewEventWithNoRateSet(int capacity) {
		application("expected-insertions=" + capacity).run((context) -> {
			Handlers handlers = context.getBean(Handlers.class);
			assertThat(keys("event ", 200_000).stream().filter(handlers::plain).count()).isEqualTo(200_000);
			boolean tooFull = capacity < 200_000;
			long untrusted = counts(context).eventsUntrusted(KEYS);
			assertThat(handlers.plain("event 0")).as("a repeat runs").isEqualTo(tooFull);
			assertThat(counts(context).eventsUntrusted(KEYS) - untrusted).isEqualTo(tooFull ? 1 : 0);
			assertThat(status(context).problems().toString().contains("Raise expected-insertions")).isEqualTo(tooFull);
		});
	}

	@Test
	void aStatedRateIsTheUsersRisk() {
		application("expected-insertions=1000", "false-positive-probability=0.01").run((context) -> {
			filter(context).addAll(keys("event ", 1000));
			assertThat(keys("event ", 1000)).noneMatch(context.getBean(Handlers.class)::plain);
		});
	}

	@Test
	void aFilterThatWasStoredAtTheOldDefaultOpensAndDropsNothing(@TempDir Path directory) {
		String[] settings = { "expected-insertions=1000", "snapshot.location=" + directory.resolve("keys.bloom") };
		with(empty(), settings).run((context) -> filter(context).addAll(keys("event ", 900)));
		application(settings).run((context) -> {
			assertThat(filter(context).stats().falsePositiveProbability()).isEqualTo(0.01);
			assertThat(keys("event ", 900)).allMatch(filter(context)::mightContain);
			assertThat(keys("new ", 2000)).allMatch(context.getBean(Handlers.class)::plain);
		});
	}

	@Test
	@ExtendWith(RedisRequired.class)
	void aFilterInRedisKeepsItsStoredRateThroughARebuild() throws IOException {
		String[] settings = { "backend=redis", "expected-insertions=1000", "rebuild.grace=0s" };
		try (RedisServer redis = new RedisServer()) {
			for (ApplicationContextRunner release : List.of(with(empty(), settings), application(settings))) {
				sourced(release, new TableSource(List.of("row")))
					.withBean(RedisConnectionFactory.class,
							() -> RedisInstance
								.lettuce(new RedisStandaloneConfiguration(RedisServer.HOST, redis.port())))
					.run((context) -> {
						assertThat(ready(context).stats().falsePositiveProbability()).isEqualTo(0.01);
						FilterContexts.rebuild(context);
						assertHolds(filter(context), List.of("row"));
					});
			}
		}
	}

	@Test
	void aWindowedFilterIsForEventsToo() {
		with(empty(), "type=windowed", "window=1h", "expected-insertions=10")
			.run((context) -> assertThat(filter(context).stats().falsePositiveProbability()).isEqualTo(1e-9));
	}

	@Test
	void whileLoadingAnAddTellsTheTruthAndConfirmDecides() {
		TableSource table = new TableSource(List.of()).hold();
		sourced(application("expected-insertions=10000", "rebuild.grace=0s"), table).run((context) -> {
			table.awaitScanPassed();
			assertThat(keys("new ", 1000)).allMatch(filter(context)::add).noneMatch(filter(context)::add);
			context.getBean(Ledger.class).handled.add("old");
			assertThat(Stream.of("old", "a", "a").map(context.getBean(Handlers.class)::confirmed))
				.containsExactly(false, true, false);
			table.release();
			assertHolds(ready(context), List.of("old", "a"));
		});
	}

	@ParameterizedTest
	@ValueSource(strings = { "blocking", "mono", "future" })
	void confirmIsSparedNewEventsAndIsRightOnAFullFilter(String kind) {
		application("expected-insertions=100").run((context) -> {
			Handlers handlers = context.getBean(Handlers.class);
			Predicate<String> runs = switch (kind) {
				case "mono" -> (id) -> handlers.mono(id).contextWrite(Context.of("tenant", "t")).block();
				case "future" -> (id) -> handlers.future(id).join();
				default -> handlers::confirmed;
			};
			assertThat(keys("event ", 100)).allMatch(runs);
			assertThat(counts(context).confirmsAsked(KEYS)).isZero();
			assertThat(keys("event ", 100)).noneMatch(runs);
			assertThat(counts(context).confirmsAsked(KEYS)).isEqualTo(100);
			assertThat(keys("burst ", 3000)).allMatch(runs).noneMatch(runs);
		});
	}

	@Test
	void aConfirmThatThrowsFailsTheCallAndRecordsNothing() {
		TableSource table = new TableSource(List.of()).hold();
		sourced(application("expected-insertions=10", "rebuild.grace=0s"), table).run((context) -> {
			Handlers handlers = context.getBean(Handlers.class);
			assertThatExceptionOfType(ArithmeticException.class).isThrownBy(() -> handlers.confirmed("broken"));
			assertThatIllegalStateException().isThrownBy(() -> handlers.wronglyConfirmed("secret"))
				.withMessageContaining("must give a boolean")
				.withMessageNotContaining("secret");
			assertThat(context.getBean(Ledger.class).handled).isEmpty();
			table.release();
			assertThat(ready(context).mightContainEach(List.of("broken", "secret"))).containsOnly(false);
		});
	}

	@ParameterizedTest
	@CsvSource({ "UnknownBean, unknown bean @legder", "UnknownVariable, unknown variable #di" })
	void aMisspeltConfirmStopsStartUp(String bean, String message) throws Exception {
		assertThat(failure(
				application("expected-insertions=10").withBean(Class.forName(getClass().getName() + "$" + bean)),
				InvalidSettingException.class))
			.hasMessageContainingAll("confirm", message);
	}

	@Test
	void aTransactionWithoutSynchronizationIsFollowed() {
		DataSourceTransactionManager manager = new DataSourceTransactionManager(
				new DriverManagerDataSource("jdbc:h2:mem:silent"));
		manager.setTransactionSynchronization(DataSourceTransactionManager.SYNCHRONIZATION_NEVER);
		application("expected-insertions=10").withBean(DataSourceTransactionManager.class, () -> manager)
			.run((context) -> {
				Handlers handlers = context.getBean(Handlers.class);
				for (boolean commits : new boolean[] { false, true }) {
					new TransactionTemplate(manager).executeWithoutResult((transaction) -> {
						assertThat(Stream.of("a", "a").map(handlers::plain)).containsExactly(true, false);
						if (!commits) {
							transaction.setRollbackOnly();
						}
					});
					assertThat(filter(context).mightContain("a")).isEqualTo(commits);
				}
			});
	}

	@Test
	void aTransactionThatCannotBeFollowedRecordsNothing() {
		DataSourceTransactionManager noBean = new DataSourceTransactionManager(
				new DriverManagerDataSource("jdbc:h2:mem:unseen"));
		noBean.setTransactionSynchronization(DataSourceTransactionManager.SYNCHRONIZATION_NEVER);
		application("expected-insertions=10").run((context) -> {
			new TransactionTemplate(noBean)
				.executeWithoutResult((transaction) -> context.getBean(Handlers.class).plain("a"));
			assertThat(filter(context).mightContain("a")).isFalse();
			assertThat(status(context).problems()).singleElement().asString().contains("as a bean");
		});
	}

	private static ApplicationContextRunner application(String... settings) {
		return with(empty(), settings)
			.withConfiguration(
					AutoConfigurations.of(AopAutoConfiguration.class, BloomAnnotationAutoConfiguration.class))
			.withBean("ledger", Ledger.class)
			.withBean(Handlers.class);
	}

	private static BloomGuardCounts counts(ApplicationContext context) {
		return context.getBean(BloomGuardCounts.class);
	}

	public static class Ledger {

		final Set<String> handled = ConcurrentHashMap.newKeySet();

		public boolean has(String id) {
			if (id.equals("broken")) {
				throw new ArithmeticException();
			}
			return handled.contains(id);
		}

		// Empty for a new event, and only with its subscriber's context.
		public Mono<Boolean> mono(String id) {
			return Mono.deferContextual(
					(context) -> Mono.just(context.get("tenant")).map((tenant) -> has(id)).filter((has) -> has));
		}

		public CompletableFuture<Boolean> future(String id) {
			return CompletableFuture.supplyAsync(() -> has(id));
		}

	}

	static class Handlers {

		@Autowired
		private Ledger ledger;

		@BloomOnce(filter = KEYS)
		boolean plain(String id) {
			return true;
		}

		@BloomOnce(filter = KEYS, confirm = "@ledger.has(#id)")
		boolean confirmed(String id) {
			ledger.handled.add(id);
			return true;
		}

		@BloomOnce(filter = KEYS, confirm = "#id")
		boolean wronglyConfirmed(String id) {
			return confirmed(id);
		}

		@BloomOnce(filter = KEYS, confirm = "@ledger.mono(#id)")
		Mono<Boolean> mono(String id) {
			return Mono.fromCallable(() -> confirmed(id));
		}

		@BloomOnce(filter = KEYS, confirm = "@ledger.future(#id)")
		CompletableFuture<Boolean> future(String id) {
			return CompletableFuture.completedFuture(confirmed(id));
		}

	}

	static class UnknownBean {

		@BloomOnce(filter = KEYS, confirm = "@legder.has(#id)")
		void on(String id) {
		}

	}

	static class UnknownVariable {

		@BloomOnce(filter = KEYS, confirm = "@ledger.has(#di)")
		void on(String id) {
		}

	}

}
