package dev.bloomstarter.sample;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

/** The packaged sample as a process, which keeps its data under its working directory. */
final class SampleProcess implements AutoCloseable {

	private static final Pattern PORT = Pattern.compile("Tomcat started on port (\\d+) ");

	private final Path log;

	private final Process process;

	SampleProcess(Path directory, String... arguments) throws IOException {
		List<String> command = new ArrayList<>(
				List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-Xmx512m",
						"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-jar",
						Path.of("target", "sample-app.jar").toAbsolutePath().toString(), "--server.port=0"));
		command.addAll(List.of(arguments));
		this.log = Files.createTempFile(directory, "sample", ".log");
		this.process = new ProcessBuilder(command).directory(directory.toFile())
			.redirectErrorStream(true)
			.redirectOutput(log.toFile())
			.start();
	}

	Client awaitClient() {
		return new Client(Integer.parseInt(awaitLog(PORT).group(1)));
	}

	Matcher awaitLog(Pattern line) {
		await().atMost(Client.PATIENCE)
			.pollInterval(Duration.ofMillis(10))
			.until(() -> !process.isAlive() || line.matcher(log()).find());
		Matcher matcher = line.matcher(log());
		assertThat(matcher.find()).as("'%s' in the log:%n%s", line, log()).isTrue();
		return matcher;
	}

	String log() {
		try {
			return new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
		}
		catch (IOException ex) {
			throw new UncheckedIOException(ex);
		}
	}

	/** Sends SIGTERM, and returns the exit code. */
	int terminate() {
		process.destroy();
		return awaitExit();
	}

	/** Sends SIGKILL after a delay, and returns the exit code. */
	int killAfter(long millis) {
		CompletableFuture.delayedExecutor(millis, TimeUnit.MILLISECONDS).execute(process::destroyForcibly);
		return awaitExit();
	}

	/** Sends a signal that Java cannot, such as {@code STOP}. */
	void signal(String name) throws IOException {
		Process kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start();
		assertThat(kill.onExit().join().exitValue()).isZero();
	}

	int awaitExit() {
		return process.onExit().orTimeout(Client.PATIENCE.toSeconds(), TimeUnit.SECONDS).join().exitValue();
	}

	@Override
	public void close() {
		killAfter(0);
	}

}
