package dev.bloomstarter.annotation;

import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.BloomFilterSource;
import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.BloomFilterUnavailableException;
import io.r2dbc.spi.ConnectionFactories;
import io.r2dbc.spi.ConnectionFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.boot.transaction.autoconfigure.TransactionAutoConfiguration;
import org.springframework.context.ApplicationContext;
import org.springframework.r2dbc.connection.R2dbcTransactionManager;
import org.springframework.r2dbc.core.DatabaseClient;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.reactive.TransactionalOperator;
import org.springframework.transaction.support.DefaultTransactionDefinition;

import static dev.bloomstarter.annotation.AnnotationContexts.keys;
import static dev.bloomstarter.annotation.AnnotationContexts.withBean;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_NESTED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_REQUIRED;
import static org.springframework.transaction.TransactionDefinition.PROPAGATION_REQUIRES_NEW;

@Timeout(30)
class ReactiveTransactionTests {

	private static final Mono<Boolean> FAILURE = Mono.error(IllegalStateException::new);

	private final ConnectionFactory connections = ConnectionFactories
		.get("r2dbc:h2:mem:///" + UUID.randomUUID() + "?options=DB_CLOSE_DELAY=-1");

	private final DatabaseClient database = DatabaseClient.create(connections);

	private final R2dbcTransactionManager transactions = new R2dbcTransactionManager(connections);

	private final ApplicationContextRunner runner = withBean(Service.class)
		.withBean(DatabaseClient.class, () -> database)
		.withBean(ReactiveTransactionManager.class, () -> transactions)
		.withConfiguration(AutoConfigurations.of(TransactionAutoConfiguration.class));

	@BeforeEach
	void createTable() {
		database.sql("create table users (name varchar(20))").then().block();
	}

	@Test
	void skippedCallBeginsNoTransactionAndAResultIsAddedBeforeTheCommit() {
		runner.run((context) -> {
			List<Boolean> presentAtCommit = new CopyOnWriteArrayList<>();
			atEachCommit(() -> presentAtCommit.add(keys(context).mightContain("a")));
			Service service = context.getBean(Service.class);
			assertThat(service.exists("a").block()).isFalse();
			service.create("a").block();
			assertThat(presentAtCommit).containsExactly(true);
			assertThat(service.exists("a").block()).isTrue();
		});
	}

	@Test
	void rebuildMissesNoRowOfATransactionOlderThanTheGracePeriod() {
		runWithSource("0s", (context, service) -> {
			Sinks.Empty<Void> mayGoOn = Sinks.empty();
			CompletableFuture<Boolean> inserted = new CompletableFuture<>();
			List<String> many = IntStream.range(0, 600).mapToObj((i) -> "row" + i).toList();
			CompletableFuture<Boolean> seesOwnRow = in(PROPAGATION_REQUIRED,
					service.insert(List.of("a"))
						.then(service.insert(many))
						.then(service.create("b"))
						.doOnNext((name) -> inserted.complete(true))
						.then(mayGoOn.asMono())
						.then(service.exists("a")))
				.toFuture();
			inserted.join();
			CompletableFuture<Void> rebuild = beginRebuild(context);
			assertThat(keys(context).mightContain("a")).as("until the commit").isTrue();
			List<Boolean> presentAtCommit = new CopyOnWriteArrayList<>();
			atEachCommit(() -> presentAtCommit.add(keys(context).mightContain("a")));
			mayGoOn.tryEmitEmpty();
			assertThat(seesOwnRow.join()).isTrue();
			rebuild.join();
			assertThat(presentAtCommit).containsExactly(true);
			assertThat(keys(context).mightContainEach(many)).containsOnly(true);
			assertThat(keys(context).mightContainEach(List.of("a", "b", "c"))).containsExactly(true, true, false);
		});
	}

	@Test
	void rebuildDuringASlowCommitLosesNoKey() {
		runWithSource("0s", (context, service) -> {
			List<CompletableFuture<Void>> rebuilds = new CopyOnWriteArrayList<>();
			atEachCommit(() -> rebuilds.add(beginRebuild(context)));
			service.insert(List.of("a")).block();
			rebuilds.get(0).join();
			assertThat(keys(context).mightContainEach(List.of("a", "b"))).containsExactly(true, false);
		});
	}

	@Test
	@ExtendWith(OutputCaptureExtension.class)
	void cancelledWriteIsReportedOnlyIfItsTransactionCommits(CapturedOutput output) {
		runner.withBean(Unanswered.class).run((context) -> {
			Mono<String> abandoned = context.getBean(Unanswered.class)
				.create(context.getBean(Service.class).write("a"))
				.or(Mono.delay(Duration.ZERO).thenReturn("gave up"));
			in(PROPAGATION_REQUIRED, abandoned.then(FAILURE)).onErrorComplete().block();
			assertThat(output).doesNotContain("was cancelled");
			in(PROPAGATION_REQUIRED, abandoned).block();
			assertThat(output).contains("Unanswered.create was cancelled and not rolled back");
			assertThat(database.sql("select name from users").fetch().all().count().block()).isOne();
		});
	}

