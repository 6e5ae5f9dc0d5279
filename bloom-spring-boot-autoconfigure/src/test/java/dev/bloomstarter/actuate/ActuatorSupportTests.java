package dev.bloomstarter.actuate;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.BloomFilterSource;
import dev.bloomstarter.CountingBloomFilter;
import dev.bloomstarter.IncrementalBloomFilterSource;
import dev.bloomstarter.annotation.BloomGuard;
import dev.bloomstarter.autoconfigure.BloomActuatorAutoConfiguration;
import dev.bloomstarter.autoconfigure.BloomAnnotationAutoConfiguration;
import dev.bloomstarter.autoconfigure.BloomAutoConfiguration;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mockito.Mockito;

import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

class ActuatorSupportTests {

	private final ApplicationContextRunner runner = new ApplicationContextRunner()
		.withConfiguration(AutoConfigurations.of(BloomAutoConfiguration.class, BloomActuatorAutoConfiguration.class))
		.withPropertyValues("bloom.filters.keys.expected-insertions=10000",
				"management.endpoints.web.exposure.include=bloomfilters");

	@Test
	void healthIsUpAtCapacityAndDegradedPastTwiceTheTarget() {
		runner.run((context) -> {
			fill(context, 10_000);
			assertThat(health(context).getStatus().getCode()).isEqualTo("UP");
			assertThat(health(context).getDetails().toString()).contains("fillRatio=0.").doesNotContain("reason");
			fill(context, 13_000);
			assertThat(health(context).getStatus().getCode()).isEqualTo("DEGRADED");
			assertThat(health(context).getDetails().toString()).contains("over capacity", "target of 0.01");
		});
	}

	@Test
	void failingSourceIsDownOnRequest() {
		runner.withPropertyValues("bloom.health.down-when-degraded=true")
			.withBean("keysSource", BloomFilterSource.class, () -> (sink) -> {
				throw new IOException("no table");
			})
			.run((context) -> {
				await().untilAsserted(
						() -> assertThat(health(context).getDetails().toString()).contains("not ready", "no table"));
				assertThat(health(context).getStatus().getCode()).isEqualTo("DOWN");
				assertThat(meters(context).get("bloom.filter.ready").gauge().value()).isZero();
			});
	}

	@ParameterizedTest
	@CsvSource({ "standard, hash=xxh3", "standard, false-positive-probability=0.9", "counting, counter-bits=4",
			"scalable, max-memory=1KB", "windowed, window=1h" })
	void saturatedFilterStaysFiniteAndSaysSo(String type, String setting) {
		runner
			.withPropertyValues("bloom.filters.keys.type=" + type, "bloom.filters.keys." + setting,
					"bloom.filters.keys.expected-insertions=10")
			.run((context) -> {
				fill(context, 1_000_000);
				assertThat(health(context).getDetails().toString()).contains("over capacity");
				assertThat(descriptor(context).capacityUsed()).isGreaterThan(1);
				assertThat(descriptor(context).toString()).doesNotContain("NaN", "Infinity");
				assertThat(meters(context).getMeters()).isNotEmpty()
					.allSatisfy((meter) -> assertThat(meter.measure())
						.allSatisfy((measurement) -> assertThat(measurement.getValue()).isFinite()));
			});
	}

	@Test
	void metersFollowCallsAndSaves(@TempDir Path directory) {
		runner
			.withPropertyValues("bloom.filters.keys.type=counting",
					"bloom.filters.keys.snapshot.location=" + directory.resolve("keys"))
			.run((context) -> {
				MeterRegistry meters = meters(context);
				CountingBloomFilter keys = context.getBean(CountingBloomFilter.class);
				keys.addAll(List.of("a", "b", "a"));
				keys.mightContainEach(List.of("a", "x", "y", "z"));
				keys.remove("b");
				assertThat(count(meters, "bloom.filter.adds", "result", "new")).isEqualTo(2);
				assertThat(count(meters, "bloom.filter.adds", "result", "known")).isEqualTo(1);
				assertThat(count(meters, "bloom.filter.lookups", "result", "present")).isEqualTo(1);
				assertThat(count(meters, "bloom.filter.lookups", "result", "absent")).isEqualTo(3);
				assertThat(count(meters, "bloom.filter.removes")).isEqualTo(1);
				assertThat(gauge(meters, "bloom.filter.fill.ratio")).isPositive().isEqualTo(keys.stats().fillRatio());
				assertThat(gauge(meters, "bloom.snapshot.unsaved.changes")).isPositive();
				context.getBean(BloomFilterRegistry.class).save("keys");
				assertThat(gauge(meters, "bloom.snapshot.unsaved.changes")).isZero();
				assertThat(count(meters, "bloom.snapshot.saves", "result", "success")).isEqualTo(1);
				assertThat(gauge(meters, "bloom.snapshot.size"))
					.isEqualTo((double) Files.size(directory.resolve("keys")));
			});
	}

