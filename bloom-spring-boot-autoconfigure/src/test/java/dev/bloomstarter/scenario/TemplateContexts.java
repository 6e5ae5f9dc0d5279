package dev.bloomstarter.scenario;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

import dev.bloomstarter.BloomFilter;

import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;

import static dev.bloomstarter.scenario.FilterContexts.KEYS;
import static dev.bloomstarter.scenario.FilterContexts.inMemory;
import static dev.bloomstarter.scenario.FilterContexts.registry;
import static dev.bloomstarter.scenario.FilterContexts.with;

/** Contexts whose filter "keys" is a template. */
public final class TemplateContexts {

	private TemplateContexts() {
	}

	public static ApplicationContextRunner template(String... settings) {
		return with(inMemory("template=true", "expected-insertions=100"), settings);
	}

	public static ApplicationContextRunner template(Path directory, String... settings) {
		return with(template("snapshot.location=" + directory.resolve("{name}.bloom")), settings);
	}

	public static BloomFilter made(ApplicationContext context, String id) {
		return registry(context).getOrCreate(KEYS, id);
	}

	public static BloomFilter loaded(ApplicationContext context, String id) {
		made(context, id);
		return registry(context).awaitReady(KEYS + "." + id, Duration.ofSeconds(30));
	}

	public static List<String> files(Path directory) throws IOException {
		try (Stream<Path> files = Files.walk(directory)) {
			return files.filter(Files::isRegularFile).map((file) -> directory.relativize(file).toString()).toList();
		}
	}

}