	@Test
	void rebuildWaitsForACallWithATransactionInsideTheMethod() {
		runWithSource("0s", (context, service) -> {
			Sinks.Empty<Void> mayCommit = Sinks.empty();
			CompletableFuture<Boolean> inserted = new CompletableFuture<>();
			CompletableFuture<Void> call = service
				.add("a", in(PROPAGATION_REQUIRED,
						service.write("a").doOnSuccess((none) -> inserted.complete(true)).then(mayCommit.asMono())))
				.toFuture();
			inserted.join();
			CompletableFuture<Void> rebuild = beginRebuild(context);
			mayCommit.tryEmitEmpty();
			call.join();
			rebuild.join();
			assertThat(keys(context).mightContainEach(List.of("a", "b"))).containsExactly(true, false);
		});
	}

	@Test
	void cancelledCallOrTransactionNoLongerHoldsUpARebuild() {
		runWithSource("0s", (context, service) -> {
			Mono<Void> endless = service.add("a", Mono.never());
			for (Mono<Void> work : List.of(endless, in(PROPAGATION_REQUIRED, endless))) {
				CompletableFuture<Void> call = work.toFuture();
				await().pollInterval(Duration.ofMillis(5)).until(() -> keys(context).mightContain("a"));
				CompletableFuture<Void> rebuild = beginRebuild(context);
				call.cancel(true);
				rebuild.join();
				assertThat(keys(context).mightContain("a")).isFalse();
			}
		});
	}

	@Test
	void shortTransactionCountsItsKeyOnceAndSurvivesARebuild() {
		runWithSource("0s", (context, service) -> {
			service.insert(List.of("a")).block();
			assertThat(keys(context).estimatedCount("a")).isOne();
			CompletableFuture<Void> rebuild = in(PROPAGATION_REQUIRED,
					service.insert(List.of("b")).then(Mono.fromSupplier(() -> beginRebuild(context))))
				.block();
			rebuild.join();
			assertThat(keys(context).estimatedCount("b")).isOne();
			assertThat(keys(context).mightContain("c")).isFalse();
		});
	}

	@Test
	void retryOfATransactionalMethodAddsItsResult() {
		run((context, service) -> {
			AtomicInteger attempts = new AtomicInteger();
			Mono<String> work = Mono
				.defer(() -> (attempts.incrementAndGet() < 3) ? FAILURE.thenReturn("") : Mono.just("a"));
			assertThat(service.createWith(work).retry(2).block()).isEqualTo("a");
			assertThat(keys(context).mightContainEach(List.of("a", "b"))).containsExactly(true, false);
		});
	}

	@Test
	void removeWaitsForTheCommitOfItsOwnTransaction() {
		run((context, service) -> {
			List<String> all = List.of("a", "b", "c");
			service.insert(all).block();
			boolean[] beforeCommit = in(PROPAGATION_REQUIRED,
					service.delete("a")
						.then(in(PROPAGATION_REQUIRES_NEW, service.delete("b")))
						.map((rows) -> keys(context).mightContainEach(all)))
				.block();
			assertThat(beforeCommit).containsExactly(true, false, true);
			in(PROPAGATION_REQUIRED, service.delete("c").then(FAILURE)).onErrorComplete().block();
			assertThat(keys(context).mightContainEach(all)).containsExactly(false, false, true);
		});
	}

	@Test
	void rollbackToASavepointNeitherRemovesNorRecords() {
		run((context, service) -> {
			service.insert(List.of("a")).block();
			Mono<Boolean> undone = in(PROPAGATION_NESTED,
					service.delete("a").then(service.handle("dropped")).then(service.handle("retried")).then(FAILURE));
			assertThat(in(PROPAGATION_REQUIRED, undone.onErrorComplete().then(service.handle("retried"))).block())
				.isTrue();
			assertThat(service.exists("a").block()).isTrue();
			assertThat(keys(context).mightContainEach(List.of("dropped", "retried"))).containsExactly(false, true);
		});
	}

	@Test
	void onceRecordsAfterTheCommitAndRunsOncePerTransaction() {
		run((context, service) -> {
			in(PROPAGATION_REQUIRED, service.handle("a").then(FAILURE)).onErrorComplete().block();
			operator(PROPAGATION_REQUIRED).execute((status) -> {
				status.setRollbackOnly();
				return service.handle("a");
			}).blockLast();
			Mono<List<Boolean>> sideBySide = Flux.range(0, 5).flatMap((each) -> service.handle("a")).collectList();
			assertThat(in(PROPAGATION_REQUIRED,
					sideBySide.doOnNext((ran) -> assertThat(keys(context).mightContain("a")).isFalse()))
				.block()).containsOnlyOnce(true);
			assertThat(service.handle("a").block()).isFalse();
			assertThat(database.sql("select name from users").fetch().all().count().block()).isOne();
		});
	}

