package dev.bloomstarter.docs;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import dev.bloomstarter.BloomGuardCounts;
import dev.bloomstarter.autoconfigure.BloomAnnotationAutoConfiguration;
import dev.bloomstarter.events.KafkaBroker;
import dev.bloomstarter.scenario.Observations;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.io.DefaultResourceLoader;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.test.util.ReflectionTestUtils;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.ThrowingConsumer;

import static dev.bloomstarter.scenario.FilterContexts.registry;
import static dev.bloomstarter.scenario.FilterContexts.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

/**
 * Runs the README and the guides as printed. The sample's {@code OperatingGuideIT} and
 * {@code ListsPageTests} run the other two.
 */
class GuidesTests {

	@TempDir
	Path directory;

	@ParameterizedTest
	@CsvSource({ "README.md, xml java yaml sh", "docs/tables.md, java yaml java yaml yaml java sh",
			"docs/events.md, yaml java yaml java", "docs/testing.md, java java" })
	void hasNoBlockThatNothingRuns(String page, String languages) throws IOException {
		assertThat(DocPage.read(page).languages()).containsExactly(languages.split(" "));
	}

	@ParameterizedTest
	@ValueSource(booleans = { true, false })
	void guardAnEntity(boolean readme) throws Exception {
		run(readme ? DocPage.read("README.md") : tables("With JPA"), (context) -> {
			context.getBean(JdbcTemplate.class).update("insert into account (id, email) values (1, 'sql@example.com')");
			until(() -> GuidesTests.<Optional<?>>call(context, "accounts", "findByEmail", "sql@example.com")
				.isPresent());
			assertSpares(context, "emails", (i) -> call(context, "accounts", "findByEmail", i + "@example.com"),
					Optional.empty());
		});
	}

	@Test
	void guardAnIdUnderACache() throws Exception {
		run(tables("By id, with a cache"), (context) -> {
			context.getBean(JdbcTemplate.class).update("insert into product (id) values (-1)");
			until(() -> registry(context).get("productIds").mightContain(-1));
			assertThat(GuidesTests.<Optional<?>>call(context, "catalog", "find", -1L)).isPresent();
			assertSpares(context, "productIds", (i) -> call(context, "catalog", "find", (long) i), Optional.empty());
			assertThat((Map<?, ?>) context.getBean(CacheManager.class).getCache("products").getNativeCache())
				.hasSize(1);
		});
	}

	@Test
	void guardATableWithoutJpa() throws Exception {
		Files.writeString(directory.resolve("schema.sql"), "create table users (name varchar(99))");
		run(tables("Without JPA"), (context) -> {
			call(context, "users", "insert", "ada");
			assertThat(GuidesTests.<Boolean>call(context, "users", "exists", "ada")).isTrue();
			assertSpares(context, "names", (i) -> call(context, "users", "exists", "nobody " + i), false);
		});
	}

	@Test
	void testYourApplication() throws Exception {
		ClassLoader project = tables("With JPA").and(DocPage.read("docs/testing.md")).project(directory);
		SummaryGeneratingListener results = new SummaryGeneratingListener();
		inProject(project,
				() -> LauncherFactory.create()
					.execute(LauncherDiscoveryRequestBuilder.request()
						.selectors(DiscoverySelectors.selectClass(project, "guide.FilterTests"),
								DiscoverySelectors.selectClass(project, "guide.GuardTests"))
						.build(), results));
		assertThat(results.getSummary().getFailures()).extracting("exception").isEmpty();
		assertThat(results.getSummary().getTestsSucceededCount()).isEqualTo(2);
	}

	@Test
	void dropDuplicateEvents() throws Exception {
		ApplicationContextRunner application = DocPage.read("docs/events.md")
			.section("A webhook or any other method")
			.application(directory, "Events")
			.withConfiguration(
					AutoConfigurations.of(AopAutoConfiguration.class, BloomAnnotationAutoConfiguration.class));
		List<String> handled = new ArrayList<>();
		application.run((context) -> {
			assertThat(registry(context).get("events").stats().memoryBytes() / 1_000_000).isEqualTo(18);
			assertThat(handle(context, "a", () -> handled.add("a"))).isTrue();
			assertThat(handle(context, "a", () -> handled.add("a again"))).isFalse();
			assertThatIllegalStateException().isThrownBy(() -> handle(context, "b", () -> {
				throw new IllegalStateException("The handler failed");
			}));
			assertThat(handle(context, "b", () -> handled.add("b retried"))).isTrue();
		});
		for (int hours : new int[] { 23, 36 }) {
			application.withBean(Clock.class, () -> Clock.offset(Clock.systemUTC(), Duration.ofHours(hours)))
				.run((context) -> handle(context, "a", () -> handled.add("a after " + hours + " hours")));
		}
		assertThat(handled).containsExactly("a", "b retried", "a after 36 hours");
	}

