package dev.bloomstarter.templates;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

import javax.sql.DataSource;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.bloomstarter.actuate.BloomFilterMetrics;
import dev.bloomstarter.autoconfigure.BloomActuatorAutoConfiguration;
import dev.bloomstarter.databases.Database;
import dev.bloomstarter.databases.Engine;
import io.micrometer.core.instrument.Measurement;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ConfigurableApplicationContext;

import static dev.bloomstarter.scenario.FilterContexts.KEYS;
import static dev.bloomstarter.scenario.FilterContexts.keys;
import static dev.bloomstarter.scenario.FilterContexts.registry;
import static dev.bloomstarter.scenario.FilterContexts.with;
import static dev.bloomstarter.scenario.TemplateContexts.loaded;
import static dev.bloomstarter.scenario.TemplateContexts.made;
import static dev.bloomstarter.scenario.TemplateContexts.template;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

/** What many small filters cost. */
class TemplateScaleTests {

	private static final int CALLERS = 8;

	private final ThreadPoolExecutor callers = (ThreadPoolExecutor) Executors.newFixedThreadPool(CALLERS);

	@TempDir
	Path directory;

	@AfterEach
	void stopCallers() {
		callers.shutdownNow();
	}

	@Test
	void threeHundred() {
		run(300, template(directory, "snapshot.interval=1m"));
	}

	@Test
	@Tag("slow")
	void tenThousandWithoutSnapshots() {
		template("expected-insertions=1000", "false-positive-probability=1e-4")
			.withConfiguration(AutoConfigurations.of(BloomActuatorAutoConfiguration.class))
			.run((context) -> measure("kept in memory", context, keys("id", 10_000),
					(id) -> made(context, id).add(id)));
	}

	@Test
	@Tag("slow")
	void tenThousandWithSnapshots() {
		run(10_000, template(directory, "snapshot.interval=1m"));
	}

	@Test
	@Tag("slow")
	void tenThousandFromATable() {
		Database database = Engine.POSTGRESQL.newDatabase()
			.execute(
					"create table rows_of as select 'id' || n % 10000 as tenant, n as k from generate_series(1, 500000) n",
					"create index on rows_of (tenant)");
		run(10_000, template(directory, "snapshot.interval=1m", "source.sql=select k from rows_of where tenant = :id")
			.withBean(DataSource.class, database::pool));
	}

	private void run(int count, ApplicationContextRunner template) {
		List<String> ids = keys("id", count);
		ApplicationContextRunner runner = with(template, "expected-insertions=1000", "false-positive-probability=1e-4")
			.withConfiguration(AutoConfigurations.of(BloomActuatorAutoConfiguration.class));
		runner.run((context) -> measure("made", context, ids, (id) -> made(context, id).add(id)));
		runner.run((context) -> measure("restored", context, ids,
				(id) -> assertThat(loaded(context, id).mightContainEach(List.of(id, "stranger"))).containsExactly(true,
						false)));
	}

	private void measure(String how, ConfigurableApplicationContext context, List<String> ids, Consumer<String> use) {
		MeterRegistry meters = new SimpleMeterRegistry();
		context.getBean(BloomFilterMetrics.class).bindTo(meters);
		ThreadMXBean threads = ManagementFactory.getThreadMXBean();
		callers.prestartAllCoreThreads();
		threads.resetPeakThreadCount();
		int threadsBefore = threads.getThreadCount();
		long filesBefore = openFiles();
		long heapBefore = usedHeap();

		long start = System.nanoTime();
		ids.stream()
			.map((id) -> CompletableFuture.runAsync(() -> use.accept(id), callers))
			.toList()
			.forEach(CompletableFuture::join);
		await().pollDelay(Duration.ZERO)
			.atMost(Duration.ofMinutes(5))
			.until(() -> registry(context).templateStatus(KEYS).unready() == 0);
		long opening = millisSince(start);
		int moreThreads = threads.getPeakThreadCount() - threadsBefore;
		long moreFiles = openFiles() - filesBefore;
		long heapEach = (usedHeap() - heapBefore) / ids.size();
		assertThat(moreThreads).as("more threads").isLessThan(30);
		assertThat(moreFiles).as("more open files").isLessThan(50);
		assertThat(meters.getMeters()).hasSize(6);
		assertThat(meters.get("bloom.template.filters").gauge().value()).isEqualTo(ids.size());

		start = System.nanoTime();
		meters.getMeters().forEach((meter) -> meter.measure().forEach(Measurement::getValue));
		long scrape = millisSince(start);
		long bitsEach = registry(context).templateStatus(KEYS).memoryBytes() / ids.size();
		start = System.nanoTime();
		context.close();
		int stopThreads = threads.getPeakThreadCount() - threadsBefore;
		System.out.printf("%d filters %s by " + CALLERS
				+ " callers in %d ms with %d more threads and %d more open files; %d bytes of heap each, %d of them bits; scraped in %d ms; stopped in %d ms with %d more threads%n",
				ids.size(), how, opening, moreThreads, moreFiles, heapEach, bitsEach, scrape, millisSince(start),
				stopThreads);
		assertThat(stopThreads).as("more threads while stopping").isLessThan(70);
	}

	private static long openFiles() {
		return (ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix)
				? unix.getOpenFileDescriptorCount() : 0;
	}

	private static long usedHeap() {
		System.gc();
		return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
	}

	private static long millisSince(long start) {
		return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
	}

}
