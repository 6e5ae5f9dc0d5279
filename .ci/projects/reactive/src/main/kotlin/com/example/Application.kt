package com.example

import dev.bloomstarter.IncrementalBloomFilterSource
import java.time.Instant
import java.util.function.Consumer
import org.springframework.boot.autoconfigure.SpringBootApplication
import org.springframework.boot.runApplication
import org.springframework.context.annotation.Bean
import org.springframework.r2dbc.core.DatabaseClient

@SpringBootApplication
class Application {

	@Bean
	fun emailsSource(database: DatabaseClient) = object : IncrementalBloomFilterSource {
		override fun forEachKey(sink: Consumer<Any>) =
			database.sql("select email from account").mapValue(String::class.java).all().toIterable().forEach(sink)

		// The table is small, and all keys include the recent ones.
		override fun forEachKeySince(since: Instant, sink: Consumer<Any>) = forEachKey(sink)
	}
}

fun main(args: Array<String>) {
	runApplication<Application>(*args)
}
