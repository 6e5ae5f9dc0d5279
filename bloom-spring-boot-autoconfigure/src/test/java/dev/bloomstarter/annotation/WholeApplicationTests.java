package dev.bloomstarter.annotation;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.memory.BloomFilters;
import dev.bloomstarter.memory.ChildJvm;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Import;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/** The annotations in an application that has every auto-configuration. */
@ExtendWith(OutputCaptureExtension.class)
class WholeApplicationTests {

	private static final String FILTER = "--bloom.filters.keys.expected-insertions=1000";

	@TempDir
	Path directory;

	@ParameterizedTest
	@ValueSource(booleans = { false, true })
	void workFromInitialisationToDestructionAndPullNoBeanInEarly(boolean lazy, CapturedOutput output)
			throws IOException {
		Path snapshot = directory.resolve("keys.bloom");
		try (ConfigurableApplicationContext context = SpringApplication.run(Application.class, FILTER,
				"--bloom.filters.keys.type=counting", "--bloom.defaults.trust-adds=true",
				"--bloom.defaults.audit.rate=0", "--spring.main.lazy-initialization=" + lazy,
				"--bloom.filters.keys.snapshot.location=" + snapshot)) {
			assertThat(context.getBean(Caller.class).store().has("first")).isTrue();
			assertThat(context.getBean(Store.class).has("other")).isFalse();
		}
		assertThat(output).doesNotContain("not eligible for getting processed");
		try (InputStream in = Files.newInputStream(snapshot)) {
			assertThat(BloomFilters.loadCounting(in).mightContainEach(List.of("first", "last", "other")))
				.containsExactly(true, true, false);
		}
	}

	@Test
	void mistakeGetsAFailureAnalysis(CapturedOutput output) {
		assertThatThrownBy(() -> SpringApplication.run(Application.class, FILTER))
			.isInstanceOf(InvalidSettingException.class);
		assertThat(output).containsSubsequence("APPLICATION FAILED TO START", "@BloomRemove on", "Store.delete",
				"Action:", "Set bloom.filters.keys.type to counting.");
	}

	@Test
	void workWithoutSpringTxOrAspectJ() throws Exception {
		Pattern optional = Pattern.compile(
				"tx|transaction|jdbc|sql|persistence|aspectj|spring-web|redis|data|reactor|kafka|jms|activemq|messaging");
		String classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
			.filter((entry) -> !optional.matcher(new File(entry).getName()).find())
			.collect(Collectors.joining(File.pathSeparator));
		assertThat(ChildJvm.run(directory, "-XX:TieredStopAtLevel=1", "-cp", classPath, Application.class.getName(),
				FILTER, "--bloom.filters.keys.type=counting", "--bloom.defaults.trust-adds=true",
				"--bloom.defaults.audit.rate=0"))
			.contains("before the delete true, after it false", "handled true, again false");
	}

	@EnableAutoConfiguration
	@Import({ Store.class, Caller.class })
	static class Application {

		public static void main(String[] arguments) {
			try (ConfigurableApplicationContext context = SpringApplication.run(Application.class, arguments)) {
				Store store = context.getBean(Store.class);
				boolean before = store.has("first");
				store.delete("first");
				System.out.println("before the delete " + before + ", after it " + store.has("first"));
				System.out.println("handled " + store.handle("event") + ", again " + store.handle("event"));
			}
		}

	}

	record Caller(Store store) implements InitializingBean, DisposableBean {

		@Override
		public void afterPropertiesSet() {
			store.put("first");
		}

		@Override
		public void destroy() {
			store.put("last");
		}

	}

	static class Store {

		@BloomGuard(filter = "keys")
		boolean has(String key) {
			return true;
		}

		@BloomOnce(filter = "keys")
		boolean handle(String key) {
			return true;
		}

		@BloomAdd(filter = "keys")
		void put(String key) {
		}

		@BloomRemove(filter = "keys")
		boolean delete(String key) {
			return true;
		}

	}

}
