package dev.bloomstarter.release;

import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;

import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.BloomFilterSource;
import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.IncrementalBloomFilterSource;
import dev.bloomstarter.TemplateBloomFilterSource;
import dev.bloomstarter.annotation.BloomGuard;
import dev.bloomstarter.annotation.BloomOnce;
import dev.bloomstarter.memory.BloomFilters;

import static org.awaitility.Awaitility.await;

/**
 * A web application whose filters, between them, show every field and meter of the
 * releases. It describes them in lines that do not vary between runs.
 */
final class MonitoredApplication implements AutoCloseable {

	/** Fields whose text is one of a few words, which clients compare. */
	private static final Set<String> WORDS = Set.of("type", "backend", "hash", "state", "status", "restored",
			"snapshot", "store");

	private final HttpClient client = HttpClient.newHttpClient();

	private final ConfigurableApplicationContext context;

	private final BloomFilterRegistry registry;

	private final Path directory;

	MonitoredApplication(Path directory) throws IOException {
		this.directory = directory;
		// With no state file beside it, a snapshot counts as left by a crash.
		try (OutputStream out = Files.newOutputStream(directory.resolve("crashed.bloom"))) {
			BloomFilters.builder().expectedInsertions(10).build().save(out);
		}
		this.context = SpringApplication.run(Beans.class, "--directory=" + directory,
				"--spring.config.location=classpath:dev/bloomstarter/release/monitored.yml");
		this.registry = context.getBean(BloomFilterRegistry.class);
	}

	/** Returns each route's status code, and the path and kind of each field. */
	Set<String> responses() throws IOException, InterruptedException {
		Set<String> lines = new TreeSet<>();
		context.getBean(Lookup.class).find("absent");
		awaitLoaded("followed");
		context.getBean(Lookup.class).audited("absent");
		context.getBean(Lookup.class).handle("event");
		context.getBean(Lookup.class).handle("event");
		registry.getOrCreate("tenants", "acme").add("key");
		registry.getOrCreate("tenants", "offline");
		await().until(() -> registry.templateStatus("tenants").degraded() == 1
				&& registry.status("tenants.acme").state() == BloomFilterState.READY);
		FileSystemUtils.deleteRecursively(directory.resolve("lost"));
		awaitLoaded("counting");
		await().until(() -> registry.status("unavailable").state() == BloomFilterState.UNAVAILABLE);
		for (String route : List.of("counting/save", "unsaved/save", "plain/rebuild", "plain/unknown", "unknown/save",
				"followed/save", "journalled/save", "tenants.acme/save")) {
			describe("POST", "bloomfilters/" + route, lines);
		}
		for (String route : List.of("bloomfilters", "bloomfilters/plain", "bloomfilters/unknown", "health/bloom",
				"bloomfilters/tenants", "bloomfilters/tenants.acme")) {
			describe("GET", route, lines);
		}
		// These start work in the background, so their fields vary.
		for (String operation : List.of("suspend", "resume", "rebuild")) {
			String route = "bloomfilters/counting/" + operation;
			lines.add("POST " + route + " " + send("POST", route).statusCode());
			if (!operation.equals("suspend")) {
				awaitLoaded("counting");
			}
		}
		return lines;
	}

	/** Returns each meter's name, kind, unit and tags. */
	Set<String> meters() {
		return context.getBean(MeterRegistry.class)
			.getMeters()
			.stream()
			.map(Meter::getId)
			.filter((id) -> id.getName().startsWith("bloom."))
			.map((id) -> id.getName() + " " + id.getType() + " unit=" + Optional.ofNullable(id.getBaseUnit()).orElse("")
					+ id.getTags()
						.stream()
						.map((tag) -> " " + tag.getKey() + "=" + tag.getValue())
						.collect(Collectors.joining()))
			.collect(Collectors.toCollection(TreeSet::new));
	}

	private void awaitLoaded(String name) {
		await().until(() -> registry.status(name),
				(status) -> status.state() == BloomFilterState.READY && !status.source().running());
	}

	private void describe(String method, String route, Set<String> lines) throws IOException, InterruptedException {
		HttpResponse<String> response = send(method, route);
		lines.add(method + " " + route + " " + response.statusCode());
		// The bodies of 400 and 404 are Spring Boot's.
		if (response.statusCode() != 400 && response.statusCode() != 404) {
			describe(method + " " + route + " $", JsonMapper.shared().readTree(response.body()), lines);
		}
	}

	private static void describe(String path, JsonNode node, Set<String> lines) {
		if (node.isObject()) {
			node.properties().forEach((field) -> describe(path + "." + field.getKey(), field.getValue(), lines));
		}
		else if (node.isArray()) {
			lines.add(path + " ARRAY");
			node.forEach((element) -> describe(path + "[]", element, lines));
		}
		else if (WORDS.contains(path.substring(path.lastIndexOf('.') + 1))) {
			lines.add(path + " " + node);
		}
		else {
			lines.add(path + " " + (node.isIntegralNumber() ? "INTEGER" : node.getNodeType()));
		}
	}

	private HttpResponse<String> send(String method, String route) throws IOException, InterruptedException {
		URI uri = URI.create(
				"http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port") + "/actuator/" + route);
		return client.send(HttpRequest.newBuilder(uri).method(method, HttpRequest.BodyPublishers.noBody()).build(),
				HttpResponse.BodyHandlers.ofString());
	}

	@Override
	public void close() {
		context.close();
	}

	@EnableAutoConfiguration
	@Import(Lookup.class)
	static class Beans {

		@Bean
		BloomFilterSource countingSource() {
			return (sink) -> sink.accept("row");
		}

		@Bean
		BloomFilterSource followedSource() {
			return new IncrementalBloomFilterSource() {

				@Override
				public void forEachKey(Consumer<Object> sink) {
					sink.accept("row");
				}

				@Override
				public void forEachKeySince(Instant since, Consumer<Object> sink) {
					sink.accept("row");
				}

			};
		}

		@Bean
		TemplateBloomFilterSource tenantsSource() {
			return (id, sink) -> {
				if (id.equals("offline")) {
					throw new IOException("the table is offline");
				}
				sink.accept("row");
			};
		}

		@Bean
		BloomFilterSource unavailableSource() {
			return (sink) -> {
				throw new IOException("the table is offline");
			};
		}

	}

	static class Lookup {

		@BloomGuard(filter = "plain")
		public Optional<String> find(String key) {
			return Optional.empty();
		}

		@BloomGuard(filter = "followed")
		public Optional<String> audited(String key) {
			return Optional.empty();
		}

		@BloomOnce(filter = "journalled")
		public void handle(String event) {
		}

	}

}
