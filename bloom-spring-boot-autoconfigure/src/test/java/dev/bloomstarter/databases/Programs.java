package dev.bloomstarter.databases;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;

import org.junit.jupiter.api.Assumptions;

import static org.assertj.core.api.Assertions.assertThat;

/** Finds the servers' programs, and skips the tests that need a missing one. */
public final class Programs {

	private static final boolean REQUIRED = Boolean.getBoolean("servers.required");

	private Programs() {
	}

	/** Returns the program's path, from the PATH or else from the other directories. */
	public static String find(String name, String... otherDirectories) {
		String[] path = System.getenv("PATH").split(File.pathSeparator, -1);
		return Stream.concat(Arrays.stream(path), Arrays.stream(otherDirectories))
			.map((directory) -> Path.of(directory).resolve(name))
			.filter(Files::isExecutable)
			.map(Path::toString)
			.findFirst()
			.orElseGet(() -> skip(name + " is not installed"));
	}

	private static String skip(String reason) {
		assertThat(REQUIRED).withFailMessage(reason).isFalse();
		System.err.println("SKIPPED: " + reason);
		return Assumptions.abort(reason);
	}

}
