package dev.bloomstarter.benchmark;

import java.io.IOException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;

import dev.bloomstarter.benchmark.Comparison.Goal;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.Blackhole;

import static dev.bloomstarter.benchmark.Contenders.BLOCKED;
import static dev.bloomstarter.benchmark.Contenders.MIXED;

/**
 * A filter for 100 million keys, larger than the processor's caches. A bulk call takes a
 * thousand keys; for peers, which have none, it is a loop.
 */
@OperationsPerInvocation(Keys.MILLION)
public class LargeBenchmark extends Timing {

	private static final int CAPACITY = 100 * Keys.MILLION;

	private static final String HEAP = "-Xmx1200m";

	@Benchmark
	@Fork(jvmArgs = { "-Xms512m", HEAP })
	@Comparison(work = "long lookup, 100M keys", goals = @Goal(of = MIXED, speedup = 4), others = BLOCKED)
	public void lookUp(Full full, Blackhole sink) {
		Loops.lookUp(full.filter, full.probes, sink);
	}

	@Benchmark
	@Fork(jvmArgs = { "-Xms512m", HEAP })
	@Comparison(work = "bulk long lookup, 100M keys",
			goals = { @Goal(of = MIXED, speedup = 10), @Goal(of = MIXED, against = BLOCKED, speedup = 1.5) })
	public void lookUpInBulk(Full full, Blackhole sink) {
		for (long[] batch : full.probes) {
			sink.consume(full.filter.containsEach(batch));
		}
	}

	@Benchmark
	@Comparison(work = "bulk long add, 100M keys", goals = @Goal(of = MIXED, speedup = 10))
	public void addInBulk(Filling filling, Blackhole sink) {
		for (long[] batch : filling.keys) {
			sink.consume(filling.filter.addAll(batch));
		}
	}

	@Benchmark
	@Fork(jvmArgs = { "-Xms512m", HEAP })
	@Comparison(work = "bulk e-mail lookup, 100M keys", goals = @Goal(of = MIXED, speedup = 6))
	public void lookUpEmailsInBulk(FullOfEmails full, Blackhole sink) {
		for (List<String> batch : full.probes) {
			sink.consume(full.filter.containsEach(batch));
		}
	}

	@State(Scope.Benchmark)
	public static class FullOfEmails {

		private final SplittableRandom random = new SplittableRandom(1);

		Contender filter;

		List<List<String>> probes;

		@Setup
		public void load(LargeBenchmark benchmark) throws IOException {
			filter = Contenders.largeText(benchmark.contender, CAPACITY);
		}

		@Setup(Level.Invocation)
		public void drawProbes() {
			probes = Stream.of(Keys.emailBatches(random.longs(Keys.MILLION, -CAPACITY, CAPACITY)))
				.map(List::of)
				.toList();
		}

		@TearDown
		public void measureAccuracy() throws IOException {
			if (Figures.wantsAccuracy()) {
				Figures.recordAccuracy(filter, CAPACITY, Contenders.RATE, true);
			}
		}

	}

	@State(Scope.Benchmark)
	public static class Full {

		private final SplittableRandom random = new SplittableRandom(1);

		Contender filter;

		long[][] probes;

		@Setup
		public void load(LargeBenchmark benchmark) throws IOException {
			filter = Contenders.large(benchmark.contender, CAPACITY, CAPACITY);
		}

		// The same million again would be found in a large cache.
		@Setup(Level.Invocation)
		public void drawProbes() {
			probes = Keys.numberBatches(random.longs(Keys.MILLION, -CAPACITY, CAPACITY));
		}

		@TearDown
		public void measureAccuracy() throws IOException {
			if (Figures.wantsAccuracy()) {
				Figures.recordAccuracy(filter, CAPACITY, Contenders.RATE, false);
			}
		}

	}

	/** Starts half full, and again whenever it is full. */
	@State(Scope.Benchmark)
	public static class Filling {

		private int count = CAPACITY;

		Contender filter;

		long[][] keys;

		@Setup(Level.Invocation)
		public void drawKeys(LargeBenchmark benchmark) throws IOException {
			if (count == CAPACITY) {
				count = CAPACITY / 2;
				filter = Contenders.large(benchmark.contender, CAPACITY, count);
			}
			keys = Keys.numberBatches(LongStream.range(count, count + Keys.MILLION));
			count += Keys.MILLION;
		}

	}

}
