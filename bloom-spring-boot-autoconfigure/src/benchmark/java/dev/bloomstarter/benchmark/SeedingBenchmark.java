package dev.bloomstarter.benchmark;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;
import org.springframework.context.ConfigurableApplicationContext;

import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.benchmark.Comparison.Goal;

/**
 * Seeding from a cached file of ten million e-mail addresses. Our time runs from the
 * start of an application until its filter is ready.
 */
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 2)
@Measurement(iterations = 3)
public class SeedingBenchmark extends Timing {

	private static final String READING = "only reading the lines";

	private static final int KEYS = 10 * Keys.MILLION;

	private static final Path FILE = Path.of("emails.txt").toAbsolutePath();

	private Contender seeded;

	@Setup
	public void writeFile() throws IOException {
		if (!Files.exists(FILE)) {
			Iterable<String> lines = () -> LongStream.range(0, KEYS).mapToObj(Keys::email).iterator();
			Files.move(Files.write(Path.of(FILE + ".partial"), lines), FILE);
		}
	}

	@TearDown
	public void measureAccuracy() throws IOException {
		if (seeded != null && Figures.wantsAccuracy()) {
			Figures.recordAccuracy(seeded, KEYS, Contenders.RATE, true);
		}
	}

	@Benchmark
	@Comparison(work = "seeding 10M keys from a file", goals = @Goal(against = READING, atMost = 3))
	public void load(Blackhole sink) throws Exception {
		if (contender.equals(READING)) {
			readLines(sink);
		}
		else {
			seed();
		}
	}

	private static void readLines(Blackhole sink) throws IOException {
		try (BufferedReader reader = Files.newBufferedReader(FILE)) {
			for (String line = reader.readLine(); line != null; line = reader.readLine()) {
				sink.consume(line);
			}
		}
	}

	private void seed() throws InterruptedException {
		try (ConfigurableApplicationContext application = Applications.start(
				"bloom.filters.emails.expected-insertions=" + KEYS,
				"bloom.filters.emails.source.location=" + FILE.toUri())) {
			BloomFilterRegistry registry = application.getBean(BloomFilterRegistry.class);
			while (registry.status("emails").state() == BloomFilterState.LOADING) {
				Thread.sleep(5);
			}
			if (registry.status("emails").state() != BloomFilterState.READY) {
				throw new IllegalStateException("The filter could not be seeded");
			}
			seeded = new Ours(registry.get("emails"));
		}
	}

}
