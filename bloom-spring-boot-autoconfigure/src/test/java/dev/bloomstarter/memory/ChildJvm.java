package dev.bloomstarter.memory;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

import static org.assertj.core.api.Assertions.assertThat;

/** Runs a program on this JDK and class path, with JVM options of its own. */
public final class ChildJvm {

	private ChildJvm() {
	}

	public static List<String> command(String... arguments) {
		List<String> command = new ArrayList<>(
				List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-XX:+UseG1GC",
						"-XX:TieredStopAtLevel=1", "-cp", System.getProperty("java.class.path")));
		command.addAll(List.of(arguments));
		return command;
	}

	/** Returns the program's output, once it has ended with status 0. */
	public static String run(Path directory, String... arguments) throws Exception {

		Path output = Files.createTempFile(directory, "output", ".txt");
		Process process = new ProcessBuilder(command(arguments)).directory(directory.toFile())
			.redirectErrorStream(true)
			.redirectOutput(output.toFile())
			.start();
		try {
			assertThat(process.waitFor(2, TimeUnit.MINUTES)).as("ended in time").isTrue();
		}
		finally {
			process.destroyForcibly();
		}
		String text = Files.readString(output);
		assertThat(process.exitValue()).as("exit status after: %s", text).isZero();
		// Newer JDKs warn of Unsafe.
		return text.replaceAll("(?m)^WARNING: .*\\R", "");
	}

}
