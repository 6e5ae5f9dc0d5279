package dev.bloomstarter.annotation;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Supplier;

import dev.bloomstarter.BloomGuardCounts;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.Test;

import org.springframework.aop.Advisor;
import org.springframework.aop.support.NameMatchMethodPointcutAdvisor;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.Ordered;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;

import static dev.bloomstarter.annotation.AnnotationContexts.keys;
import static dev.bloomstarter.annotation.AnnotationContexts.withBean;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

class BloomOnceTests {

	private final ApplicationContextRunner runner = withBean(Handler.class);

	@Test
	void runsUntilItSucceedsAndThenSkipsAndCounts() {
		runner.run((context) -> {
			Handler handler = context.getBean(Handler.class);
			assertThatThrownBy(() -> handler.handle("a", Work::fail)).isInstanceOf(ArithmeticException.class);
			assertThat(handler.handle("a", () -> assertThat(keys(context).mightContain("a")).isFalse())).isTrue();
			assertThat(handler.handle("a", Work::fail)).isFalse();
			assertThat(handler.handle("b", Work::succeed)).isTrue();
			assertThat(keys(context).estimatedCount("a")).isOne();
			assertThat(context.getBean(BloomGuardCounts.class).repeatsSkipped("keys")).isOne();
			assertThat(context.getBean(BloomGuardCounts.class).callsSpared("keys")).isZero();
		});
	}

	@Test
	void skippedCallReturnsAnEmptyValueOrASuccess() {
		runner.run((context) -> {
			Handler handler = context.getBean(Handler.class);
			keys(context).add("a");
			assertThat(handler.optional("a")).isEmpty();
			assertThat(handler.list("a")).isEmpty();
			assertThat(handler.any("a", () -> "ran")).isNull();
			assertThat(handler.respond("a", 500).getStatusCode()).isEqualTo(HttpStatus.OK);
		});
	}

	@Test
	void responseThatIsNoSuccessRecordsNothing() {
		runner.run((context) -> {
			Handler handler = context.getBean(Handler.class);
			assertThat(handler.any("a", () -> ProblemDetail.forStatus(503))).isNotNull();
			assertThat(List.of(503, 404, 302, 202, 503))
				.map((status) -> handler.respond("a", status).getStatusCode().value())
				.containsExactly(503, 404, 302, 202, 200);
		});
	}

	@Test
	void nullKeyRunsAndWhatIsNoKeyDoesNot() {
		runner.run((context) -> {
			Handler handler = context.getBean(Handler.class);
			assertThat(handler.handle(null, Work::succeed)).isTrue();
			assertThat(handler.handle(null, Work::succeed)).isTrue();
			assertThatThrownBy(() -> handler.handle("a", () -> {
				handler.handle(null, Work::succeed);
				Work.fail();
			})).isInstanceOf(ArithmeticException.class);
			assertThatIllegalArgumentException().isThrownBy(() -> handler.handle(List.of("a"), Work::fail));
			assertThat(keys(context).stats().changes()).isZero();
		});
	}

	@Test
	void recordsTheKeyAsItWasGiven() {
		runner.run((context) -> {
			byte[] buffer = "a".getBytes(StandardCharsets.UTF_8);
			context.getBean(Handler.class).handle(buffer, () -> buffer[0] = 'b');
			assertThat(keys(context).mightContainEach(List.of("a", "b"))).containsExactly(true, false);
		});
	}

	@Test
	void recursiveCallRunsAndLeavesTheRecordToTheOuterOne() {
		runner.run((context) -> {
			Handler handler = context.getBean(Handler.class);
			assertThatThrownBy(() -> handler.handle(1, () -> {
				assertThat(handler.handle(BigDecimal.ONE, Work::succeed)).isTrue();
				Work.fail();
			})).isInstanceOf(ArithmeticException.class);
			assertThat(handler.handle(1, () -> handler.handle(1, Work::succeed))).isTrue();
			assertThat(keys(context).estimatedCount(1)).isOne();
		});
	}

	@Test
	void accessCheckComesBeforeASkip() {
		NameMatchMethodPointcutAdvisor check = new NameMatchMethodPointcutAdvisor((MethodInterceptor) (call) -> {
			throw new SecurityException();
		});
		check.setMappedName("list");
		// That of Spring Security's @PreAuthorize.
		check.setOrder(200);
		runner.withBean(Advisor.class, () -> check).run((context) -> {
			keys(context).add("a");
			assertThatThrownBy(() -> context.getBean(Handler.class).list("a")).isInstanceOf(SecurityException.class);
		});
	}

	@Test
	void asyncMethodIsRecordedWhenItHasRun() {
		BlockingQueue<Runnable> tasks = new LinkedBlockingQueue<>();
		withBean(Later.class).withUserConfiguration(DefaultAsync.class)
			.withBean("taskExecutor", Executor.class, () -> tasks::add)
			.run((context) -> {
				context.getBean(Later.class).handle("a", Work::fail);
				context.getBean(Later.class).handle("a", Work::succeed);
				tasks.remove().run();
				assertThat(keys(context).mightContain("a")).isFalse();
				tasks.remove().run();
				assertThat(keys(context).mightContain("a")).isTrue();
			});
	}

	@Test
	void asyncThatMayBeInsideTheAdviceStopsStartUp() {
		withBean(Later.class).withUserConfiguration(InnerAsync.class)
			.run((context) -> assertThat(context).getFailure()
				.hasMessageContainingAll("before the @Async method has run", "@EnableAsync at their defaults"));
	}

	@EnableAsync
	static class DefaultAsync {

	}

	@EnableAsync(order = Ordered.HIGHEST_PRECEDENCE)
	static class InnerAsync {

	}

	static class Later {

		@Async
		@BloomOnce(filter = "keys", key = "#key")
		public void handle(String key, Runnable work) {
			work.run();
		}

	}

	static class Handler {

		@BloomOnce(filter = "keys", key = "#key")
		boolean handle(Object key, Runnable work) {
			work.run();
			return true;
		}

		@BloomOnce(filter = "keys")
		Optional<String> optional(String key) {
			return Optional.of("ran");
		}

		@BloomOnce(filter = "keys")
		List<String> list(String key) {
			return List.of("ran");
		}

		@BloomOnce(filter = "keys", key = "#key")
		Object any(String key, Supplier<Object> result) {
			return result.get();
		}

		@BloomOnce(filter = "keys", key = "#key")
		ResponseEntity<Void> respond(String key, int status) {
			return ResponseEntity.status(status).build();
		}

	}

}