	@Test
	void cancelledTransactionLeavesItsKeyToTheRepeatThatWaits() {
		run((context, service) -> {
			CompletableFuture<Boolean> handled = new CompletableFuture<>();
			CompletableFuture<Object> first = in(PROPAGATION_REQUIRED,
					service.handle("a").doOnNext(handled::complete).then(Mono.never()))
				.toFuture();
			handled.join();
			CompletableFuture<Boolean> repeat = service.handle("a").toFuture();
			assertThat(repeat).isNotDone();
			first.cancel(true);
			assertThat(repeat.join()).isTrue();
		});
	}

	@Test
	void ofTwoTransactionsThatWaitForEachOtherOneFails() {
		run((context, service) -> {
			CompletableFuture<Boolean> hasA = new CompletableFuture<>();
			CompletableFuture<Boolean> hasB = new CompletableFuture<>();
			Mono<Boolean> one = service.handle("a")
				.doOnNext(hasA::complete)
				.then(Mono.fromFuture(hasB))
				.then(service.handle("b"));
			Mono<Boolean> other = service.handle("b")
				.doOnNext(hasB::complete)
				.then(Mono.fromFuture(hasA))
				.then(service.handle("a"));
			assertThat(Flux.just(one, other)
				.flatMap((batch) -> in(PROPAGATION_REQUIRED, batch).onErrorReturn(BloomFilterUnavailableException.class,
						false))
				.collectList()
				.block()).containsExactlyInAnyOrder(true, false);
		});
	}

	private void run(BiConsumer<ApplicationContext, Service> test) {
		runner.run((context) -> test.accept(context, context.getBean(Service.class)));
	}

	private void runWithSource(String grace, BiConsumer<ApplicationContext, Service> test) {
		BloomFilterSource source = (
				sink) -> database.sql("select name from users").mapValue(String.class).all().toIterable().forEach(sink);
		runner.withBean("keysSource", BloomFilterSource.class, () -> source)
			.withPropertyValues("bloom.filters.keys.rebuild.grace=" + grace)
			.run((context) -> {
				BloomFilterRegistry registry = context.getBean(BloomFilterRegistry.class);
				await().pollInterval(Duration.ofMillis(5))
					.until(() -> registry.status("keys").state() == BloomFilterState.READY);
				test.accept(context, context.getBean(Service.class));
			});
	}

	private void atEachCommit(Runnable action) {
		transactions.addListener(new TransactionExecutionListener() {
			@Override
			public void beforeCommit(TransactionExecution transaction) {
				action.run();
			}
		});
	}

	/** Returns a rebuild that has had time to end, and has not. */
	private static CompletableFuture<Void> beginRebuild(ApplicationContext context) {
		CompletableFuture<Void> rebuild = context.getBean(BloomFilterRegistry.class).rebuild("keys");
		await().pollInterval(Duration.ofMillis(20)).during(Duration.ofMillis(200)).until(() -> !rebuild.isDone());
		return rebuild;
	}

	private <T> Mono<T> in(int propagation, Mono<T> work) {
		return operator(propagation).transactional(work);
	}

	private TransactionalOperator operator(int propagation) {
		return TransactionalOperator.create(transactions, new DefaultTransactionDefinition(propagation));
	}

	// With @Transactional, Spring would mark the caller's transaction for a rollback.
	static class Unanswered {

		@BloomAdd(filter = "keys", key = "#result")
		Mono<String> create(Mono<Void> write) {
			return write.then(Mono.never());
		}

	}

	@Transactional
	static class Service {

		private final DatabaseClient database;

		Service(DatabaseClient database) {
			this.database = database;
		}

		@BloomGuard(filter = "keys")
		Mono<Boolean> exists(String name) {
			return database.sql("select 1 from users where name = :name")
				.bind("name", name)
				.fetch()
				.all()
				.hasElements();
		}

		@BloomAdd(filter = "keys")
		Mono<Void> insert(List<String> names) {
			return Flux.fromIterable(names).concatMap(this::write).then();
		}

		@BloomAdd(filter = "keys", key = "#result")
		Mono<String> create(String name) {
			return write(name).thenReturn(name);
		}

		@BloomAdd(filter = "keys", key = "#result")
		Mono<String> createWith(Mono<String> work) {
			return work;
		}

		@Transactional(propagation = Propagation.SUPPORTS)
		@BloomAdd(filter = "keys", key = "#name")
		Mono<Void> add(String name, Mono<Void> work) {
			return work;
		}

		@BloomRemove(filter = "keys")
		Mono<Long> delete(String name) {
			return database.sql("delete from users where name = :name").bind("name", name).fetch().rowsUpdated();
		}

		@BloomOnce(filter = "keys")
		Mono<Boolean> handle(String name) {
			return write(name).then(Mono.delay(Duration.ZERO)).thenReturn(true);
		}

		Mono<Void> write(String name) {
			return database.sql("insert into users values (:name)").bind("name", name).then();
		}

	}

}
