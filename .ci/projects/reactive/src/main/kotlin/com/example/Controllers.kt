package com.example

import dev.bloomstarter.annotation.BloomAdd
import dev.bloomstarter.annotation.BloomGuard
import dev.bloomstarter.annotation.BloomOnce
import dev.bloomstarter.annotation.BloomRemove
import java.util.concurrent.CompletableFuture
import kotlinx.coroutines.reactor.awaitSingle
import org.springframework.http.HttpStatus
import org.springframework.http.ResponseEntity
import org.springframework.transaction.annotation.Transactional
import org.springframework.web.bind.annotation.DeleteMapping
import org.springframework.web.bind.annotation.GetMapping
import org.springframework.web.bind.annotation.PathVariable
import org.springframework.web.bind.annotation.PutMapping
import org.springframework.web.bind.annotation.RequestMapping
import org.springframework.web.bind.annotation.RequestParam
import org.springframework.web.bind.annotation.RestController
import org.springframework.web.server.ResponseStatusException
import reactor.core.publisher.Flux
import reactor.core.publisher.Mono

// The same routes in each style.

@RestController
@RequestMapping("/reactor")
class ReactorController(private val store: Store) {

	@GetMapping("/accounts/{email}")
	@BloomGuard(filter = "emails")
	fun show(@PathVariable email: String): Mono<ResponseEntity<String>> = store.hasAccount(email).map(::found)

	@PutMapping("/accounts/{email}")
	@Transactional
	@BloomAdd(filter = "emails", key = "#result")
	fun create(@PathVariable email: String): Flux<String> = store.insertAccount(email).thenMany(Flux.just(email))

	@PutMapping("/coupons/{code}")
	@Transactional
	@BloomAdd(filter = "coupons")
	fun issue(@PathVariable code: String): Mono<Void> = store.insertCoupon(code).then()

	@DeleteMapping("/coupons/{code}")
	@Transactional
	@BloomRemove(filter = "coupons")
	fun redeem(@PathVariable code: String): Mono<Long> = store.deleteCoupon(code)

	@PutMapping("/events/{id}")
	@Transactional
	@BloomOnce(filter = "events", key = "#id")
	fun receive(@PathVariable id: String, @RequestParam fail: Boolean): Mono<ResponseEntity<Void>> =
		store.insertDelivery(id).map { handled(fail) }
}

@RestController
@RequestMapping("/coroutines")
class CoroutineController(private val store: Store) {

	@GetMapping("/accounts/{email}")
	@BloomGuard(filter = "emails", orThrow = ResponseStatusException::class)
	suspend fun show(@PathVariable email: String): String =
		if (store.hasAccount(email).awaitSingle()) "found" else throw ResponseStatusException(HttpStatus.NOT_FOUND)

	@PutMapping("/accounts/{email}")
	@Transactional
	@BloomAdd(filter = "emails", key = "#result")
	suspend fun create(@PathVariable email: String): String = store.insertAccount(email).thenReturn(email).awaitSingle()

	@PutMapping("/coupons/{code}")
	@Transactional
	@BloomAdd(filter = "coupons")
	suspend fun issue(@PathVariable code: String) {
		store.insertCoupon(code).awaitSingle()
	}

	@DeleteMapping("/coupons/{code}")
	@Transactional
	@BloomRemove(filter = "coupons")
	suspend fun redeem(@PathVariable code: String): Long = store.deleteCoupon(code).awaitSingle()

	@PutMapping("/events/{id}")
	@Transactional
	@BloomOnce(filter = "events", key = "#id")
	suspend fun receive(@PathVariable id: String, @RequestParam fail: Boolean): ResponseEntity<Void> {
		store.insertDelivery(id).awaitSingle()
		return handled(fail)
	}
}

@RestController
@RequestMapping("/futures")
class FutureController(private val store: Store) {

	@GetMapping("/accounts/{email}")
	@BloomGuard(filter = "emails")
	fun show(@PathVariable email: String): CompletableFuture<ResponseEntity<String>?> =
		store.hasAccount(email).map(::found).toFuture()

	@PutMapping("/accounts/{email}")
	@BloomAdd(filter = "emails", key = "#result")
	fun create(@PathVariable email: String): CompletableFuture<String?> =
		store.insertAccount(email).thenReturn(email).toFuture()

	@PutMapping("/coupons/{code}")
	@BloomAdd(filter = "coupons")
	fun issue(@PathVariable code: String): CompletableFuture<Long?> = store.insertCoupon(code).toFuture()

	@DeleteMapping("/coupons/{code}")
	@BloomRemove(filter = "coupons")
	fun redeem(@PathVariable code: String): CompletableFuture<Long?> = store.deleteCoupon(code).toFuture()

	@PutMapping("/events/{id}")
	@BloomOnce(filter = "events", key = "#id")
	fun receive(@PathVariable id: String, @RequestParam fail: Boolean): CompletableFuture<ResponseEntity<Void>?> =
		store.insertDelivery(id).map { handled(fail) }.toFuture()
}

private fun found(exists: Boolean): ResponseEntity<String> =
	if (exists) ResponseEntity.ok("found") else ResponseEntity.notFound().build()

private fun handled(fail: Boolean): ResponseEntity<Void> =
	if (fail) throw ResponseStatusException(HttpStatus.SERVICE_UNAVAILABLE) else ResponseEntity.accepted().build()
