package dev.bloomstarter.annotation;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomGuardBypass;
import dev.bloomstarter.BloomGuardCounts;
import dev.bloomstarter.WritePause;
import dev.bloomstarter.memory.BloomFilters;
import org.aopalliance.intercept.MethodInterceptor;
import org.aspectj.lang.JoinPoint;
import org.aspectj.lang.annotation.Aspect;
import org.aspectj.lang.annotation.Before;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.reactivestreams.Publisher;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.util.context.Context;

import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.target.EmptyTargetSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.http.ResponseEntity;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;

import static dev.bloomstarter.annotation.AnnotationContexts.keys;
import static dev.bloomstarter.annotation.AnnotationContexts.withBean;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

@Timeout(30)
class PublisherTests {

	private final ApplicationContextRunner runner = withBean(Service.class);

	@Test
	void guardDecidesAtEachSubscription() {
		run((context, service) -> {
			AtomicInteger calls = new AtomicInteger();
			Mono<String> row = service.find("a", () -> Mono.just("row " + calls.incrementAndGet()));
			assertThat(row.block()).isNull();
			keys(context).add("a");
			assertThat(calls).hasValue(0);
			assertThat(row.block()).isEqualTo("row 1");
			assertThat(row.block()).isEqualTo("row 2");
			assertThat(service.find(null, () -> Mono.just("no key")).block()).isEqualTo("no key");
			assertThat(counts(context).callsSpared("keys")).isOne();
		});
	}

	@Test
	void skippedCallGivesTheEmptyValueOrTheException() {
		run((context, service) -> {
			assertThat(service.exists("a").block()).isFalse();
			assertThat(service.show("a").block().getStatusCode().value()).isEqualTo(404);
			assertThat(service.list("a").block()).isEmpty();
			assertThat(Flux.from(service.flags("a")).collectList().block()).isEmpty();
			Mono<String> row = service.get("a", Mono::empty);
			assertThatThrownBy(row::block).hasCauseInstanceOf(IOException.class);
			keys(context).add("a");
			assertThat(service.exists("a").block()).isTrue();
			assertThat(Flux.from(service.flags("a")).collectList().block()).containsExactly(false);
			assertThat(counts(context).falsePositives("keys")).isZero();
		});
	}

	@Test
	void findingNothingIsAFalsePositiveButACancelOrAnotherErrorIsNot() {
		run((context, service) -> {
			keys(context).add("a");
			service.find("a", Mono::never).subscribe().dispose();
			service.find("a", () -> Mono.error(new IllegalStateException())).onErrorComplete().block();
			assertThat(counts(context).falsePositives("keys")).isZero();
			service.find("a", Mono::empty).block();
			service.get("a", () -> Mono.error(new IOException())).onErrorComplete().block();
			assertThat(counts(context).falsePositives("keys")).isEqualTo(2);
		});
	}

	@Test
	void auditRunsTheCallAndAddsTheKeyOfARow() {
		runner.withPropertyValues("bloom.filters.keys.audit.rate=1").run((context) -> {
			Service service = context.getBean(Service.class);
			assertThat(service.find("none", Mono::empty).block()).isNull();
			assertThat(service.find("hidden", () -> Mono.just("row")).block()).isEqualTo("row");
			assertThat(keys(context).mightContainEach(List.of("none", "hidden"))).containsExactly(false, true);
			assertThat(counts(context).callsAudited("keys")).isEqualTo(2);
			assertThat(counts(context).falseNegatives("keys")).isOne();
		});
	}

	@Test
	void lookupInMemoryAndBypassStayOnTheSubscribersThread() {
		Thread subscriber = Thread.currentThread();
		runner.withBean(BloomGuardBypass.class, () -> (filter) -> Thread.currentThread().equals(subscriber))
			.run((context) -> {
				keys(context).add("a");
				for (String key : List.of("a", "bypassed")) {
					assertThat(context.getBean(Service.class)
						.find(key, () -> Mono.just(Thread.currentThread().getName()))
						.toFuture()).isCompletedWithValue(subscriber.getName());
				}
			});
	}

