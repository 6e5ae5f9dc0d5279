package dev.bloomstarter.annotation;

import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import com.sun.management.ThreadMXBean;
import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.BloomFilterSource;
import dev.bloomstarter.BloomGuardCounts;
import dev.bloomstarter.memory.BloomFilters;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.support.AopUtils;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;

import static dev.bloomstarter.annotation.AnnotationContexts.keys;
import static dev.bloomstarter.annotation.AnnotationContexts.withBean;
import static org.assertj.core.api.Assertions.assertThat;

class BloomGuardTests {

	private final ApplicationContextRunner runner = withBean(Finder.class);

	@Test
	void skippedCallReturnsTheEmptyValueOfItsType() {
		runner.run((context) -> {
			Finder finder = context.getBean(Finder.class);
			assertThat(finder.optional("a")).isEmpty();
			assertThat(finder.optionalInt("a")).isEmpty();
			assertThat(finder.exists(1)).isFalse();
			assertThat(finder.boxed("a")).isFalse();
			assertThat(finder.text(new User("a"))).isNull();
			assertThat(finder.bytes("a")).isNull();
			assertThat(finder.array("a")).isEmpty();
			assertThat(finder.sorted("a")).isEmpty();
			assertThat(finder.map("a")).isEmpty();
			finder.list("tenant", "a").add("the caller's own");
			assertThat(finder.list("tenant", "a")).isEmpty();
			assertThat(finder.calls()).isZero();
			assertThat(counts(context).callsSpared("keys")).isEqualTo(11);
		});
	}

	@Test
	void presentKeyReachesTheMethod() {
		runner.run((context) -> {
			keys(context).addAll(List.of("a", "tenant:b", "42"));
			Finder finder = context.getBean(Finder.class);
			assertThat(finder.optional("a")).hasValue("a");
			assertThat(finder.exists(42)).isTrue();
			assertThat(finder.text(new User("a"))).isEmpty();
			assertThat(finder.list("tenant", "b")).containsExactly("b");
			assertThat(counts(context).measuredFalsePositiveProbability("keys")).isNull();
		});
	}

	@Test
	void nullKeyPassesThroughUncounted() {
		runner.run((context) -> {
			Finder finder = context.getBean(Finder.class);
			assertThat(finder.optional(null)).isEmpty();
			assertThat(finder.text(null)).isEmpty();
			assertThat(finder.calls()).isEqualTo(2);
			assertThat(counts(context).falsePositives("keys")).isZero();
		});
	}

	@Test
	void callThatFindsNothingIsAFalsePositive() {
		runner.run((context) -> {
			keys(context).add("gone");
			Finder finder = context.getBean(Finder.class);
			Stream.of("gone", "a", "b", "c").forEach((key) -> finder.missing(key, () -> {
			}));
			assertThat(counts(context).falsePositives("keys")).isOne();
			assertThat(counts(context).measuredFalsePositiveProbability("keys")).isEqualTo(0.25);
			assertThat(counts(context).callsSpared("plain")).isZero();
		});
	}

	@ParameterizedTest
	@ValueSource(strings = { "maybe", "best-effort", "fail" })
	void unreadyFilterNeitherSkipsNorCounts(String policy) {
		runner.withPropertyValues("bloom.filters.keys.when-unready=" + policy)
			.withBean("keysSource", BloomFilterSource.class, () -> (sink) -> sink.accept("other"))
			.run((context) -> {
				BloomFilterRegistry registry = context.getBean(BloomFilterRegistry.class);
				registry.suspend("keys");
				Finder finder = context.getBean(Finder.class);
				assertThat(finder.optional("a")).hasValue("a");
				finder.missing("a", () -> {
				});
				finder.missing("a", () -> registry.resume("keys").join());
				assertThat(finder.calls()).isEqualTo(3);
				assertThat(counts(context).measuredFalsePositiveProbability("keys")).isNull();
				assertThat(finder.optional("a")).isEmpty();
			});
	}

	// A whole status would be built for each call that finds nothing.
	@Test
	void findingNothingOnAnUnreadyFilterAllocatesLittleMoreThanFindingARow() {
		runner.withBean("keysSource", BloomFilterSource.class, () -> (sink) -> sink.accept("other")).run((context) -> {
			context.getBean(BloomFilterRegistry.class).suspend("keys");
			Finder finder = context.getBean(Finder.class);
			long found = bytesPerCall(() -> finder.optional("a"));
			assertThat(bytesPerCall(() -> finder.missing("a", Work::succeed))).isLessThan(found + 128);
		});
	}

