package dev.bloomstarter.docs;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import javax.tools.ToolProvider;

import dev.bloomstarter.scenario.FilterContexts;

import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.io.FileSystemResource;

import static org.assertj.core.api.Assertions.assertThat;

/** A page of the docs, or a section of one, whose blocks make an application. */
record DocPage(String text) {

	private static final Pattern BLOCK = Pattern.compile("(?s)```(\\w*)\\R(.*?)```");

	// What a reader's IDE would add.
	private static final String IMPORTS = """
			import java.net.IDN;
			import java.net.URI;
			import java.nio.charset.StandardCharsets;
			import java.util.HexFormat;
			import java.util.Locale;
			import java.util.Optional;
			import dev.bloomstarter.*;
			import dev.bloomstarter.annotation.*;
			import dev.bloomstarter.jpa.*;
			import dev.bloomstarter.test.*;
			import jakarta.persistence.*;
			import org.junit.jupiter.api.Test;
			import org.springframework.beans.factory.annotation.Autowired;
			import org.springframework.boot.test.context.SpringBootTest;
			import org.springframework.cache.annotation.Cacheable;
			import org.springframework.data.jpa.repository.JpaRepository;
			import org.springframework.kafka.annotation.KafkaListener;
			import static org.assertj.core.api.Assertions.assertThat;
			import org.springframework.beans.factory.annotation.Qualifier;
			import org.springframework.jdbc.core.simple.JdbcClient;
			import org.springframework.stereotype.*;
			import org.springframework.transaction.annotation.Transactional;
			""";

	/** Takes a path from the project's root. */
	static DocPage read(String path) throws IOException {
		return new DocPage(Files.readString(Path.of("..", path)));
	}

	DocPage section(String heading) {
		return Stream.of(text.split("(?m)^## ", -1))
			.filter((section) -> section.lines().findFirst().orElse("").equals(heading))
			.map(DocPage::new)
			.findFirst()
			.orElseThrow(() -> new AssertionError("No section " + heading));
	}

	List<String> languages() {
		return blocks().map((block) -> block.group(1)).toList();
	}

	/** Returns all blocks in a language, joined. */
	String code(String language) {
		return blocks().filter((block) -> block.group(1).equals(language))
			.map((block) -> block.group(2))
			.collect(Collectors.joining());
	}

	/**
	 * Returns an application with the YAML as its settings and the Java as a bean, which
	 * is named as its class is. The directory stands in for {@code data}.
	 */
	ApplicationContextRunner application(Path directory, String className) throws Exception {
		Path yaml = writeSettings(directory);
		var settings = new YamlPropertySourceLoader().load("page", new FileSystemResource(yaml)).get(0);
		ClassLoader classes = compile(directory, className, IMPORTS + code("java"));
		return FilterContexts.empty()
			.withClassLoader(classes)
			.withInitializer((context) -> context.getEnvironment().getPropertySources().addLast(settings))
			.withBean(className, classes.loadClass(className));
	}

	private Path writeSettings(Path directory) throws IOException {
		return Files.writeString(directory.resolve("application.yml"),
				code("yaml").replace("location: data/", "location: " + directory + "/"));
	}

	DocPage and(DocPage other) {
		return new DocPage(text + other.text);
	}

	/**
	 * Returns a whole Spring Boot project with the page's Java and YAML, whose main class
	 * is {@code guide.Main}.
	 */
	ClassLoader project(Path directory) throws IOException {
		writeSettings(directory);
		return compile(directory, "Main", "package guide;" + IMPORTS + code("java")
				+ "@org.springframework.boot.autoconfigure.SpringBootApplication class Main {}");
	}

	// A loader of a directory holds no file open, so it needs no closing.
	private static ClassLoader compile(Path directory, String className, String code) throws IOException {
		Path source = Files.writeString(directory.resolve(className + ".java"), code);
		assertThat(ToolProvider.getSystemJavaCompiler()
			.run(null, null, null, "-proc:none", "-parameters", "-d", directory.toString(), "-cp",
					System.getProperty("java.class.path"), source.toString()))
			.as("javac's exit status")
			.isZero();
		return new URLClassLoader(new URL[] { directory.toUri().toURL() }, DocPage.class.getClassLoader());
	}

	private Stream<MatchResult> blocks() {
		return BLOCK.matcher(text).results();
	}

}