	// The thread that has paused the writes is refused if it tries to write itself.
	@Test
	void addWaitsForAPauseOnAnotherThreadAndBeforeTheMethod() {
		run((context, service) -> {
			BloomFilter keys = keys(context);
			Mono<Boolean> insert = service.insert("a", () -> Mono.just(keys.mightContain("a")));
			CompletableFuture<Boolean> presentInMethod;
			try (WritePause pause = keys.pauseWrites()) {
				presentInMethod = insert.toFuture();
				assertThat(presentInMethod).isNotDone();
			}
			assertThat(presentInMethod.join()).isTrue();
			assertThat(keys(context).estimatedCount("a")).isOne();
		});
	}

	@Test
	void eachResultIsAddedBeforeItIsSeenAndAnErrorDoesNotOvertakeIt() {
		run((context, service) -> {
			Flux<Long> ids = service.create(Flux.just(1L, 2L).concatWith(Flux.error(new IllegalStateException())));
			assertThat(ids.map(keys(context)::mightContain).onErrorReturn(false).collectList().block())
				.containsExactly(true, true, false);
			assertThat(keys(context).mightContain(3)).isFalse();
		});
	}

	@Test
	void writeThatNothingWouldRollBackOutlivesACancel() {
		run((context, service) -> {
			Sinks.One<Long> id = Sinks.one();
			service.createOne(id.asMono()).subscribe().dispose();
			id.tryEmitValue(7L);
			await().until(() -> keys(context).mightContain(7));
			Mono<Long> fromContext = Mono.deferContextual((subscriber) -> Mono.just(subscriber.get("id")));
			assertThat(service.createOne(fromContext).contextWrite(Context.of("id", 8L)).block()).isEqualTo(8);
			assertThat(service.createOne(Mono.empty()).block()).isNull();
			assertThatIllegalStateException()
				.isThrownBy(service.createOne(Mono.error(new IllegalStateException()))::block);
			assertThat(keys(context).mightContainEach(List.of(8, 9))).containsExactly(true, false);
		});
	}

	@Test
	void cancelledFluxOfResultsRunsToItsEndAndHeedsDemandUntilThen() {
		run((context, service) -> {
			AtomicLong emitted = new AtomicLong();
			Flux<Long> ids = Flux.range(1, 500).map(Long::valueOf).doOnNext(emitted::set);
			Disposable slow = service.create(ids).concatMap((id) -> Mono.never(), 0).subscribe();
			await().until(() -> keys(context).mightContain(1));
			assertThat(emitted).hasValueLessThan(100);
			slow.dispose();
			await().until(() -> keys(context).mightContain(500));
			assertThat(keys(context).mightContainEach(LongStream.rangeClosed(1, 500).toArray())).containsOnly(true);
			assertThat(keys(context).mightContain(501)).isFalse();
		});
	}

	@Test
	void readGoesOnWhileEveryThreadWaitsToAdd() {
		run((context, service) -> {
			keys(context).add("a");
			CompletableFuture<Long> inserts;
			try (WritePause pause = keys(context).pauseWrites()) {
				inserts = Flux.range(0, 100)
					.flatMap((key) -> service.insert(key, () -> Mono.just(true)))
					.count()
					.toFuture();
				assertThat(service.find("a", Mono::empty).toFuture()).isCompletedWithValue(null);
				assertThat(inserts).isNotDone();
			}
			assertThat(inserts.join()).isEqualTo(100);
			assertThat(counts(context).falsePositives("keys")).isOne();
		});
	}