	private static long bytesPerCall(Runnable call) {
		ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
		IntStream.range(0, 1000).forEach((i) -> call.run());
		long before = threads.getCurrentThreadAllocatedBytes();
		IntStream.range(0, 1000).forEach((i) -> call.run());
		return (threads.getCurrentThreadAllocatedBytes() - before) / 1000;
	}

	@ParameterizedTest
	@ValueSource(booleans = { true, false })
	void annotationOnAGenericInterfaceWorksOnEitherKindOfProxy(boolean classProxy) {
		withBean(FlagLookup.class).withPropertyValues("spring.aop.proxy-target-class=" + classProxy).run((context) -> {
			Lookup<?> lookup = context.getBean(Lookup.class);
			assertThat(AopUtils.isCglibProxy(lookup)).isEqualTo(classProxy);
			assertThat(lookup.find("a")).isEqualTo(false);
			keys(context).add("a");
			assertThat(lookup.find("a")).isEqualTo(true);
		});
	}

	@Test
	void beanThatIsAlreadyAProxyIsGuardedAsARepositoryWouldBe() {
		ProxyFactory repository = new ProxyFactory(new Object());
		repository.addInterface(Flags.class);
		repository.addAdvice((MethodInterceptor) (call) -> true);
		runner.withBean(Flags.class, () -> (Flags) repository.getProxy()).run((context) -> {
			keys(context).add("a");
			assertThat(context.getBean(Flags.class).find("a")).isTrue();
			assertThat(context.getBean(Flags.class).find("b")).isFalse();
		});
	}

	@Test
	void applicationsOwnFilterBeanIsUsed() {
		BloomFilter own = BloomFilters.builder().expectedInsertions(1000).buildCounting();
		own.add("a");
		runner.withBean("keys", BloomFilter.class, () -> own).run((context) -> {
			assertThat(context.getBean(Finder.class).optional("a")).isPresent();
			assertThat(context.getBean(Finder.class).optional("b")).isEmpty();
		});
	}

	@Test
	void everyCallRunsWhenTheStarterIsOff() {
		runner.withPropertyValues("bloom.enabled=false")
			.run((context) -> assertThat(context.getBean(Finder.class).optional("a")).isPresent());
	}

	private static BloomGuardCounts counts(ApplicationContext context) {
		return context.getBean(BloomGuardCounts.class);
	}

	public record User(String email) {
	}

	interface Lookup<T> {

		@BloomGuard(filter = "keys", key = "#id")
		T find(String id);

	}

	interface Flags extends Lookup<Boolean> {

	}

	static class FlagLookup implements Lookup<Boolean> {

		@Override
		public Boolean find(String renamed) {
			return true;
		}

	}

	static class Finder {

		private int calls;

		int calls() {
			return calls;
		}

		@BloomGuard(filter = "keys")
		Optional<String> optional(String key) {
			return found(Optional.ofNullable(key));
		}

		@BloomGuard(filter = "keys", key = "#a0")
		OptionalInt optionalInt(String key) {
			return found(OptionalInt.of(1));
		}

		@BloomGuard(filter = "keys", key = "#id")
		boolean exists(int id) {
			return found(true);
		}

		@BloomGuard(filter = "keys")
		Boolean boxed(String key) {
			return found(true);
		}

		@BloomGuard(filter = "keys", key = "#user?.email")
		String text(User user) {
			return found("");
		}

		@BloomGuard(filter = "keys")
		byte[] bytes(String key) {
			return found(new byte[1]);
		}

		@BloomGuard(filter = "keys")
		String[] array(String key) {
			return found(new String[1]);
		}

		@BloomGuard(filter = "keys", key = "#tenant + ':' + #p1")
		List<String> list(String tenant, String key) {
			return found(List.of(key));
		}

		@BloomGuard(filter = "keys")
		SortedSet<String> sorted(String key) {
			return found(new TreeSet<>(List.of(key)));
		}

		@BloomGuard(filter = "keys")
		Map<String, String> map(String key) {
			return found(Map.of(key, key));
		}

		@BloomGuard(filter = "keys", key = "#key")
		Optional<String> missing(String key, Runnable meanwhile) {
			meanwhile.run();
			return found(Optional.empty());
		}

		private <T> T found(T value) {
			calls++;
			return value;
		}

	}

}
