package com.example

import dev.bloomstarter.BloomFilterRegistry
import dev.bloomstarter.BloomFilterState
import java.net.InetAddress
import java.net.ServerSocket
import java.net.URI
import java.net.http.HttpClient
import java.net.http.HttpRequest
import java.net.http.HttpResponse
import java.nio.file.Path
import java.time.Duration
import java.util.concurrent.CompletableFuture
import org.awaitility.Awaitility.await
import org.springframework.boot.runApplication

/** The ways to keep the filters. */
enum class Setup(vararg val properties: String) {
	MEMORY,
	JOURNAL(*listOf("emails", "events", "coupons").flatMap {
		listOf("$it.snapshot.location=\${directory}/$it.bloom", "$it.journal.store=file", "$it.journal.sync=0")
	}.toTypedArray()),
	NO_STALENESS("emails.source.follow=1s", "emails.max-staleness=0"),
	REDIS("emails.backend=redis", "events.backend=redis"),
}

/** The application on loopback, with a Redis server of its own if it needs one. */
class Deployment(setup: Setup, directory: Path, vararg properties: String) : AutoCloseable {

	private val redisPort = ServerSocket(0, 1, InetAddress.getLoopbackAddress()).use { it.localPort }

	private val redis = if (setup == Setup.REDIS) startRedis(directory) else null

	val context = try {
		runApplication<Application>("--server.address=127.0.0.1", "--server.port=0", "--directory=$directory",
			"--spring.data.redis.host=127.0.0.1", "--spring.data.redis.port=$redisPort",
			*(setup.properties.asList() + properties).map { "--bloom.filters.$it" }.toTypedArray())
	} catch (ex: Exception) {
		redis?.destroy()
		throw ex
	}

	val filters: BloomFilterRegistry = bean()

	private val client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()

	inline fun <reified T : Any> bean(): T = context.getBean(T::class.java)

	fun whenReady(test: Deployment.() -> Unit) = use {
		// A new filter on Redis that has no source waits to be told that it may start empty.
		if (redis != null) filters.resume("events").join()
		await().atMost(PATIENCE).until { filters.names().all { filters.status(it).state() == BloomFilterState.READY } }
		test()
	}

	/** Returns the response's status. */
	fun send(method: String, path: String): CompletableFuture<Int> {
		val uri = URI("http://127.0.0.1:${context.environment.getProperty("local.server.port")}$path")
		val request = HttpRequest.newBuilder(uri).method(method, HttpRequest.BodyPublishers.noBody()).timeout(PATIENCE)
		return client.sendAsync(request.build(), HttpResponse.BodyHandlers.discarding()).thenApply { it.statusCode() }
	}

	fun killRedis() {
		redis?.destroyForcibly()?.waitFor()
	}

	override fun close() {
		context.close()
		killRedis()
	}

	private fun startRedis(directory: Path): Process {
		val log = directory.resolve("redis.log").toFile()
		val server = ProcessBuilder("redis-server", "--bind", "127.0.0.1", "--port", "$redisPort", "--save", "")
			.directory(directory.toFile()).redirectErrorStream(true).redirectOutput(log).start()
		await().atMost(PATIENCE).until { "Ready to accept" in log.readText() }
		return server
	}

	private companion object {
		val PATIENCE: Duration = Duration.ofSeconds(60)
	}
}
