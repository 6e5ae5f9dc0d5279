package dev.bloomstarter.scenario;

import java.time.Duration;
import java.util.List;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.actuate.BloomFilterMetrics;
import dev.bloomstarter.actuate.BloomHealthIndicator;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import org.awaitility.core.ThrowingRunnable;

import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.context.ApplicationContext;

import static dev.bloomstarter.scenario.FilterContexts.KEYS;
import static dev.bloomstarter.scenario.FilterContexts.registry;
import static dev.bloomstarter.scenario.FilterContexts.status;
import static dev.bloomstarter.scenario.FilterContexts.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

/** What an operator sees of the filter "keys": health, meters, warnings and the log. */
public final class Observations {

	public static final Duration PATIENCE = Duration.ofSeconds(4);

	private Observations() {
	}

	public static void eventually(ThrowingRunnable assertion) {
		await().pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(10)).atMost(PATIENCE).untilAsserted(assertion);
	}

	/** Gives something that must not happen the time to happen. */
	public static void throughout(Duration time, ThrowingRunnable assertion) {
		long end = System.nanoTime() + time.toNanos();
		until(() -> {
			try {
				assertion.run();
			}
			catch (Throwable ex) {
				throw new IllegalStateException("It did not hold for " + time, ex);
			}
			return System.nanoTime() - end >= 0;
		});
	}

	public static void allReady(ApplicationContext context) {
		BloomFilterRegistry registry = registry(context);
		until(() -> registry.names()
			.stream()
			.allMatch((name) -> registry.status(name).state() == BloomFilterState.READY));
	}

	public static void assertAbsent(BloomFilter filter, List<?> keys) {
		assertThat(keys.stream().filter(filter::mightContain).limit(5)).as("keys reported present").isEmpty();
	}

	public static void assertUp(ApplicationContext context) {
		Health health = health(context);
		assertThat(health.getStatus().getCode()).as("%s", health).isEqualTo("UP");
	}

	public static void assertDegraded(ApplicationContext context, String reason) {
		Health health = health(context);
		assertThat(health.getStatus().getCode()).as("%s", health).isEqualTo("DEGRADED");
		assertThat(health.getDetails().toString()).contains(reason);
	}

	public static double meter(ApplicationContext context, String name) {
		MeterRegistry meters = new SimpleMeterRegistry();
		context.getBean(BloomFilterMetrics.class).bindTo(meters);
		return meters.get(name).tag("filter", KEYS).meter().measure().iterator().next().getValue();
	}

	public static String warnings(ApplicationContext context) {
		return String.join("\n", status(context).warnings());
	}

	public static String loggedWarnings(CapturedOutput output) {
		return String.join("\n",
				output.getAll().lines().filter((line) -> line.contains(" WARN ") || line.contains(" ERROR ")).toList());
	}

	private static Health health(ApplicationContext context) {
		return context.getBean(BloomHealthIndicator.class).health();
	}

}
