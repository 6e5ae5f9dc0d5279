package dev.bloomstarter.annotation;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

import javax.sql.DataSource;

import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.BloomFilterSource;
import dev.bloomstarter.BloomGuardCounts;
import dev.bloomstarter.WritePause;
import io.netty.util.concurrent.FastThreadLocalThread;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.jdbc.autoconfigure.DataSourceTransactionManagerAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.transaction.autoconfigure.TransactionAutoConfiguration;
import org.springframework.context.ApplicationContext;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

import static dev.bloomstarter.annotation.AnnotationContexts.keys;
import static dev.bloomstarter.annotation.AnnotationContexts.withBean;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

@Timeout(30)
class FutureTests {

	private final ApplicationContextRunner runner = withBean(Service.class)
		.withBean(DataSource.class, () -> new DriverManagerDataSource("jdbc:h2:mem:"))
		.withConfiguration(AutoConfigurations.of(DataSourceTransactionManagerAutoConfiguration.class,
				TransactionAutoConfiguration.class));

	@Test
	void guardSkipsAndCounts() {
		run((context, service) -> {
			assertThat(service.exists("a", () -> completedFuture(true))).isCompletedWithValue(false);
			assertThatThrownBy(service.get("a").toCompletableFuture()::join).hasCauseInstanceOf(IOException.class);
			keys(context).add("a");
			assertThat(service.get("a")).isCompletedWithValue("a");
			CompletableFuture<Boolean> query = new CompletableFuture<>();
			CompletableFuture<Boolean> answer = service.exists("a", () -> query);
			query.complete(false);
			assertThat(answer.join()).isFalse();
			assertThat(context.getBean(BloomGuardCounts.class).falsePositives("keys")).isOne();
		});
	}

	@Test
	void methodRunsOnItsCallersThreadAndCanBeCancelled() {
		run((context, service) -> {
			Thread caller = Thread.currentThread();
			assertThat(service.insert("a", () -> completedFuture(Thread.currentThread().equals(caller))))
				.isCompletedWithValue(true);
			CompletableFuture<Boolean> work = new CompletableFuture<>();
			service.insert("b", () -> work).cancel(true);
			assertThat(work).isCancelled();
			assertThatIllegalArgumentException().isThrownBy(() -> service.insert(1.5, () -> work).join());
		});
	}

	@Test
	void eventLoopDoesNotWaitForAPause() {
		run((context, service) -> {
			CompletableFuture<Boolean> presentInMethod;
			try (WritePause pause = keys(context).pauseWrites()) {
				presentInMethod = Mono
					.fromSupplier(() -> service.insert("a", () -> completedFuture(keys(context).mightContain("a"))))
					.subscribeOn(Schedulers.parallel())
					.block();
				assertThat(presentInMethod).isNotDone();
			}
			assertThat(presentInMethod.join()).isTrue();
		});
	}

	@Test
	void threadOfNettysIsAnEventLoopToo() {
		run((context, service) -> {
			AtomicReference<CompletableFuture<Boolean>> insert = new AtomicReference<>();
			try (WritePause pause = keys(context).pauseWrites()) {
				new FastThreadLocalThread(() -> insert.set(service.insert("a", () -> completedFuture(true)))).start();
				await().until(() -> insert.get() != null);
				assertThat(insert.get()).isNotDone();
			}
			assertThat(insert.get().join()).isTrue();
		});
	}

	@Test
	void resultIsAddedEvenIfTheCallerHasCancelled() {
		run((context, service) -> {
			CompletableFuture<Long> id = new CompletableFuture<>();
			service.create(id).cancel(true);
			assertThat(id.complete(7L)).isTrue();
			await().until(() -> keys(context).mightContain(7));
			assertThat(keys(context).mightContain(8)).isFalse();
		});
	}

	@Test
	void rebuildWaitsForTheFutureOfAnAdd() {
		Set<String> rows = ConcurrentHashMap.newKeySet();
		runner.withBean("keysSource", BloomFilterSource.class, () -> (sink) -> rows.forEach(sink))
			.withPropertyValues("bloom.filters.keys.rebuild.grace=0s")
			.run((context) -> {
				BloomFilterRegistry registry = context.getBean(BloomFilterRegistry.class);
				registry.rebuild("keys").join();
				Service service = context.getBean(Service.class);
				CompletableFuture<Boolean> write = new CompletableFuture<>();
				CompletableFuture<Boolean> insert = service.insert("a", () -> write);
				assertThat(service.insert("failed", () -> failedFuture(new IOException()))).isCompletedExceptionally();
				CompletableFuture<Void> rebuild = registry.rebuild("keys");
				await().during(Duration.ofMillis(200)).until(() -> !rebuild.isDone());
				rows.add("a");
				write.complete(true);
				CompletableFuture.allOf(insert, rebuild).join();
				assertThat(keys(context).mightContainEach(List.of("a", "failed"))).containsExactly(true, false);
			});
	}

