package dev.bloomstarter.annotation;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.BloomGuardCounts;
import dev.bloomstarter.memory.BloomFilters;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.boot.test.context.runner.ApplicationContextRunner;

import static dev.bloomstarter.annotation.AnnotationContexts.withBean;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

@Timeout(30)
class OnceConcurrencyTests {

	private final ApplicationContextRunner runner = withBean(Handler.class).withBean("own", BloomFilter.class,
			() -> BloomFilters.builder().expectedInsertions(1000).build());

	@ParameterizedTest
	@ValueSource(booleans = { false, true })
	void everySpellingOfAKeyWaitsAndIsThenSkipped(boolean ownBean) {
		runner.run((context) -> {
			Handler handler = context.getBean(Handler.class);
			BiPredicate<Object, Runnable> call = ownBean ? handler::own : handler::handle;
			List<Caller> waiters = new ArrayList<>();
			boolean ran = call.test(1,
					() -> Stream.of(1L, "1", new BigDecimal("1.0"), "1".getBytes(StandardCharsets.UTF_8))
						.forEach((key) -> waiters.add(Caller.start(() -> call.test(key, Work::succeed)).waiting())));
			assertThat(ran).isTrue();
			assertThat(waiters).hasSize(4).noneMatch(Caller::result);
		});
	}

	@Test
	void caseMattersAsItDoesToTheFilter() {
		runner.withPropertyValues("bloom.filters.keys.ignore-case=true").run((context) -> {
			Handler handler = context.getBean(Handler.class);
			List<Caller> waiter = new ArrayList<>();
			handler.handle("a", () -> waiter.add(Caller.start(() -> handler.handle("A", Work::succeed)).waiting()));
			assertThat(waiter.get(0).result()).isFalse();
		});
	}

	@Test
	void otherKeysAndOtherFiltersDoNotWait() {
		runner.run((context) -> {
			Handler handler = context.getBean(Handler.class);
			handler.handle("a",
					() -> assertThat(
							Caller
								.start(() -> handler.handle("A", Work::succeed) && handler.plain("a")
										&& IntStream.range(0, 900)
											.allMatch((key) -> handler.handle(key, Work::succeed)))
								.result())
						.isTrue());
		});
	}

	@Test
	void interruptEndsAWaitAndStaysSet() {
		runner.run((context) -> {
			Handler handler = context.getBean(Handler.class);
			handler.handle("secret", () -> {
				Caller waiter = Caller.start(() -> {
					assertThatThrownBy(() -> handler.handle("secret", Work::succeed))
						.isInstanceOf(BloomFilterUnavailableException.class)
						.hasMessageContainingAll("Handler.handle", "'keys'", "interrupted")
						.hasMessageNotContaining("secret");
					return Thread.interrupted();
				}).waiting();
				waiter.thread().interrupt();
				assertThat(waiter.result()).isTrue();
			});
		});
	}

	@Test
	void racingDeliveriesGiveEachKeyOneFailureAndOneSuccess() {
		runner.run((context) -> {
			Handler handler = context.getBean(Handler.class);
			AtomicIntegerArray runs = new AtomicIntegerArray(1000);
			List<Caller> callers = Stream.generate(() -> Caller.start(() -> IntStream.range(0, runs.length())
				.mapToObj((key) -> catchThrowable(() -> handler.handle(key, () -> {
					if (runs.incrementAndGet(key) == 1) {
						Work.fail();
					}
				})))
				.allMatch((failure) -> failure == null || failure instanceof ArithmeticException))).limit(4).toList();
			assertThat(callers).allMatch(Caller::result);
			assertThat(IntStream.range(0, runs.length()).map(runs::get)).containsOnly(2);
			assertThat(context.getBean(BloomGuardCounts.class).repeatsSkipped("keys")).isEqualTo(2000);
		});
	}

	static class Handler {

		@BloomOnce(filter = "keys", key = "#key")
		boolean handle(Object key, Runnable work) {
			work.run();
			return true;
		}

		@BloomOnce(filter = "own", key = "#key")
		boolean own(Object key, Runnable work) {
			work.run();
			return true;
		}

		@BloomOnce(filter = "plain")
		boolean plain(Object key) {
			return true;
		}

	}

}
