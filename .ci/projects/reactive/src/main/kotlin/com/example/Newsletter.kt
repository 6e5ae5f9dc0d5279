package com.example

import dev.bloomstarter.annotation.BloomGuard
import dev.bloomstarter.annotation.BloomOnce
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.flowOf
import org.springframework.stereotype.Service

/** Coroutine methods that take their work from the caller. */
@Service
class Newsletter {

	@BloomGuard(filter = "emails", key = "#email")
	suspend fun isRead(email: String, answer: suspend () -> Boolean): Boolean = answer()

	@BloomGuard(filter = "emails")
	suspend fun issues(email: String): Flow<Int> = flowOf(1, 2)

	@BloomOnce(filter = "events", key = "#issue")
	suspend fun send(issue: String, work: suspend () -> Unit) = work()
}
