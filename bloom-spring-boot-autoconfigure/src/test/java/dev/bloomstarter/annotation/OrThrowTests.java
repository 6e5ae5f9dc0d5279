package dev.bloomstarter.annotation;

import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.stream.Collectors;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.dao.EmptyResultDataAccessException;
import org.springframework.http.HttpStatus;
import org.springframework.util.ClassUtils;
import org.springframework.web.server.ResponseStatusException;

import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.BloomFilterSource;
import dev.bloomstarter.BloomGuardCounts;
import dev.bloomstarter.memory.ChildJvm;

import static dev.bloomstarter.annotation.AnnotationContexts.keys;
import static dev.bloomstarter.annotation.AnnotationContexts.withBean;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

class OrThrowTests {

	private final ApplicationContextRunner runner = withBean(Users.class);

	@Test
	void constructorGetsTheArgumentsThatItNames() {
		runner.run((context) -> {
			Users users = context.getBean(Users.class);
			assertThatThrownBy(() -> users.age(7L, "acme")).isInstanceOf(NoSuchUser.class).hasMessage("acme has no 7");
			keys(context).add(7);
			assertThat(users.age(7L, "acme")).isEqualTo(30);
			assertThat(counts(context).callsSpared("keys")).isOne();
		});
	}

	@Test
	void otherConstructorsNeverGetTheKey() {
		runner.run((context) -> {
			Users users = context.getBean(Users.class);
			assertThatThrownBy(() -> users.check("a", null)).isInstanceOf(NoSuchElementException.class)
				.hasMessage(null);
			assertThatThrownBy(() -> users.find("a")).isInstanceOf(Missing.class).hasMessage("Not found");
		});
	}

	@Test
	void springsOwnExceptionsAreCreated() {
		runner.run((context) -> {
			Users users = context.getBean(Users.class);
			assertThatExceptionOfType(EmptyResultDataAccessException.class).isThrownBy(() -> users.query(7))
				.satisfies((ex) -> assertThat(ex.getExpectedSize()).isOne());
			assertThatExceptionOfType(ResponseStatusException.class).isThrownBy(() -> users.serve("a", HttpStatus.GONE))
				.satisfies((ex) -> assertThat(ex.getStatusCode()).isEqualTo(HttpStatus.NOT_FOUND));
		});
	}

	@ParameterizedTest
	@ValueSource(booleans = { true, false })
	void checkedExceptionIsThrownAsItIsOnEitherKindOfProxy(boolean classProxy) {
		withBean(Disk.class).withPropertyValues("spring.aop.proxy-target-class=" + classProxy).run((context) -> {
			assertThatThrownBy(() -> context.getBean(Sizes.class).size("a")).isInstanceOf(FileNotFoundException.class);
			keys(context).add("a");
			assertThat(context.getBean(Sizes.class).size("a")).isOne();
		});
	}

	@Test
	void onlyTheNamedExceptionIsAFalsePositive() {
		runner.run((context) -> {
			keys(context).add("a");
			Users users = context.getBean(Users.class);
			users.check("a", null);
			assertThat(users.find("a")).isEmpty();
			assertThatThrownBy(() -> users.check("a", new IllegalStateException()))
				.isInstanceOf(IllegalStateException.class);
			assertThatThrownBy(() -> users.serve("a", HttpStatus.FORBIDDEN)).hasMessageContaining("403");
			assertThat(counts(context).falsePositives("keys")).isZero();
			RuntimeException own = new NoSuchElementException();
			assertThatThrownBy(() -> users.check("a", own)).isSameAs(own);
			assertThatThrownBy(() -> users.serve("a", HttpStatus.NOT_FOUND)).hasMessageContaining("404");
			assertThat(counts(context).falsePositives("keys")).isEqualTo(2);
		});
	}

	@Test
	void unreadyFilterNeitherThrowsNorCounts() {
		runner.withBean("keysSource", BloomFilterSource.class, () -> (sink) -> sink.accept("other")).run((context) -> {
			context.getBean(BloomFilterRegistry.class).suspend("keys");
			RuntimeException own = new NoSuchElementException();
			assertThatThrownBy(() -> context.getBean(Users.class).check("a", own)).isSameAs(own);
			assertThat(counts(context).measuredFalsePositiveProbability("keys")).isNull();
		});
	}

	@Test
	void guardsWorkWithoutSpringWebAndSpringTx(@TempDir Path directory) throws Exception {
		String classPath = Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
			.filter((entry) -> !new File(entry).getName().matches("spring-(web|tx|jdbc|data).*"))
			.collect(Collectors.joining(File.pathSeparator));
		assertThat(ChildJvm.run(directory, "-cp", classPath, WithoutWeb.class.getName()))
			.contains("spared 2, false positives 2");
	}

	private static BloomGuardCounts counts(ApplicationContext context) {
		return context.getBean(BloomGuardCounts.class);
	}

	static class WithoutWeb {

		public static void main(String[] arguments) {
			assertThat(ClassUtils.isPresent("org.springframework.http.HttpEntity", null)).isFalse();
			withBean(WithoutWeb.class).run((context) -> {
				WithoutWeb bean = context.getBean(WithoutWeb.class);
				context.getBean(BloomFilterRegistry.class).get("keys").add("a");
				for (String key : new String[] { "a", "b" }) {
					assertThat(bean.find(key)).isEmpty();
					assertThatThrownBy(() -> bean.get(key)).isInstanceOf(Missing.class);
				}
				BloomGuardCounts counts = context.getBean(BloomGuardCounts.class);
				System.out.printf("spared %d, false positives %d%n", counts.callsSpared("keys"),
						counts.falsePositives("keys"));
			});
		}

		@BloomGuard(filter = "keys")
		Optional<String> find(String key) {
			return Optional.empty();
		}

		@BloomGuard(filter = "keys", orThrow = Missing.class)
		String get(String key) {
			throw new Missing("no row");
		}

	}

	static class NoSuchUser extends RuntimeException {

		NoSuchUser() {
		}

		NoSuchUser(String tenant, long id) {
			super(tenant + " has no " + id);
		}

	}

	static class Missing extends RuntimeException {

		Missing(String message) {
			super(message);
		}

	}

	interface Sizes {

		@BloomGuard(filter = "keys", orThrow = FileNotFoundException.class)
		long size(String name) throws IOException;

	}

	static class Disk implements Sizes {

		@Override
		public long size(String name) throws IOException {
			return name.length();
		}

	}

	static class Users {

		@BloomGuard(filter = "keys", key = "#id", orThrow = NoSuchUser.class)
		int age(Long id, String tenant) {
			return 30;
		}

		@BloomGuard(filter = "keys", key = "#key", orThrow = NoSuchElementException.class)
		void check(String key, RuntimeException failure) {
			if (failure != null) {
				throw failure;
			}
		}

		@BloomGuard(filter = "keys", orThrow = Missing.class)
		Optional<String> find(String message) {
			return Optional.empty();
		}

		@BloomGuard(filter = "keys", orThrow = EmptyResultDataAccessException.class)
		String query(int id) {
			return "row";
		}

		@BloomGuard(filter = "keys", key = "#key", orThrow = ResponseStatusException.class)
		String serve(String key, HttpStatus answer) {
			throw new ResponseStatusException(answer);
		}

	}

}
