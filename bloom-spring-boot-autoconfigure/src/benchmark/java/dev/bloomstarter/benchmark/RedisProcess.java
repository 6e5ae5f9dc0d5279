package dev.bloomstarter.benchmark;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;

import redis.clients.jedis.Jedis;

import static org.awaitility.Awaitility.await;

/** A {@code redis-server} on loopback, with default settings and no persistence. */
final class RedisProcess implements AutoCloseable {

	static final String HOST = "127.0.0.1";

	final int port;

	private final Process process;

	/** Starts it in a directory, from the data that {@link #save()} left there. */
	RedisProcess(Path directory) throws IOException {
		try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
			this.port = socket.getLocalPort();
		}
		Path log = Files.createDirectories(directory).resolve("redis.log");
		this.process = new ProcessBuilder("redis-server", "--bind", HOST, "--port", String.valueOf(port), "--save", "")
			.directory(directory.toFile())
			.redirectOutput(log.toFile())
			.start();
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