	@Test
	void callMetersAreLeftOutWhenCallsAreNotCounted() {
		runner.withPropertyValues("bloom.metrics.count-calls=false")
			.run((context) -> assertThat(meters(context).getMeters()).extracting((meter) -> meter.getId().getName())
				.contains("bloom.filter.fill.ratio")
				.doesNotContain("bloom.filter.lookups", "bloom.filter.adds", "bloom.snapshot.age"));
	}

	@Test
	void guardCountsAppearInTheEndpointAndTheMeters() {
		runner.withConfiguration(AutoConfigurations.of(BloomAnnotationAutoConfiguration.class))
			.withPropertyValues("bloom.defaults.trust-adds=true", "bloom.defaults.audit.rate=0")
			.withBean(EmptyTable.class)
			.run((context) -> {
				MeterRegistry meters = meters(context);
				assertThat(descriptor(context).measuredFalsePositiveProbability()).isNull();
				fill(context, 10_000);
				LongStream.range(-50_000, 0).forEach(context.getBean(EmptyTable.class)::has);
				FilterDescriptor filter = descriptor(context);
				assertThat(filter.guard().callsSpared() + filter.guard().falsePositives()).isEqualTo(50_000);
				assertThat(filter.measuredFalsePositiveProbability())
					.isCloseTo(filter.estimatedFalsePositiveProbability(), within(0.002))
					.isEqualTo(gauge(meters, "bloom.filter.false.positive.measured"));
				assertThat(count(meters, "bloom.filter.guard.spared")).isEqualTo((double) filter.guard().callsSpared());
				assertThat(count(meters, "bloom.filter.guard.false.positives"))
					.isEqualTo((double) filter.guard().falsePositives());
			});
	}

	@Test
	void eachPartBacksOff() {
		runner.withPropertyValues("management.endpoints.web.exposure.include=health")
			.run((context) -> assertThat(context).doesNotHaveBean(BloomFiltersEndpoint.class));
		runner.withPropertyValues("management.health.bloom.enabled=false")
			.run((context) -> assertThat(context).doesNotHaveBean(BloomHealthIndicator.class));
		runner.withClassLoader(new FilteredClassLoader("io.micrometer.core"))
			.run((context) -> assertThat(context).doesNotHaveBean(BloomFilterMetrics.class));
	}

	@Test
	void monitoringPageListsExactlyTheMeters(@TempDir Path directory) throws IOException {
		String page = Files.readString(Path.of("../docs/monitoring.md"));
		Set<String> listed = Pattern.compile("`(bloom\\.[a-z.]+)`")
			.matcher(page)
			.results()
			.map((row) -> row.group(1))
			.collect(Collectors.toSet());
		runner
			.withPropertyValues("bloom.filters.keys.type=counting", "bloom.filters.growing.type=scalable",
					"bloom.filters.growing.expected-insertions=10", "bloom.filters.growing.source.follow=1s",
					"bloom.filters.keys.journal.store=file",
					"bloom.filters.keys.snapshot.location=" + directory.resolve("keys"))
			.withBean("growingSource", IncrementalBloomFilterSource.class,
					() -> Mockito.mock(IncrementalBloomFilterSource.class))
			.run((context) -> assertThat(meters(context).getMeters()).extracting((meter) -> meter.getId().getName())
				.hasSameElementsAs(listed));
	}

	private static void fill(ApplicationContext context, long keys) {
		context.getBean(BloomFilter.class).addAll(LongStream.range(0, keys).toArray());
	}

	private static Health health(ApplicationContext context) {
		return context.getBean(BloomHealthIndicator.class).health();
	}

	private static FilterDescriptor descriptor(ApplicationContext context) {
		return (FilterDescriptor) context.getBean(BloomFiltersEndpoint.class).filter("keys");
	}

	private static MeterRegistry meters(ApplicationContext context) {
		MeterRegistry meters = new SimpleMeterRegistry();
		context.getBean(BloomFilterMetrics.class).bindTo(meters);
		return meters;
	}

	private static double gauge(MeterRegistry meters, String name) {
		return meters.get(name).tag("filter", "keys").gauge().value();
	}

	private static double count(MeterRegistry meters, String name, String... tags) {
		return meters.get(name).tag("filter", "keys").tags(tags).functionCounter().count();
	}

	static class EmptyTable {

		@BloomGuard(filter = "keys")
		boolean has(long id) {
			return false;
		}

	}

}
