package com.example

import dev.bloomstarter.BloomGuardCounts
import java.nio.file.Path
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.awaitCancellation
import kotlinx.coroutines.cancelAndJoin
import kotlinx.coroutines.coroutineScope
import kotlinx.coroutines.flow.toList
import kotlinx.coroutines.launch
import kotlinx.coroutines.runBlocking
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.Timeout
import org.junit.jupiter.api.io.TempDir
import org.springframework.transaction.reactive.TransactionalOperator
import org.springframework.transaction.reactive.executeAndAwait

@Timeout(180)
class CoroutineTests {

	@Test
	fun repositoriesAndServices(@TempDir directory: Path) =
		Deployment(Setup.NO_STALENESS, directory).whenReady {
			runBlocking {
				repositoriesAreGuardedAndFeedTheFilter()
				functionResumesInItsCallersDispatcher()
				onceRecordsNeitherACancelNorARollback()
			}
		}

	private suspend fun Deployment.repositoriesAreGuardedAndFeedTheFilter() {
		val accounts = bean<CoroutineAccounts>()
		assertThat(accounts.findByEmail("ada")).isNull()
		assertThat(accounts.findAllByEmail("ada").toList()).isEmpty()
		assertThat(bean<ReactiveAccounts>().existsByEmail("ada").block()).isFalse()
		assertThat(bean<Newsletter>().issues("ada").toList()).isEmpty()
		assertThat(bean<Newsletter>().isRead("ada") { true }).isFalse()
		assertThat(bean<BloomGuardCounts>().callsSpared("emails")).isEqualTo(5)

		val ada = bean<TransactionalOperator>().executeAndAwait {
			accounts.save(Account(email = "ada")).also {
				assertThat(filters.get("emails").mightContain("ada")).describedAs("before the commit").isTrue()
			}
		}
		assertThat(accounts.findByEmail("ada")).isEqualTo(ada)
		assertThat(accounts.findAllByEmail("ada").toList()).containsExactly(ada)
		assertThat(bean<ReactiveAccounts>().existsByEmail("ada").block()).isTrue()
		assertThat(bean<Newsletter>().issues("ada").toList()).containsExactly(1, 2)
	}

	private suspend fun Deployment.functionResumesInItsCallersDispatcher() {
		val caller = Thread.currentThread()
		assertThat(bean<Newsletter>().isRead("ada") { Thread.currentThread() == caller }).isTrue()
		bean<CoroutineController>().issue("welcome")
		assertThat(Thread.currentThread()).isSameAs(caller)
	}

	private suspend fun Deployment.onceRecordsNeitherACancelNorARollback() = coroutineScope {
		val newsletter = bean<Newsletter>()
		val begun = CompletableDeferred<Unit>()
		val first = launch { newsletter.send("may") { begun.complete(Unit); awaitCancellation() } }
		begun.await()
		first.cancelAndJoin()
		var sent = 0
		bean<TransactionalOperator>().executeAndAwait {
			newsletter.send("may") { sent++ }
			it.setRollbackOnly()
		}
		repeat(2) { newsletter.send("may") { newsletter.send("may") { sent += 10 } } }
		assertThat(sent).isEqualTo(11)
	}
}
