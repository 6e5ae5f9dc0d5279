package com.example

import org.springframework.r2dbc.core.DatabaseClient
import org.springframework.stereotype.Component
import reactor.core.publisher.Mono
import reactor.core.scheduler.Schedulers

/** The application's statements. H2 answers on the caller's thread, so this moves to an event loop as other drivers do. */
@Component
class Store(private val database: DatabaseClient) {

	fun insertAccount(email: String) = update("insert into account (email) values (:value)", email)

	fun insertCoupon(code: String) = update("insert into coupon values (:value)", code)

	fun deleteCoupon(code: String) = update("delete from coupon where code = :value", code)

	fun insertDelivery(event: String) = update("insert into delivery values (:value)", event)

	fun hasAccount(email: String): Mono<Boolean> = database.sql("select 1 from account where email = :value")
		.bind("value", email).fetch().all().hasElements().publishOn(Schedulers.parallel())

	private fun update(sql: String, value: String): Mono<Long> =
		database.sql(sql).bind("value", value).fetch().rowsUpdated().publishOn(Schedulers.parallel())
}