	@Test
	void removeNeedsBothTheResultAndTheCommit() {
		run((context, service) -> {
			List<String> all = List.of("rolled back", "failed", "late", "early");
			keys(context).addAll(all);
			CompletableFuture<Boolean> deleted = new CompletableFuture<>();
			List<CompletableFuture<Boolean>> calls = new ArrayList<>();
			transactions(context).executeWithoutResult((status) -> {
				calls.add(service.delete("rolled back", deleted));
				status.setRollbackOnly();
			});
			transactions(context).executeWithoutResult((status) -> {
				assertThat(service.delete("failed", failedFuture(new IOException()))).isCompletedExceptionally();
				calls.add(service.delete("late", deleted));
				calls.add(service.delete("early", completedFuture(true)));
				assertThat(keys(context).mightContain("early")).isTrue();
			});
			assertThat(keys(context).mightContainEach(all)).containsExactly(true, true, true, false);
			deleted.complete(true);
			calls.forEach(CompletableFuture::join);
			assertThat(keys(context).mightContainEach(all)).containsExactly(true, true, false, false);
		});
	}

	@Test
	void onceKeepsItsKeyUntilTheFutureEnds() {
		run((context, service) -> {
			CompletableFuture<Boolean> work = new CompletableFuture<>();
			service.handle("a", () -> work).cancel(true);
			CompletableFuture<Boolean> retry = service.handle("a", () -> completedFuture(true));
			Caller blocking = Caller.start(() -> service.handleNow("a")).waiting();
			assertThat(retry).isNotDone();
			work.completeExceptionally(new IOException());
			assertThat(List.of(retry.join(), blocking.result())).containsOnlyOnce(true);
			assertThat(service.handle("a", () -> completedFuture(true)).join()).isFalse();
		});
	}

	@Test
	void onceFollowsTheCallersTransaction() {
		run((context, service) -> {
			transactions(context).executeWithoutResult((status) -> {
				assertThat(service.handle("a", () -> completedFuture(true))).isCompletedWithValue(true);
				assertThat(service.handle("a", () -> completedFuture(true))).isCompletedWithValue(false);
				status.setRollbackOnly();
			});
			assertThat(keys(context).mightContain("a")).isFalse();
			transactions(context)
				.executeWithoutResult((status) -> assertThat(service.handle("a", () -> completedFuture(true)))
					.isCompletedWithValue(true));
			assertThat(keys(context).mightContain("a")).isTrue();
		});
	}

	@Test
	void publisherMethodStillRunsInsideItsThreadsTransaction() {
		run((context, service) -> {
			Mono<Boolean> inTransaction = service.insertWithJdbc("a");
			assertThat(keys(context).mightContain("a")).isTrue();
			assertThat(inTransaction.block()).isTrue();
			assertThat(service.deleteWithJdbc("a").block()).isTrue();
			assertThat(keys(context).mightContain("a")).isFalse();
		});
	}

	private void run(BiConsumer<ApplicationContext, Service> test) {
		runner.run((context) -> test.accept(context, context.getBean(Service.class)));
	}

	private static TransactionTemplate transactions(ApplicationContext context) {
		return context.getBean(TransactionTemplate.class);
	}

	static class Service {

		@BloomGuard(filter = "keys", key = "#key")
		CompletableFuture<Boolean> exists(String key, Supplier<CompletableFuture<Boolean>> body) {
			return body.get();
		}

		@BloomGuard(filter = "keys", orThrow = IOException.class)
		CompletionStage<String> get(String key) {
			return CompletableFuture.completedStage(key);
		}

		@BloomAdd(filter = "keys", key = "#key")
		CompletableFuture<Boolean> insert(Object key, Supplier<CompletableFuture<Boolean>> body) {
			return body.get();
		}

		@BloomAdd(filter = "keys", key = "#result")
		CompletableFuture<Long> create(CompletableFuture<Long> id) {
			return id;
		}

		@BloomRemove(filter = "keys", key = "#key")
		CompletableFuture<Boolean> delete(String key, CompletableFuture<Boolean> deleted) {
			return deleted;
		}

		@BloomOnce(filter = "keys", key = "#key")
		CompletableFuture<Boolean> handle(String key, Supplier<CompletableFuture<Boolean>> body) {
			return body.get();
		}

		@BloomOnce(filter = "keys")
		boolean handleNow(String key) {
			return true;
		}

		@Transactional
		@BloomAdd(filter = "keys")
		Mono<Boolean> insertWithJdbc(String key) {
			return Mono.just(TransactionSynchronizationManager.isActualTransactionActive());
		}

		@Transactional
		@BloomRemove(filter = "keys")
		Mono<Boolean> deleteWithJdbc(String key) {
			return Mono.just(TransactionSynchronizationManager.isActualTransactionActive());
		}

	}

}
