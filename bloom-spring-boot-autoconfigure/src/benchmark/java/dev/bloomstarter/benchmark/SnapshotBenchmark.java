package dev.bloomstarter.benchmark;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.Warmup;

import dev.bloomstarter.benchmark.Comparison.Goal;

/** Saves and loads of 240 MB. Ours include their checksums; Guava has none. */
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 2, time = 100, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 3, time = 100, timeUnit = TimeUnit.MILLISECONDS)
@Fork(jvmArgs = { "-Xms1g", "-Xmx1g" })
public class SnapshotBenchmark extends Timing {

	// Guava takes 240 MB for this. Ours takes 258 MB, and gets no allowance for that.
	private static final int CAPACITY = 200 * Keys.MILLION;

	// Enough to leave hardly a word empty.
	private static final int KEYS = 40 * Keys.MILLION;

	private Path file;

	private Contender filter;

	@Setup
	public void prepare() throws IOException {
		file = Contenders.snapshot(contender, CAPACITY, KEYS);
		filter = load();
	}

	@Benchmark
	@Comparison(work = "save of 240 MB to a stream that discards", goals = @Goal(speedup = 2))
	public void save() throws IOException {
		filter.save(OutputStream.nullOutputStream());
	}

	@Benchmark
	@Comparison(work = "load of 240 MB from a cached file", goals = @Goal(speedup = 2))
	public Contender load() throws IOException {
		return Contenders.load(contender, file);
	}

}
