package dev.bloomstarter.annotation;

import java.util.List;
import java.util.concurrent.CompletableFuture;

import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.autoconfigure.BloomAnnotationAutoConfiguration;
import dev.bloomstarter.scenario.RedisInstance;
import dev.bloomstarter.scenario.RedisRequired;
import dev.bloomstarter.scenario.RedisScenario;
import dev.bloomstarter.scenario.RedisServer;
import dev.bloomstarter.scenario.TableSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;

import static dev.bloomstarter.scenario.FilterContexts.KEYS;
import static dev.bloomstarter.scenario.FilterContexts.inMemory;
import static dev.bloomstarter.scenario.FilterContexts.keys;
import static dev.bloomstarter.scenario.FilterContexts.ready;
import static dev.bloomstarter.scenario.FilterContexts.registry;
import static dev.bloomstarter.scenario.FilterContexts.sourced;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/** {@link BloomOnce} on a filter that cannot answer, or cannot record. */
@ExtendWith(OutputCaptureExtension.class)
class OnceInTroubleTests {

	@ParameterizedTest
	@ValueSource(strings = { "maybe", "fail", "best-effort" })
	void runsAndRecordsWhileTheFilterLoads(String policy, CapturedOutput output) {
		TableSource table = new TableSource(List.of()).hold();
		sourced(handling("when-unready=" + policy), table).run((context) -> {
			Handler handler = context.getBean(Handler.class);
			table.awaitScanPassed();
			assertThat(List.of("a", "a")).allMatch(handler::handle);
			table.release();
			ready(context);
			assertThat(List.of("a", "b", "b")).map(handler::handle).containsExactly(false, true, false);
		});
		assertThat(output).doesNotContain("could not record");
	}

	@Test
	void skipsNoNewKeyWhileTheStateKeepsChanging() {
		sourced(handling("rebuild.grace=0s"), new TableSource(List.of())).run((context) -> {
			Handler handler = context.getBean(Handler.class);
			BloomFilterRegistry registry = registry(context);
			ready(context);
			CompletableFuture<?> changes = CompletableFuture.runAsync(() -> {
				for (int i = 0; i < 30; i++) {
					registry.suspend(KEYS);
					registry.resume(KEYS).join();
				}
			});
			// It fails each time, and so stays new.
			while (!changes.isDone()) {
				assertThatThrownBy(() -> handler.fail("new")).isInstanceOf(ArithmeticException.class);
			}
			changes.join();
		});
	}

	@Test
	@ExtendWith(RedisRequired.class)
	void lostRedisFailsNoCallAndIsLoggedOnceWithoutKeys(CapturedOutput output) throws Exception {
		try (RedisServer redis = new RedisServer()) {
			handling("backend=redis", "when-unready=fail")
				.withPropertyValues(RedisScenario.CREATE, "bloom.redis.timeout=500ms")
				.withBean(RedisConnectionFactory.class,
						() -> RedisInstance.lettuce(new RedisStandaloneConfiguration(RedisServer.HOST, redis.port())))
				.run((context) -> {
					Handler handler = context.getBean(Handler.class);
					ready(context);
					assertThat(List.of("secret 0", "secret 0")).map(handler::handle).containsExactly(true, false);
					redis.kill();
					assertThat(keys("secret ", 3)).allMatch(handler::handle);
				});
		}
		assertThat(output).containsOnlyOnce("could not record a handled key in the filter 'keys'")
			.doesNotContain("secret");
	}

	private static ApplicationContextRunner handling(String... settings) {
		return inMemory(settings).withConfiguration(AutoConfigurations.of(BloomAnnotationAutoConfiguration.class))
			.withBean(Handler.class);
	}

	static class Handler {

		@BloomOnce(filter = KEYS)
		boolean handle(String key) {
			return true;
		}

		@BloomOnce(filter = KEYS)
		void fail(String key) {
			throw new ArithmeticException();
		}

	}

}
