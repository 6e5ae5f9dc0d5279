package dev.bloomstarter.actuate;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.BloomFilterSource;
import dev.bloomstarter.autoconfigure.BloomActuatorAutoConfiguration;
import dev.bloomstarter.autoconfigure.BloomAutoConfiguration;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

/** Health, the endpoint and the meters sum a template's filters up. */
class TemplateMonitoringTests {

	private final CompletableFuture<Void> slow = new CompletableFuture<>();

	private final ApplicationContextRunner runner = new ApplicationContextRunner()
		.withConfiguration(AutoConfigurations.of(BloomAutoConfiguration.class, BloomActuatorAutoConfiguration.class))
		.withPropertyValues("bloom.filters.seen.template=true", "bloom.filters.seen.expected-insertions=100",
				"bloom.filters.seen.max-filters=20", "management.endpoints.web.exposure.include=bloomfilters");

	@Test
	void aFilterThatLoadsLeavesHealthUp() {
		runner.withBean("seenSource", BloomFilterSource.class, () -> (sink) -> slow.join()).run((context) -> {
			context.getBean(BloomFilterRegistry.class).getOrCreate("seen", "a");
			Health health = context.getBean(BloomHealthIndicator.class).health();
			slow.complete(null);
			assertThat(health.getStatus()).isEqualTo(Status.UP);
			assertThat(health.getDetails().get("seen")).asString().contains("filters=1", "unready=1", "degraded=0");
		});
	}

	@Test
	void troubleIsCountedAndTenFiltersAreNamed() {
		runner.run((context) -> {
			BloomFilterRegistry registry = context.getBean(BloomFilterRegistry.class);
			for (int id = 10; id < 30; id++) {
				registry.getOrCreate("seen", "t" + id).addAll(LongStream.range(0, (id < 22) ? 1000 : 1).toArray());
			}
			assertThatIllegalStateException().isThrownBy(() -> registry.getOrCreate("seen", "one more"));
			Health health = context.getBean(BloomHealthIndicator.class).health();
			assertThat(health.getStatus().getCode()).isEqualTo("DEGRADED");
			assertThat(health.getDetails().toString()).contains("degraded=12", "seen.t19=over capacity")
				.doesNotContain("t20");
			MeterRegistry meters = new SimpleMeterRegistry();
			context.getBean(BloomFilterMetrics.class).bindTo(meters);
			assertThat(meters.getMeters()
				.stream()
				.collect(Collectors.toMap((meter) -> meter.getId().getName(),
						(meter) -> (long) meter.measure().iterator().next().getValue())))
				.isEqualTo(Map.of("bloom.template.filters", 20L, "bloom.template.limit", 20L, "bloom.template.unready",
						0L, "bloom.template.degraded", 12L, "bloom.template.refusals", 1L, "bloom.template.memory",
						20 * registry.get("seen.t10").stats().memoryBytes()));
			assertThat(Files.readString(Path.of("../docs/templates.md")))
				.contains(meters.getMeters().stream().map((meter) -> "`" + meter.getId().getName() + "`").toList());
		});
	}

	@Test
	void theEndpointListsTemplatesAndFindsAnOpenFilterByName(@TempDir Path directory) {
		runner.withPropertyValues("bloom.filters.seen.snapshot.location=" + directory.resolve("{name}"))
			.run((context) -> {
				BloomFiltersEndpoint endpoint = context.getBean(BloomFiltersEndpoint.class);
				assertThat(endpoint.filter("seen.a")).isNull();
				assertThat(endpoint.operate("seen.a", "save")).isNull();
				context.getBean(BloomFilterRegistry.class).getOrCreate("seen", "a").add("key");
				assertThat(((FilterDescriptor) endpoint.operate("seen.a", "save")).estimatedInsertions()).isOne();
				assertThat(directory.resolve("seen.a")).exists();
				assertThat(((TemplateDescriptor) endpoint.filter("seen")).filters()).isOne();
				assertThat(endpoint.filters()).isEqualTo(new BloomFiltersEndpoint.FiltersDescriptor(Map.of(),
						Map.of("seen", (TemplateDescriptor) endpoint.filter("seen"))));
			});
	}

}
