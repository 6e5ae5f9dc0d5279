package dev.bloomstarter.benchmark;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.benchmark.Comparison.Goal;
import dev.bloomstarter.memory.BloomFilters;

/**
 * A billion keys at 0.1%, which is past 2^33 bits: adds them, saves and restores the
 * filter in a heap that cannot hold two, and looks all of them up.
 */
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.SECONDS)
@Warmup(iterations = 0)
@Measurement(iterations = 1)
@Fork(jvmArgs = { "-Xms2250m", "-Xmx2250m" })
public class ScaleBenchmark extends Timing {

	private static final String LOST = "keys lost";

	private static final String HEAP = "heap / filter";

	private static final int KEYS = 1000 * Keys.MILLION;

	private static final double RATE = 0.001;

	private static final Path FILE = Path.of("scale.bloom");

	@Benchmark
	@Comparison(work = "1 billion keys at 0.1%, saved and restored", slow = true,
			goals = { @Goal(figure = Figures.FALSE_POSITIVE_RATE, atMost = RATE), @Goal(figure = LOST, atMost = 0),
					@Goal(figure = HEAP, atMost = 1.25) })
	public void saveAndRestore() throws IOException {
		fillAndSave();
		BloomFilter restored = BloomFilters.load(FILE);
		long lost = 0;
		for (long from = 0; from < KEYS; from += Keys.BATCH) {
			for (boolean found : restored.mightContainEach(Keys.numbers(from, from + Keys.BATCH))) {
				lost += found ? 0 : 1;
			}
		}
		Figures.record(LOST, (double) lost);
		Figures.record(HEAP, (double) Runtime.getRuntime().maxMemory() / (double) restored.stats().memoryBytes());
		Figures.recordAccuracy(new Ours(restored), KEYS, RATE, false);
	}

	private void fillAndSave() throws IOException {
		try (OutputStream out = Files.newOutputStream(FILE)) {
			Contenders.empty(contender, KEYS, RATE, false).fill(KEYS).save(out);
		}
	}

	@TearDown
	public void deleteFile() throws IOException {
		Files.delete(FILE);
	}

}
