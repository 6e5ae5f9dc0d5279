package dev.bloomstarter.docs;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomGuardCounts;
import dev.bloomstarter.SnapshotStatus;
import dev.bloomstarter.autoconfigure.BloomAnnotationAutoConfiguration;
import dev.bloomstarter.databases.Database;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceTransactionManagerAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.JdbcClientAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.JdbcTemplateAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.transaction.autoconfigure.TransactionAutoConfiguration;
import org.springframework.context.ApplicationContext;
import org.springframework.test.util.ReflectionTestUtils;

import static dev.bloomstarter.scenario.FilterContexts.keys;
import static dev.bloomstarter.scenario.FilterContexts.registry;
import static dev.bloomstarter.scenario.Observations.allReady;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

/** Runs each recipe of {@code docs/recipes.md} as printed, and across a restart. */
class RecipesTests {

	@TempDir
	Path directory;

	@Test
	void hasNoSnippetThatNothingRuns() throws IOException {
		assertThat(page().languages()).containsExactly("sql", "yaml", "java", "yaml", "java", "yaml", "java");
	}

	@Test
	void guardATable() throws Exception {
		DocPage recipe = page().section("Guard a table");
		Database database = new Database("jdbc:h2:" + directory.resolve("users")).execute(recipe.code("sql"),
				"insert into users values ('old@example.com', 'Old')");
		ApplicationContextRunner application = recipe.application(directory, "Users")
			.withConfiguration(AutoConfigurations.of(DataSourceAutoConfiguration.class,
					JdbcTemplateAutoConfiguration.class, JdbcClientAutoConfiguration.class,
					DataSourceTransactionManagerAutoConfiguration.class, TransactionAutoConfiguration.class,
					AopAutoConfiguration.class, BloomAnnotationAutoConfiguration.class))
			.withPropertyValues("spring.datasource.url=" + database.url(), "spring.datasource.username=");
		application.run((context) -> {
			allReady(context);
			ReflectionTestUtils.invokeMethod(context.getBean("Users"), "insert", "new@example.com", "New");
			assertThat(findName(context, "old@example.com")).contains("Old");
			assertThat(findName(context, "new@example.com")).contains("New");
			assertSparesAQuery(context);
		});
		database.execute("insert into users (email, name) values ('offline@example.com', 'Offline')");
		application.run((context) -> {
			allReady(context);
			assertThat(registry(context).status("emails").snapshot().restore()).isEqualTo(SnapshotStatus.Restore.CLEAN);
			assertThat(findName(context, "old@example.com")).contains("Old");
			assertThat(findName(context, "offline@example.com")).contains("Offline");
			assertSparesAQuery(context);
		});
	}

	@Test
	void dropDuplicateEvents() throws Exception {
		ApplicationContextRunner application = page().section("Drop duplicate events")
			.application(directory, "Events")
			.withConfiguration(
					AutoConfigurations.of(AopAutoConfiguration.class, BloomAnnotationAutoConfiguration.class));
		List<String> handled = new ArrayList<>();
		application.run((context) -> {
			assertThat(handleOnce(context, "a", () -> handled.add("a"))).isTrue();
			assertThat(handleOnce(context, "a", () -> handled.add("a again"))).isFalse();
			assertThatIllegalStateException().isThrownBy(() -> handleOnce(context, "b", () -> {
				throw new IllegalStateException("The handler failed");
			}));
			assertThat(handleOnce(context, "b", () -> handled.add("b retried"))).isTrue();
		});
		for (int hours : new int[] { 23, 36 }) {
			application.withBean(Clock.class, () -> Clock.offset(Clock.systemUTC(), Duration.ofHours(hours)))
				.run((context) -> handleOnce(context, "a", () -> handled.add("a after " + hours + " hours")));
		}
		assertThat(handled).containsExactly("a", "b retried", "a after 36 hours");
	}

	@Test
	void rememberCrawledUrls() throws Exception {
		ApplicationContextRunner application = page().section("Remember crawled URLs")
			.application(directory, "Frontier");
		List<String> paths = keys("/", 100);
		application.run((context) -> {
			assertThat(paths).allMatch((path) -> claim(context, path));
			assertThat(claim(context, "/archive/../7#top")).isFalse();
			BloomFilter crawled = registry(context).get("crawled");
			crawled.addAll(keys("https://example.com/more/", 110_000));
			assertThat(crawled.stats().parts()).as("layers, past the first guess").hasSize(2);
		});
		application.run((context) -> {
			assertThat(paths).noneMatch((path) -> claim(context, path));
			assertThat(claim(context, "/more/109999")).isFalse();
			assertThat(keys("/new/", 100)).allMatch((path) -> claim(context, path));
		});
	}

	private static DocPage page() throws IOException {
		return DocPage.read("docs/recipes.md");
	}

	private static void assertSparesAQuery(ApplicationContext context) {
		// The audit may run any one call.
		for (int i = 0; i < 10; i++) {
			assertThat(findName(context, "nobody" + i + "@example.com")).isEmpty();
		}
		assertThat(context.getBean(BloomGuardCounts.class).callsSpared("emails")).isGreaterThan(5);
	}

	private static Optional<String> findName(ApplicationContext context, String email) {
		return ReflectionTestUtils.invokeMethod(context.getBean("Users"), "findName", email);
	}

	private static Boolean handleOnce(ApplicationContext context, String id, Runnable handler) {
		return ReflectionTestUtils.invokeMethod(context.getBean("Events"), "handleOnce", id, handler);
	}

	private static Boolean claim(ApplicationContext context, String path) {
		return ReflectionTestUtils.invokeMethod(context.getBean("Frontier"), "claim",
				URI.create("https://example.com" + path));
	}

}
