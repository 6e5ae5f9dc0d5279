package dev.bloomstarter.annotation;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;

import javax.sql.DataSource;

import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import reactor.core.publisher.Mono;

import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.jdbc.autoconfigure.DataSourceTransactionManagerAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.transaction.autoconfigure.TransactionAutoConfiguration;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

import static dev.bloomstarter.annotation.AnnotationContexts.keys;
import static dev.bloomstarter.annotation.AnnotationContexts.withBean;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

/** One key in blocking, future and reactive methods, each pair of kinds in turn. */
@Timeout(10)
class OnceAcrossKindsTests {

	private final ApplicationContextRunner runner = withBean(Handler.class)
		.withBean(DataSource.class, () -> new DriverManagerDataSource("jdbc:h2:mem:"))
		.withConfiguration(AutoConfigurations.of(DataSourceTransactionManagerAutoConfiguration.class,
				TransactionAutoConfiguration.class));

	static Stream<Arguments> pairs() {
		return Stream.of(Kind.values())
			.flatMap((first) -> Stream.of(Kind.values()).map((second) -> Arguments.of(first, second)));
	}

	@ParameterizedTest
	@MethodSource("pairs")
	void callFromInsideTheFirstRunsAndTheFirstDecides(Kind first, Kind second) {
		runner.run((context) -> {
			Handler handler = context.getBean(Handler.class);
			assertThat(first.call(handler, "a", () -> second.call(handler, "a", () -> true))).isTrue();
			assertThatExceptionOfType(RuntimeException.class).isThrownBy(() -> first.call(handler, "b", () -> {
				second.call(handler, "b", () -> true);
				throw new IllegalStateException();
			}));
			assertThat(keys(context).estimatedCount("a")).isOne();
			assertThat(keys(context).mightContain("b")).isFalse();
			assertThat(second.call(handler, "a", () -> true)).isFalse();
		});
	}

	@ParameterizedTest
	@MethodSource("pairs")
	void laterCallInTheSameTransactionIsSkipped(Kind first, Kind second) {
		runner.run((context) -> {
			Handler handler = context.getBean(Handler.class);
			context.getBean(TransactionTemplate.class).executeWithoutResult((status) -> {
				assertThat(first.call(handler, "a", () -> true)).isTrue();
				assertThat(second.call(handler, "a", () -> true)).isFalse();
				assertThat(keys(context).mightContain("a")).isFalse();
			});
			assertThat(keys(context).mightContainEach(List.of("a", "b"))).containsExactly(true, false);
		});
	}

	@ParameterizedTest
	@MethodSource("pairs")
	void callRunsWhileTheFirstOnesTransactionIsSuspended(Kind first, Kind second) {
		runner.run((context) -> {
			Handler handler = context.getBean(Handler.class);
			TransactionTemplate outside = new TransactionTemplate(context.getBean(PlatformTransactionManager.class));
			outside.setPropagationBehavior(TransactionDefinition.PROPAGATION_NOT_SUPPORTED);
			context.getBean(TransactionTemplate.class).executeWithoutResult((status) -> {
				first.call(handler, "a", () -> true);
				outside.executeWithoutResult((none) -> assertThat(second.call(handler, "a", () -> true)).isTrue());
				status.setRollbackOnly();
			});
			assertThat(keys(context).mightContainEach(List.of("a", "b"))).containsExactly(true, false);
		});
	}

	@ParameterizedTest
	@EnumSource
	void rollbackToASavepointUndoesOnlyTheCallsAfterIt(Kind kind) {
		runner.run((context) -> {
			Handler handler = context.getBean(Handler.class);
			context.getBean(TransactionTemplate.class).executeWithoutResult((status) -> {
				kind.call(handler, "before", () -> true);
				Object savepoint = status.createSavepoint();
				kind.call(handler, "after", () -> true);
				status.rollbackToSavepoint(savepoint);
			});
			assertThat(keys(context).mightContainEach(List.of("before", "after"))).containsExactly(true, false);
		});
	}

	enum Kind {

		BLOCKING, FUTURE, MONO;

		boolean call(Handler handler, String key, Supplier<Boolean> work) {
			return switch (this) {
				case BLOCKING -> handler.blocking(key, work);
				case FUTURE -> handler.future(key, work).orTimeout(5, TimeUnit.SECONDS).join();
				case MONO -> handler.mono(key, work).block(Duration.ofSeconds(5));
			};
		}

	}

	static class Handler {

		@BloomOnce(filter = "keys", key = "#key")
		boolean blocking(String key, Supplier<Boolean> work) {
			return work.get();
		}

		@BloomOnce(filter = "keys", key = "#key")
		CompletableFuture<Boolean> future(String key, Supplier<Boolean> work) {
			return CompletableFuture.completedFuture(work.get());
		}

		@BloomOnce(filter = "keys", key = "#key")
		Mono<Boolean> mono(String key, Supplier<Boolean> work) {
			return Mono.fromSupplier(work);
		}

	}

}
