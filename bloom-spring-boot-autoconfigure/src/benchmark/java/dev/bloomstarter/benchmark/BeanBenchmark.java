package dev.bloomstarter.benchmark;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.ObjIntConsumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;

import dev.bloomstarter.benchmark.Comparison.Goal;
import dev.bloomstarter.benchmark.SetUp.Names;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.runner.IterationType;

import static dev.bloomstarter.benchmark.Contenders.MIXED;

/**
 * What the bean with a source costs beside the bare filter. A million calls are shared
 * among the threads, and timed until all are done. The two filters take turns in one JVM,
 * so that a slow spell of the machine meets both, and the figure is the median ratio.
 */
@OperationsPerInvocation(2 * Keys.MILLION)
@Warmup(iterations = 5, time = 400, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 10, time = 250, timeUnit = TimeUnit.MILLISECONDS)
public class BeanBenchmark extends MillionKeys {

	private static final String RATIO = "time, bean with a source / bare filter";

	private static final int HALF = Keys.MILLION / 2;

	private final ExecutorService second = Executors.newSingleThreadExecutor();

	private final long[][][] numberHalves = new long[2][][];

	private final String[][][] emailHalves = new String[2][][];

	private final List<Double> ratios = new ArrayList<>();

	private Contender bare;

	private boolean measuring;

	@Param("1")
	public int threads;

	@Param("false")
	public boolean adding;

	@Setup
	public void makeKeys() {
		for (int half = 0; half < 2; half++) {
			long first = (long) half * HALF;
			useKeys(adding ? LongStream.range(first, first + HALF)
					: Keys.halfPresent(Keys.MILLION).skip(first).limit(HALF));
			numberHalves[half] = numbers;
			emailHalves[half] = emails;
		}
		empty();
		Stream.of(bare, filter)
			.forEach(text ? (each) -> each.fillWithEmails(Keys.MILLION) : (each) -> each.fill(Keys.MILLION));
	}

	@Setup(Level.Invocation)
	public void emptyForAdds() {
		if (adding) {
			empty();
		}
	}

	private void empty() {
		filter = Contenders.empty(contender, Keys.MILLION, rate, text);
		bare = Contenders.empty(MIXED, Keys.MILLION, rate, text);
	}

	@Setup(Level.Iteration)
	public void beginIteration(IterationParams iteration) {
		measuring = iteration.getType() == IterationType.MEASUREMENT;
	}

	@TearDown
	public void stop() throws IOException {
		Collections.sort(ratios);
		Figures.record(RATIO, ratios.get(ratios.size() / 2));
		second.shutdown();
	}

	@Benchmark
	@Comparison(work = "long add, one thread", params = "adding=true",
			goals = @Goal(of = Names.SOURCED, figure = RATIO, atMost = 1.5))
	@Comparison(work = "long add, two threads", params = { "adding=true", "threads=2" },
			goals = @Goal(of = Names.SOURCED, figure = RATIO, atMost = 1.5))
	@Comparison(work = "e-mail add, one thread", params = { "adding=true", "text=true" },
			goals = @Goal(of = Names.SOURCED, figure = RATIO, atMost = 1.5))
	@Comparison(work = "e-mail add, two threads", params = { "adding=true", "text=true", "threads=2" },
			goals = @Goal(of = Names.SOURCED, figure = RATIO, atMost = 1.5))
	public void add(Blackhole sink) throws Exception {
		inTurns(text ? (each, half) -> Loops.add(each, emailHalves[half], sink)
				: (each, half) -> Loops.add(each, numberHalves[half], sink));
	}

	@Benchmark
	@Comparison(work = "long lookup, one thread", goals = @Goal(of = Names.SOURCED, figure = RATIO, atMost = 1.3))
	@Comparison(work = "long lookup, two threads", params = "threads=2",
			goals = @Goal(of = Names.SOURCED, figure = RATIO, atMost = 1.3))
	@Comparison(work = "e-mail lookup, one thread", params = "text=true",
			goals = @Goal(of = Names.SOURCED, figure = RATIO, atMost = 1.3))
	@Comparison(work = "e-mail lookup, two threads", params = { "text=true", "threads=2" },
			goals = @Goal(of = Names.SOURCED, figure = RATIO, atMost = 1.3))
	public void lookUp(Blackhole sink) throws Exception {
		inTurns(text ? (each, half) -> Loops.lookUp(each, emailHalves[half], sink)
				: (each, half) -> Loops.lookUp(each, numberHalves[half], sink));
	}

	private void inTurns(ObjIntConsumer<Contender> calls) throws Exception {
		double ratio = (double) time(filter, calls) / time(bare, calls);
		if (measuring) {
			ratios.add(ratio);
		}
	}

	private long time(Contender each, ObjIntConsumer<Contender> calls) throws Exception {
		long start = System.nanoTime();
		Future<?> other = (threads == 2) ? second.submit(() -> calls.accept(each, 1)) : null;
		calls.accept(each, 0);
		if (other != null) {
			other.get();
		}
		else {
			calls.accept(each, 1);
		}
		return System.nanoTime() - start;
	}

}
