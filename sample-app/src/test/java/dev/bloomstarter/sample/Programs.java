package dev.bloomstarter.sample;

import java.io.File;
import java.util.Arrays;
import java.util.stream.Stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

/**
 * Finds the programs that tests need. A missing one skips the test, or fails it in CI.
 */
final class Programs {

	private static final boolean REQUIRED = Boolean.getBoolean("servers.required");

	private Programs() {
	}

	static File find(String name) {
		return Arrays.stream(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
			.flatMap((directory) -> Stream.of(new File(directory, name), new File(directory, name + ".exe")))
			.filter((file) -> file.isFile() && file.canExecute())
			.map(File::getAbsoluteFile)
			.findFirst()
			.orElseGet(() -> skip(name + " is not on the PATH"));
	}

	private static File skip(String reason) {
		assertThat(REQUIRED).withFailMessage(reason).isFalse();
		System.err.println("SKIPPED: " + reason);
		return abort(reason);
	}

}