	@Test
	void consumeFromKafka() throws Exception {
		KafkaBroker broker = KafkaBroker.shared();
		broker.send(broker.createTopic("orders", 1), List.of("1", "2", "1", "3"));
		Files.writeString(directory.resolve("schema.sql"), "create table shipments (order_id varchar(99))");
		run(DocPage.read("docs/events.md").section("A Kafka consumer that loses nothing"), (context) -> {
			until(() -> broker.committed("orders") == 4);
			assertThat(context.getBean(JdbcTemplate.class).queryForList("select order_id from shipments", String.class))
				.containsExactly("1", "2", "3");
			assertThat(context.getBean(BloomGuardCounts.class).confirmsAsked("orders")).isOne();
		}, "--spring.kafka.bootstrap-servers=" + broker.address(), "--spring.kafka.consumer.group-id=orders",
				"--spring.kafka.consumer.auto-offset-reset=earliest");
	}

	@Test
	void rememberCrawledPages() throws Exception {
		ApplicationContextRunner application = DocPage.read("docs/choosing.md").application(directory, "Frontier");
		for (boolean first : new boolean[] { true, false }) {
			application.run((context) -> assertThat(Stream.of("/a", "/b/../a")
				.map((path) -> GuidesTests.<Boolean>call(context, "Frontier", "claim",
						URI.create("https://example.com" + path))))
				.containsExactly(first, false));
		}
	}

	@Test
	void everyLinkHasItsTarget() throws IOException {
		List<Path> pages = new ArrayList<>(List.of(Path.of("../README.md"), Path.of("../CHANGELOG.md")));
		try (Stream<Path> docs = Files.list(Path.of("../docs"))) {
			docs.filter((file) -> file.toString().endsWith(".md")).forEach(pages::add);
		}
		List<String> broken = new ArrayList<>();
		for (Path page : pages) {
			for (MatchResult link : Pattern.compile("]\\((?!http)([^)#]*)#?([^)]*)\\)")
				.matcher(Files.readString(page))
				.results()
				.toList()) {
				Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
				if (!Files.exists(target) || !(link.group(2).isEmpty() || anchors(target).contains(link.group(2)))) {
					broken.add(page.getFileName() + link.group());
				}
			}
		}
		assertThat(broken).isEmpty();
	}

	private static List<String> anchors(Path page) throws IOException {
		return Files.readAllLines(page)
			.stream()
			.filter((line) -> line.startsWith("#"))
			.map((heading) -> heading.toLowerCase(Locale.ROOT).replaceAll("^#+ |[^\\w -]", "").replace(' ', '-'))
			.toList();
	}

	private static DocPage tables(String section) throws IOException {
		return DocPage.read("docs/tables.md").section(section);
	}

	private void run(DocPage page, ThrowingConsumer<ApplicationContext> steps, String... arguments) throws Exception {
		ClassLoader project = page.project(directory);
		SpringApplicationBuilder application = new SpringApplicationBuilder(new DefaultResourceLoader(project),
				project.loadClass("guide.Main"), Caching.class)
			.web(WebApplicationType.NONE);
		inProject(project, () -> {
			try (ConfigurableApplicationContext context = application.run(arguments)) {
				Observations.allReady(context);
				steps.accept(context);
			}
		});
	}

	private static void inProject(ClassLoader project, Runnable steps) {
		ClassLoader before = ClassUtils.overrideThreadContextClassLoader(project);
		try {
			steps.run();
		}
		finally {
			ClassUtils.overrideThreadContextClassLoader(before);
		}
	}

	// The audit and false positives let a few calls through.
	private static void assertSpares(ApplicationContext context, String filter, IntFunction<Object> miss,
			Object nothing) {
		assertThat(IntStream.range(0, 100).mapToObj(miss)).containsOnly(nothing);
		assertThat(context.getBean(BloomGuardCounts.class).callsSpared(filter)).isGreaterThan(80);
	}

	private static Boolean handle(ApplicationContext context, String id, Runnable work) {
		return call(context, "Events", "handle", id, work);
	}

	@SuppressWarnings("TypeParameterUnusedInFormals")
	private static <T> T call(ApplicationContext context, String bean, String method, Object... arguments) {
		return ReflectionTestUtils.invokeMethod(context.getBean(bean), method, arguments);
	}

	@EnableCaching
	static class Caching {

		@Bean
		CacheManager cacheManager() {
			return new ConcurrentMapCacheManager();
		}

	}

}
