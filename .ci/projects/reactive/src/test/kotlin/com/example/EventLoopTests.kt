package com.example

import com.example.EventLoopWatch.blockingCallsDuring
import dev.bloomstarter.BloomGuardCounts
import java.nio.file.Path
import java.util.concurrent.CompletableFuture
import org.assertj.core.api.Assertions.assertThat
import org.awaitility.Awaitility.await
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.Timeout
import org.junit.jupiter.api.io.TempDir
import org.junit.jupiter.params.ParameterizedTest
import org.junit.jupiter.params.provider.EnumSource
import org.springframework.transaction.reactive.TransactionalOperator
import reactor.core.publisher.Flux
import reactor.core.publisher.Mono
import reactor.core.publisher.Sinks
import reactor.core.scheduler.Schedulers

@Timeout(180)
class EventLoopTests {

	@ParameterizedTest
	@EnumSource
	fun noAnnotationBlocksAnEventLoop(setup: Setup, @TempDir directory: Path) =
		Deployment(setup, directory, "emails.rebuild.grace=0s").whenReady {
			// Spring and Kotlin read files in a route's first call. The starter may not.
			assertThat(blockingCallsDuring { STYLES.forEach { useEveryRoute(it, "first-$it") } })
				.noneMatch(::isTheStarters)
			assertThat(blockingCallsDuring {
				STYLES.forEach { useEveryRoute(it, "second-$it") }
				answerAFlood()
				commitDuringARebuild(setup)
			}).isEmpty()
			assertThat(blockingCallsDuring { callTheFilterOnAnEventLoop(setup) }).anyMatch(::isTheStarters)
		}

	@Test
	fun withoutRedisReadsGoToTheDatabaseAndWritesRollBack(@TempDir directory: Path) =
		Deployment(Setup.REDIS, directory).whenReady {
			STYLES.forEach { useEveryRoute(it, "first-$it") }
			killRedis()
			assertThat(blockingCallsDuring {
				for (style in STYLES) {
					assertThat(send("GET", "/$style/accounts/first-$style").join()).isEqualTo(200)
					assertThat(send("PUT", "/$style/events/first-$style?fail=false").join()).isEqualTo(202)
				}
				for (style in listOf("reactor", "coroutines")) {
					assertThat(send("PUT", "/$style/accounts/lost").join()).isEqualTo(500)
					assertThat(send("GET", "/$style/accounts/lost").join()).isEqualTo(404)
				}
			}).noneMatch(::isTheStarters)
		}

	private fun Deployment.useEveryRoute(style: String, key: String) {
		fun status(method: String, path: String) = send(method, "/$style/$path").join()
		val spared = bean<BloomGuardCounts>().callsSpared("emails")
		assertThat(status("GET", "accounts/$key")).isEqualTo(404)
		assertThat(bean<BloomGuardCounts>().callsSpared("emails")).isEqualTo(spared + 1)
		assertThat(status("PUT", "accounts/$key")).isEqualTo(200)
		assertThat(status("GET", "accounts/$key")).isEqualTo(200)

		val falsePositives = bean<BloomGuardCounts>().falsePositives("emails")
		filters.get("emails").add("deleted-$key")
		assertThat(status("GET", "accounts/deleted-$key")).isEqualTo(404)
		assertThat(bean<BloomGuardCounts>().falsePositives("emails")).isEqualTo(falsePositives + 1)

		assertThat(status("PUT", "coupons/$key")).isEqualTo(200)
		assertThat(filters.get("coupons").mightContain(key)).isTrue()
		assertThat(status("DELETE", "coupons/$key")).isEqualTo(200)
		assertThat(filters.get("coupons").mightContain(key)).isFalse()

		assertThat(status("PUT", "events/$key?fail=true")).isEqualTo(503)
		val deliveries = List(4) { send("PUT", "/$style/events/$key?fail=false") }
		assertThat(deliveries.map { it.join() }).containsExactlyInAnyOrder(202, 200, 200, 200)
	}

	// Far more calls at once than a filter has threads.
	private fun Deployment.answerAFlood() {
		val controller = bean<ReactorController>()
		val statuses = Flux.range(0, 500)
			.flatMap { controller.show("stranger-$it").subscribeOn(Schedulers.parallel()) }
			.map { it.statusCode.value() }.collectList().block()
		assertThat(statuses).hasSize(500).containsOnly(404)
	}

	// With no grace period, only the transaction keeps the key: a rebuild waits for it, or on Redis it adds the key again.
	private fun Deployment.commitDuringARebuild(setup: Setup) {
		val inserted = CompletableFuture<Boolean>()
		val mayCommit = Sinks.empty<Void>()
		val work = bean<ReactorController>().create("late").then()
			.doOnSuccess { inserted.complete(true) }
			.then(mayCommit.asMono().publishOn(Schedulers.parallel()))
		val commit = bean<TransactionalOperator>().transactional(work).subscribeOn(Schedulers.parallel()).toFuture()
		inserted.join()
		val rebuild = filters.rebuild("emails")
		if (setup == Setup.REDIS) {
			rebuild.join()
			await().until { filters.get("emails").isCertainlyAbsent("late") }
		}
		mayCommit.tryEmitEmpty()
		commit.join()
		rebuild.join()
		assertThat(send("GET", "/reactor/accounts/late").join()).isEqualTo(200)
	}

	// Shows that BlockHound would notice.
	private fun Deployment.callTheFilterOnAnEventLoop(setup: Setup) {
		val emails = filters.get("emails")
		fun onEventLoop(call: () -> Boolean) = Mono.fromSupplier(call).subscribeOn(Schedulers.parallel()).toFuture()
		when (setup) {
			Setup.REDIS, Setup.NO_STALENESS -> repeat(20) { onEventLoop { emails.mightContain("stranger") }.join() }
			Setup.JOURNAL -> repeat(20) { onEventLoop { emails.add("direct-$it") }.join() }
			Setup.MEMORY -> emails.pauseWrites().use {
				val thread = CompletableFuture<Thread>()
				onEventLoop { thread.complete(Thread.currentThread()) && emails.add("direct") }
				await().until { thread.join().state == Thread.State.WAITING }
			}
		}
	}

	// The frames below the annotated method are only the way to it.
	private fun isTheStarters(trace: String) =
		"dev.bloomstarter" in trace.substringBefore("ReflectiveMethodInvocation.proceed").substringBefore("reactor.core.publisher")

	private companion object {
		val STYLES = listOf("reactor", "coroutines", "futures")
	}
}
