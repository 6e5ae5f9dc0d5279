package dev.bloomstarter.scenario;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisException;

import org.springframework.util.FileSystemUtils;

import static dev.bloomstarter.scenario.FilterContexts.until;
import static org.assertj.core.api.Assertions.assertThat;

/** A real server process on loopback, and the faults that it can have. */
public final class RedisServer implements AutoCloseable {

	/** The program to run; set the property to a path to try another, such as Valkey. */
	public static final String PROGRAM = System.getProperty("redis.program", "redis-server");

	public static final String HOST = "127.0.0.1";

	private final Path directory = Files.createTempDirectory("redis");

	private final List<String> options;

	private final boolean sentinel;

	private int port = freePort();

	private Process process;

	public RedisServer(String... options) throws IOException {
		this(List.of(options), false);
	}

	private RedisServer(List<String> options, boolean sentinel) throws IOException {
		this.options = options;
		this.sentinel = sentinel;
		start();
	}

	/** Starts a Sentinel that calls that server "primary", and is quick to replace it. */
	public static RedisServer sentinelOf(RedisServer primary) throws IOException {
		return new RedisServer(
				List.of("sentinel monitor primary " + HOST + " " + primary.port + " 1",
						"sentinel down-after-milliseconds primary 1000", "sentinel failover-timeout primary 3000"),
				true);
	}

	public static int freePort() throws IOException {
		try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
			return socket.getLocalPort();
		}
	}

	public int port() {
		return port;
	}

	/** Starts the server, from the file of the last SAVE if there was one. */
	public void start() throws IOException {
		List<String> command = new ArrayList<>(List.of(PROGRAM, "--bind", HOST, "--port", String.valueOf(port),
				"--save", "", "--repl-diskless-sync-delay", "0"));
		command.addAll(options);
		if (sentinel) {
			command = List.of(PROGRAM, Files.write(directory.resolve("sentinel.conf"), options).toString(),
					"--sentinel", "--bind", HOST, "--port", String.valueOf(port));
		}
		Path log = directory.resolve("log");
		process = new ProcessBuilder(command).directory(directory.toFile())
			.redirectErrorStream(true)
			.redirectOutput(log.toFile())
			.start();
		until(() -> {
			assertThat(process.isAlive()).as(Files.readString(log)).isTrue();
			try {
				return Files.readString(log).contains(sentinel ? "+monitor" : "Ready to accept")
						&& call(Jedis::ping).equals("PONG");
			}
			catch (JedisException ex) {
				return false;
			}
		});
	}

	public <T> T call(Function<Jedis, T> command) {
		try (Jedis jedis = new Jedis(HOST, port, 10_000)) {
			return command.apply(jedis);
		}
	}

	public void run(Consumer<Jedis> commands) {
		call((jedis) -> {
			commands.accept(jedis);
			return null;
		});
	}

	public String replicationId() {
		return call((jedis) -> jedis.info("replication")).replaceAll("(?s).*master_replid:(\\w{40}).*", "$1");
	}

	/** As kill -9. */
	public void kill() {
		process.destroyForcibly().onExit().join();
	}

	public void crashAndRestart() throws IOException {
		kill();
		start();
	}

	public void freeze() throws Exception {
		signal("STOP");
	}

	public void thaw() throws Exception {
		signal("CONT");
	}

	/** Takes the address of a server that has died, as a failover does. */
	public void takeOver(RedisServer dead) {
		run((jedis) -> jedis.configSet("port", String.valueOf(dead.port)));
		port = dead.port;
	}

	private void signal(String name) throws Exception {
		assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start().waitFor()).isZero();
	}

	@Override
	public void close() throws IOException {
		kill();
		FileSystemUtils.deleteRecursively(directory);
	}

}
