package dev.bloomstarter.benchmark;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

import redis.clients.jedis.Jedis;

import static org.awaitility.Awaitility.await;

/** A {@code redis-server} on loopback, by default without persistence. */
final class RedisProcess implements AutoCloseable {

	static final String HOST = "127.0.0.1";

	final int port;

	private final Process process;

	/** Starts it in a directory, from the data that {@link #save()} left there. */
	RedisProcess(Path directory, String... options) throws IOException {
		try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
			this.port = socket.getLocalPort();
		}
		Path log = Files.createDirectories(directory).resolve("redis.log");
		this.process = new ProcessBuilder(Stream
			.concat(Stream.of("redis-server", "--bind", HOST, "--port", String.valueOf(port), "--save", ""),
					Stream.of(options))
			.toList()).directory(directory.toFile()).redirectOutput(log.toFile()).start();
		await().until(() -> Files.readString(log).contains("Ready to accept"));
	}

	void save() {
		try (Jedis jedis = new Jedis(HOST, port)) {
			jedis.save();
		}
	}

	void flush() {
		try (Jedis jedis = new Jedis(HOST, port)) {
			jedis.flushAll();
		}
	}

	@Override
	public void close() {
		process.destroyForcibly().onExit().join();
	}

}
