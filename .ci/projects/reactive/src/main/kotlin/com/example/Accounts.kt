package com.example

import dev.bloomstarter.annotation.BloomAdd
import dev.bloomstarter.annotation.BloomGuard
import kotlinx.coroutines.flow.Flow
import org.springframework.data.annotation.Id
import org.springframework.data.relational.core.mapping.Table
import org.springframework.data.repository.kotlin.CoroutineCrudRepository
import org.springframework.data.repository.reactive.ReactiveCrudRepository
import reactor.core.publisher.Mono

@Table
data class Account(@Id val id: Long? = null, val email: String)

interface ReactiveAccounts : ReactiveCrudRepository<Account, Long> {

	@BloomGuard(filter = "emails")
	fun existsByEmail(email: String): Mono<Boolean>

	fun findByEmail(email: String): Mono<Account>
}

interface CoroutineAccounts : CoroutineCrudRepository<Account, Long> {

	@BloomGuard(filter = "emails")
	suspend fun findByEmail(email: String): Account?

	@BloomGuard(filter = "emails")
	fun findAllByEmail(email: String): Flow<Account>

	@BloomAdd(filter = "emails", key = "#entity.email")
	override suspend fun <S : Account> save(entity: S): Account
}