	@Test
	void methodKeepsTheThreadOfAServletRequest() {
		run((context, service) -> {
			RequestContextHolder
				.setRequestAttributes(ProxyFactory.getProxy(RequestAttributes.class, EmptyTargetSource.INSTANCE));
			try {
				assertThat(service.insert("a", () -> Mono.just(RequestContextHolder.getRequestAttributes() != null))
					.block()).isTrue();
			}
			finally {
				RequestContextHolder.resetRequestAttributes();
			}
			assertThat(keys(context).mightContain("a")).isTrue();
		});
	}

	@Test
	void filterOfTheApplicationsOwnIsNeverCalledOnTheSubscribersThread() {
		BloomFilter bits = BloomFilters.builder().expectedInsertions(100).build();
		Set<Thread> callers = ConcurrentHashMap.newKeySet();
		ProxyFactory own = new ProxyFactory(BloomFilter.class, (MethodInterceptor) (call) -> {
			callers.add(Thread.currentThread());
			return call.getMethod().invoke(bits, call.getArguments());
		});
		withBean(OwnFiltersUser.class).withBean("own", BloomFilter.class, () -> (BloomFilter) own.getProxy())
			.run((context) -> {
				OwnFiltersUser user = context.getBean(OwnFiltersUser.class);
				callers.clear();
				assertThat(Stream.of(user.exists("a"), user.handle("a"), user.handle("a"), user.exists("a"))
					.map(Mono::block)).containsExactly(false, true, false, true);
				assertThat(callers).isNotEmpty().doesNotContain(Thread.currentThread());
			});
	}

	@Test
	void keyThatCannotBeAddedFailsTheSubscriptionBeforeTheMethod() {
		run((context, service) -> {
			Mono<Boolean> insert = service.insert(1.5, () -> Mono.error(new AssertionError("ran")));
			assertThatIllegalArgumentException().isThrownBy(insert::block);
		});
	}

	@Test
	void removeNeedsACompletionThatReportsTheRows() {
		run((context, service) -> {
			List<String> all = List.of("a", "b", "c");
			keys(context).addAll(all);
			service.delete(all, Mono.just(0L)).block();
			service.delete(all, Mono.just(2L)).block();
			service.delete(all, Mono.empty()).block();
			service.delete(all, Mono.<Long>error(new IllegalStateException())).onErrorComplete().block();
			service.deleteEach(all, Flux.just(3L)).blockLast();
			service.deleteEach(all, Flux.just(1L, 1L, 1L).concatWith(Flux.never())).take(3).blockLast();
			assertThat(keys(context).mightContainEach(all)).containsOnly(true);
			service.delete(List.of("a"), Mono.just(1L)).block();
			service.purge(Flux.just("b")).blockLast();
			assertThat(keys(context).mightContainEach(all)).containsExactly(false, false, true);
		});
	}

	@Test
	void onceRecordsOnlyASuccess() {
		run((context, service) -> {
			service.handle("a", () -> Mono.error(new IllegalStateException())).onErrorComplete().block();
			service.handle("a", Mono::never).subscribe().dispose();
			service.receive("a", 503).block();
			assertThat(keys(context).mightContain("a")).isFalse();
			assertThat(service.receive("a", 201).block().getStatusCode().value()).isEqualTo(201);
			assertThat(service.receive("a", 201).block().getStatusCode().value()).isEqualTo(200);
			assertThat(service.handle("a", () -> Mono.just(true)).block()).isFalse();
			assertThat(counts(context).repeatsSkipped("keys")).isEqualTo(2);
		});
	}

	@Test
	void repeatsWaitWithoutAThreadAndOneOfThemRunsAfterAFailure() {
		run((context, service) -> {
			Sinks.One<Boolean> first = Sinks.one();
			service.handle("a", first::asMono).onErrorComplete().subscribe();
			service.handle("a", () -> Mono.just(true)).subscribe().dispose();
			CompletableFuture<List<Boolean>> repeats = Flux.range(0, 200)
				.flatMap((each) -> service.handle("a", () -> Mono.just(true)))
				.collectList()
				.toFuture();
			assertThat(service.handle("b", () -> Mono.just(true)).block()).isTrue();
			assertThat(repeats).isNotDone();
			first.tryEmitError(new IllegalStateException());
			assertThat(repeats.join()).hasSize(200).containsOnlyOnce(true);
		});
	}

