package dev.bloomstarter.databases;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

import org.springframework.dao.DataAccessException;
import org.springframework.util.FileSystemUtils;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * A real server process on loopback, and the faults that it can have. {@link Engine}
 * starts one. It ends with the JVM at the latest.
 */
public final class DatabaseServer implements AutoCloseable {

	static final String HOST = "127.0.0.1";

	private static final boolean ROOT = "root".equals(System.getProperty("user.name"));

	private final Path directory = Files.createTempDirectory("database");

	private final Path log = directory.resolve("log");

	private final AtomicInteger databases = new AtomicInteger();

	private final Launcher launcher;

	private final int port;

	private final List<String> command;

	private volatile Process process;

	DatabaseServer(Launcher launcher, ZoneOffset zone, List<String> options) throws IOException {
		Path data = directory.resolve("data");
		this.launcher = launcher;
		try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
			this.port = free.getLocalPort();
		}
		this.command = Stream.concat(launcher.serve(data, port, zone).stream(), options.stream()).toList();
		if (ROOT) {
			Files.setOwner(directory,
					directory.getFileSystem()
						.getUserPrincipalLookupService()
						.lookupPrincipalByName(launcher.systemUser()));
		}
		this.process = launch(launcher.install(data));
		Runtime.getRuntime().addShutdownHook(new Thread(this::close));
		assertThat(process.onExit().join().exitValue()).as(Files.readString(log)).isZero();
		start();
	}

	/** Creates an empty database, which lasts as long as the server. */
	public Database newDatabase() {
		String name = "test_" + databases.incrementAndGet();
		administer("create database " + name);
		return new Database(launcher.url(port, name));
	}

	/** Starts the server after a kill, on the same port and with what was committed. */
	public void start() throws IOException {
		process = launch(command);
		patiently().ignoreExceptionsInstanceOf(DataAccessException.class).until(() -> {
			assertThat(process.isAlive()).as(Files.readString(log)).isTrue();
			administer("select 1");
			return true;
		});
	}

	/** As kill -9, of all its processes. */
	public void kill() {
		freeze();
		List<ProcessHandle> children = process.descendants().toList();
		children.forEach(ProcessHandle::destroyForcibly);
		process.destroyForcibly().onExit().join();
		// An orphan that nobody reaps counts as alive, but has no command.
		patiently().until(() -> children.stream().allMatch((child) -> child.info().command().isEmpty()));
	}

	public void crashAndRestart() throws IOException {
		kill();
		start();
	}

	/** Copies its files, as a standby that stops replicating now would have them. */
	public void leaveStandbyBehind() throws IOException {
		freeze();
		try {
			FileSystemUtils.deleteRecursively(directory.resolve("standby"));
			assertThat(new ProcessBuilder("cp", "-a", "data", "standby").directory(directory.toFile())
				.start()
				.onExit()
				.join()
				.exitValue()).isZero();
		}
		finally {
			thaw();
		}
	}

	/** Kills it, and serves the standby at its address. Later transactions are lost. */
	public void failOver() throws IOException {
		kill();
		FileSystemUtils.deleteRecursively(directory.resolve("data"));
		Files.move(directory.resolve("standby"), directory.resolve("data"));
		start();
	}

	/** Kills one of its processes, as the kernel does for lack of memory. */
	public void killChild(long pid) {
		assertThat(process.descendants().filter((child) -> child.pid() == pid).map(ProcessHandle::destroyForcibly))
			.containsExactly(true);
	}

	/** Leaves connections open and unanswered. */
	public void freeze() {
		signalAll("STOP");
	}

	public void thaw() {
		signalAll("CONT");
	}

	@Override
	public void close() {
		if (process.isAlive()) {
			thaw();
			signal(launcher.stopSignal(), Stream.of(process.toHandle()));
			process.onExit().join();
		}
		try {
			FileSystemUtils.deleteRecursively(directory);
		}
		catch (IOException ex) {
			throw new UncheckedIOException(ex);
		}
	}

	private void administer(String statement) {
		new Database(launcher.url(port, launcher.builtInDatabase())).execute(statement);
	}

	// Unlike su, setpriv becomes the program, so signals reach that.
	private Process launch(List<String> program) throws IOException {
		List<String> line = new ArrayList<>();
		if (ROOT) {
			String user = launcher.systemUser();
			line.addAll(List.of(Programs.find("setpriv"), "--reuid=" + user, "--regid=" + user, "--clear-groups"));
		}
		line.addAll(program);
		return new ProcessBuilder(line).directory(directory.toFile())
			.redirectErrorStream(true)
			.redirectOutput(log.toFile())
			.start();
	}

	// The parent comes first, so that it starts no child that the signal would miss.
	private void signalAll(String name) {
		assertThat(signal(name, Stream.of(process.toHandle()))).as("the server took SIG%s", name).isTrue();
		signal(name, process.descendants());
	}

	/** Returns whether all the processes were still there. */
	private static boolean signal(String name, Stream<ProcessHandle> processes) {
		String ids = processes.map((each) -> " " + each.pid()).collect(Collectors.joining());
		try {
			return ids.isEmpty()
					|| new ProcessBuilder("sh", "-c", "kill -" + name + ids).start().onExit().join().exitValue() == 0;
		}
		catch (IOException ex) {
			throw new UncheckedIOException(ex);
		}
	}

	private static ConditionFactory patiently() {
		return Awaitility.await().pollInterval(Duration.ofMillis(20)).atMost(Duration.ofMinutes(1));
	}

}
