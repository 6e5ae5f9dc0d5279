package dev.bloomstarter.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * A finished run of this JDK's {@code java}.
 *
 * @param output with its errors
 */
record Jvm(int status, String output, Duration time) {

	static Jvm run(Path directory, String input, List<String> arguments) throws Exception {
		Path in = Files.writeString(directory.resolve("input"), input);
		Path output = directory.resolve("output");
		List<String> command = new ArrayList<>(arguments);
		command.add(0, Path.of(System.getProperty("java.home"), "bin", "java").toString());
		long start = System.nanoTime();
		Process process = new ProcessBuilder(command).directory(directory.toFile())
			.redirectInput(in.toFile())
			.redirectErrorStream(true)
			.redirectOutput(output.toFile())
			.start();
		try {
			assertThat(process.waitFor(30, TimeUnit.MINUTES)).as("ended in time").isTrue();
		}
		finally {
			process.destroyForcibly();
		}
		Duration time = Duration.ofNanos(System.nanoTime() - start);
		// Newer JDKs warn of Unsafe, and any tells of options in the environment.
		return new Jvm(process.exitValue(), Files.readString(output).replaceAll("(?m)^(WARNING: |Picked up ).*\\R", ""),
				time);
	}

}
