package dev.bloomstarter.scenario;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

import dev.bloomstarter.autoconfigure.BloomActuatorAutoConfiguration;

import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.assertj.AssertableApplicationContext;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.context.runner.ContextConsumer;
import org.springframework.util.FileSystemUtils;

import static dev.bloomstarter.scenario.FilterContexts.crashCopy;
import static dev.bloomstarter.scenario.FilterContexts.stored;
import static dev.bloomstarter.scenario.FilterContexts.with;
import static org.awaitility.Awaitility.await;

/** Applications whose filter "keys" has a journal, and what a kill -9 leaves of them. */
public abstract class JournalScenario extends BackendScenario {

	public static ApplicationContextRunner journalled(Path files, String... settings) {
		return with(stored(files, "journal.store=file"), settings)
			.withConfiguration(AutoConfigurations.of(BloomActuatorAutoConfiguration.class));
	}

	/**
	 * Runs steps in an application, and returns the directory as a kill after them would
	 * leave it.
	 */
	public Path killed(ApplicationContextRunner runner, Path files, ContextConsumer<AssertableApplicationContext> steps)
			throws IOException {
		Path copy = Files.createTempDirectory(directory, "killed");
		runner.run((context) -> {
			steps.accept(context);
			// A copy is not made at one moment, so it is taken once the files are at
			// rest.
			await().pollDelay(Duration.ZERO).ignoreException(NoSuchFileException.class).until(() -> {
				Map<String, Integer> before = contents(files);
				FileSystemUtils.deleteRecursively(copy);
				crashCopy(files, copy);
				return before.equals(contents(copy)) && before.equals(contents(files));
			});
		});
		return copy;
	}

	public Path killedAfter(ContextConsumer<AssertableApplicationContext> steps, String... settings)
			throws IOException {
		Path files = Files.createTempDirectory(directory, "run");
		return killed(journalled(files, settings), files, steps);
	}

	/** Returns a checksum of each file, by name. */
	public static Map<String, Integer> contents(Path files) throws IOException {
		Map<String, Integer> contents = new TreeMap<>();
		try (Stream<Path> all = Files.list(files)) {
			for (Path file : all.filter(Files::isRegularFile).toList()) {
				contents.put(file.getFileName().toString(), Arrays.hashCode(Files.readAllBytes(file)));
			}
		}
		return contents;
	}

}
