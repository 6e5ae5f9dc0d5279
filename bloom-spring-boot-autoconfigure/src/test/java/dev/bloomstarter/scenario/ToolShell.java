package dev.bloomstarter.scenario;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

import dev.bloomstarter.cli.BloomTool;

import static org.assertj.core.api.Assertions.assertThat;

/** Runs a script from the docs, in which {@code bloom} is the command-line tool. */
public final class ToolShell {

	private static final String TOOL = "bloom() { \"$JAVA\" -XX:TieredStopAtLevel=1 " + BloomTool.class.getName()
			+ " \"$@\"; }\n";

	private ToolShell() {
	}

	/** Returns what it prints, and fails if a command does. */
	public static String run(Path directory, String script) throws Exception {
		Path output = directory.resolve("output");
		Path errors = directory.resolve("errors");
		ProcessBuilder shell = new ProcessBuilder("sh", "-ec", TOOL + script).directory(directory.toFile())
			.redirectOutput(output.toFile())
			.redirectError(errors.toFile());
		shell.environment().put("JAVA", Path.of(System.getProperty("java.home"), "bin", "java").toString());
		shell.environment().put("CLASSPATH", System.getProperty("java.class.path"));
		Process process = shell.start();
		try {
			assertThat(process.waitFor(2, TimeUnit.MINUTES)).as("ended in time").isTrue();
		}
		finally {
			process.destroyForcibly();
		}
		assertThat(process.exitValue()).as(Files.readString(errors)).isZero();
		return Files.readString(output);
	}

}