	@Test
	void onceDoesNotWaitForTheCallThatItIsAPartOf() {
		run((context, service) -> {
			assertThat(service.handle("a", () -> service.handle("a", () -> Mono.just(true))).block()).isTrue();
			assertThat(keys(context).estimatedCount("a")).isOne();
		});
	}

	@Test
	void aspectInsideSeesEverySubscription() {
		runner.withBean(Tracer.class).run((context) -> {
			Mono<Boolean> insert = context.getBean(Service.class).insert("a", () -> Mono.just(true));
			assertThat(insert.repeat(1).collectList().block()).containsExactly(true, true);
			assertThat(context.getBean(Tracer.class).keys).containsExactly("a", "a");
		});
	}

	private void run(BiConsumer<ApplicationContext, Service> test) {
		runner.run((context) -> test.accept(context, context.getBean(Service.class)));
	}

	private static BloomGuardCounts counts(ApplicationContext context) {
		return context.getBean(BloomGuardCounts.class);
	}

	@Aspect
	static class Tracer {

		final List<Object> keys = new CopyOnWriteArrayList<>();

		@Before("execution(* dev.bloomstarter.annotation.PublisherTests.Service.insert(..))")
		void trace(JoinPoint call) {
			keys.add(call.getArgs()[0]);
		}

	}

	static class OwnFiltersUser {

		@BloomGuard(filter = "own")
		Mono<Boolean> exists(String key) {
			return Mono.just(true);
		}

		@BloomOnce(filter = "own")
		Mono<Boolean> handle(String key) {
			return Mono.just(true);
		}

	}

	static class Service {

		@BloomGuard(filter = "keys", key = "#key")
		Mono<String> find(String key, Supplier<Mono<String>> body) {
			return body.get();
		}

		@BloomGuard(filter = "keys", key = "#key", orThrow = IOException.class)
		Mono<String> get(String key, Supplier<Mono<String>> body) {
			return body.get();
		}

		@BloomGuard(filter = "keys")
		Mono<Boolean> exists(String key) {
			return Mono.just(true);
		}

		@BloomGuard(filter = "keys")
		Mono<ResponseEntity<String>> show(String key) {
			return Mono.just(ResponseEntity.ok(key));
		}

		@BloomGuard(filter = "keys")
		Mono<List<String>> list(String key) {
			return Mono.just(List.of(key));
		}

		@BloomGuard(filter = "keys")
		Publisher<Boolean> flags(String key) {
			return Flux.just(false);
		}

		@BloomAdd(filter = "keys", key = "#key")
		Mono<Boolean> insert(Object key, Supplier<Mono<Boolean>> body) {
			return body.get();
		}

		@BloomAdd(filter = "keys", key = "#result")
		Flux<Long> create(Flux<Long> ids) {
			return ids;
		}

		@BloomAdd(filter = "keys", key = "#result")
		Mono<Long> createOne(Mono<Long> id) {
			return id;
		}

		@BloomRemove(filter = "keys", key = "#keys")
		Mono<Long> delete(List<String> keys, Mono<Long> rows) {
			return rows;
		}

		@BloomRemove(filter = "keys", key = "#keys")
		Flux<Long> deleteEach(List<String> keys, Flux<Long> ids) {
			return ids;
		}

		@BloomRemove(filter = "keys", key = "#result")
		Flux<String> purge(Flux<String> keys) {
			return keys;
		}

		@BloomOnce(filter = "keys", key = "#key")
		Mono<Boolean> handle(String key, Supplier<Mono<Boolean>> body) {
			return body.get();
		}

		@BloomOnce(filter = "keys", key = "#key")
		Mono<ResponseEntity<Void>> receive(String key, int status) {
			return Mono.just(ResponseEntity.status(status).build());
		}

	}

}
