package dev.bloomstarter.redis;

import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Collectors;

import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.memory.ChildJvm;
import dev.bloomstarter.scenario.FilterContexts;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.data.redis.connection.RedisConnectionFactory;

import static dev.bloomstarter.scenario.FilterContexts.failure;
import static dev.bloomstarter.scenario.FilterContexts.inMemory;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.mock;

/** What is refused before any server is asked. */
class RedisSettingsTests {

	private final ApplicationContextRunner shared = inMemory("backend=redis");

	@Test
	void aMissingLibraryOrConnectionFactoryIsExplained() {
		assertThat(refusal(shared.withClassLoader(new FilteredClassLoader("org.springframework.data.redis"))))
			.hasMessageContainingAll("bloom.filters.keys.backend", "not on the class path",
					"spring-boot-starter-data-redis");
		assertThat(refusal(shared)).hasMessageContaining("no RedisConnectionFactory bean");
		assertThat(refusal(shared.withPropertyValues("bloom.redis.connection-factory=other")))
			.hasMessageContaining("named 'other'");
		assertThat(refusal(shared.withBean("one", RedisConnectionFactory.class, () -> mock())
			.withBean("two", RedisConnectionFactory.class, () -> mock())))
			.hasMessageContaining("bloom.redis.connection-factory");
	}

	@ParameterizedTest
	@ValueSource(
			strings = { "key-prefix=a{b}", "key-prefix=*", "timeout=0", "poll-interval=-1s", "lease=1s", "leese=1m" })
	void aBadSettingIsNamed(String setting) {
		assertThat(refusal(shared.withPropertyValues("bloom.redis." + setting)).setting())
			.isEqualTo("bloom.redis." + setting.substring(0, setting.indexOf('=')));
	}

	@Test
	void aNameCannotLeaveItsHashTag() {
		assertThat(refusal(FilterContexts.empty().withPropertyValues("bloom.filters[a}b].backend=redis")))
			.hasMessageContaining("not a valid name");
	}

	@Test
	void anApplicationWithoutTheLibraryRuns(@TempDir Path directory) throws Exception {
		String classPath = Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
			.filter((entry) -> !entry.matches(".*(spring-data-|lettuce|jedis)[^/]*\\.jar"))
			.collect(Collectors.joining(File.pathSeparator));
		assertThat(ChildJvm.run(directory, "-cp", classPath, WithoutRedis.class.getName())).contains("added true",
				"Spring Data Redis is not on the class path");
	}

	private static InvalidSettingException refusal(ApplicationContextRunner runner) {
		return failure(runner, InvalidSettingException.class);
	}

	static final class WithoutRedis {

		public static void main(String[] arguments) {
			inMemory().run((context) -> System.out.println("added " + FilterContexts.filter(context).add("key")));
			System.out.println(failure(inMemory("backend=redis"), InvalidSettingException.class).getMessage());
		}

	}

}
