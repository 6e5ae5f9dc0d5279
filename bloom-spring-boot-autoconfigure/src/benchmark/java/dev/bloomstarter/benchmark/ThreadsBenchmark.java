package dev.bloomstarter.benchmark;

import java.io.IOException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.Blackhole;

import dev.bloomstarter.benchmark.Comparison.Goal;

/**
 * Two threads on a filter for a million keys. Each makes half a million calls, and the
 * time is that until both are done, divided by all calls.
 */
@OperationsPerInvocation(Keys.MILLION)
public class ThreadsBenchmark extends Timing {

	private static final int HALF = Keys.MILLION / 2;

	private final ExecutorService second = Executors.newSingleThreadExecutor();

	private final long[][] firstKeys = Keys.numberBatches(LongStream.range(0, HALF));

	private final long[][] laterKeys = Keys.numberBatches(LongStream.range(HALF, Keys.MILLION));

	private final long[][] probes = Keys.numberBatches(Keys.halfPresent(HALF).limit(HALF));

	@Param("0")
	public int initialKeys;

	private Contender filter;

	@Setup(Level.Invocation)
	public void reset() {
		filter = Contenders.empty(contender, Keys.MILLION, Contenders.RATE, false).fill(initialKeys);
	}

	@TearDown
	public void stop() throws IOException {
		second.shutdown();
		if (Figures.wantsAccuracy()) {
			Figures.recordAccuracy(filter, Keys.MILLION, Contenders.RATE, false);
		}
	}

	@Benchmark
	@Comparison(work = "two threads adding", goals = @Goal(speedup = 5))
	public void addAndAdd(Blackhole sink) throws Exception {
		Future<?> adding = second.submit(() -> Loops.add(filter, laterKeys, sink));
		Loops.add(filter, firstKeys, sink);
		adding.get();
	}

	@Benchmark
	@Comparison(work = "one thread adding, one reading", params = "initialKeys=" + HALF, goals = @Goal(speedup = 5))
	public void addAndLookUp(Blackhole sink) throws Exception {
		Future<?> adding = second.submit(() -> Loops.add(filter, laterKeys, sink));
		Loops.lookUp(filter, probes, sink);
		adding.get();
	}

}
