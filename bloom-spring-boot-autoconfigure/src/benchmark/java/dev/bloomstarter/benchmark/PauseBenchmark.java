package dev.bloomstarter.benchmark;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.benchmark.Comparison.Goal;
import dev.bloomstarter.memory.BloomFilters;

/** Times every add that one thread makes while another saves 1 GB to a file. */
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 0)
@Measurement(iterations = 10)
@Fork(jvmArgs = { "-Xms1300m", "-Xmx1300m" })
public class PauseBenchmark extends Timing {

	private static final String SLOWEST_ADD = "slowest add, in % of the save";

	private static final Path FILE = Path.of("pause.bloom");

	private final ExecutorService saver = Executors.newSingleThreadExecutor();

	private final BloomFilter filter = BloomFilters.builder()
		.expectedInsertions(800 * Keys.MILLION)
		.memoryBytes(1_000_000_000)
		.build();

	private long added;

	@Benchmark
	@Comparison(work = "save of 1 GB to a file, under adds", goals = @Goal(figure = SLOWEST_ADD, atMost = 1))
	public void addWhileSaving() throws Exception {
		try (OutputStream out = Files.newOutputStream(FILE)) {
			long start = System.nanoTime();
			Future<?> save = filter.saveAsync(out, saver);
			long slowest = 0;
			while (!save.isDone()) {
				long before = System.nanoTime();
				filter.add(Keys.number(added++));
				slowest = Math.max(slowest, System.nanoTime() - before);
			}
			save.get();
			Figures.record(SLOWEST_ADD, 100.0 * (double) slowest / (double) (System.nanoTime() - start));
		}
	}

	@TearDown(Level.Iteration)
	public void deleteFile() throws IOException {
		Files.delete(FILE);
	}

	@TearDown
	public void stop() {
		saver.shutdown();
	}

}
