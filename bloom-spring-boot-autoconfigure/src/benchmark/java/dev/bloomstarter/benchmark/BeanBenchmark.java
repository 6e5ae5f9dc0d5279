package dev.bloomstarter.benchmark;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntConsumer;
import java.util.stream.LongStream;

import dev.bloomstarter.benchmark.Comparison.Goal;
import dev.bloomstarter.benchmark.SetUp.Names;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.Blackhole;

import static dev.bloomstarter.benchmark.Contenders.MIXED;

/**
 * What the bean with a source costs beside the bare filter. A million calls are shared
 * among the threads, and the time is that until all are done, divided by all calls.
 */
@OperationsPerInvocation(Keys.MILLION)
public class BeanBenchmark extends MillionKeys {

	private static final int HALF = Keys.MILLION / 2;

	private final ExecutorService second = Executors.newSingleThreadExecutor();

	private final long[][][] numberHalves = new long[2][][];

	private final String[][][] emailHalves = new String[2][][];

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
		filter = Contenders.empty(contender, Keys.MILLION, rate, text);
		filter = text ? filter.fillWithEmails(Keys.MILLION) : filter.fill(Keys.MILLION);
	}

	@Setup(Level.Invocation)
	public void emptyForAdds() {
		if (adding) {
			filter = Contenders.empty(contender, Keys.MILLION, rate, text);
		}
	}

	@TearDown
	public void stop() {
		second.shutdown();
	}

	@Benchmark
	@Comparison(work = "long add, one thread", params = "adding=true",
			goals = @Goal(of = Names.SOURCED, against = MIXED, atMost = 1.5))
	@Comparison(work = "long add, two threads", params = { "adding=true", "threads=2" },
			goals = @Goal(of = Names.SOURCED, against = MIXED, atMost = 1.5))
	@Comparison(work = "e-mail add, one thread", params = { "adding=true", "text=true" },
			goals = @Goal(of = Names.SOURCED, against = MIXED, atMost = 1.5))
	@Comparison(work = "e-mail add, two threads", params = { "adding=true", "text=true", "threads=2" },
			goals = @Goal(of = Names.SOURCED, against = MIXED, atMost = 1.5))
	public void add(Blackhole sink) throws Exception {
		inHalves(text ? (half) -> Loops.add(filter, emailHalves[half], sink)
				: (half) -> Loops.add(filter, numberHalves[half], sink));
	}

	@Benchmark
	@Comparison(work = "long lookup, one thread", goals = @Goal(of = Names.SOURCED, against = MIXED, atMost = 1.3))
	@Comparison(work = "long lookup, two threads", params = "threads=2",
			goals = @Goal(of = Names.SOURCED, against = MIXED, atMost = 1.3))
	@Comparison(work = "e-mail lookup, one thread", params = "text=true",
			goals = @Goal(of = Names.SOURCED, against = MIXED, atMost = 1.3))
	@Comparison(work = "e-mail lookup, two threads", params = { "text=true", "threads=2" },
			goals = @Goal(of = Names.SOURCED, against = MIXED, atMost = 1.3))
	public void lookUp(Blackhole sink) throws Exception {
		inHalves(text ? (half) -> Loops.lookUp(filter, emailHalves[half], sink)
				: (half) -> Loops.lookUp(filter, numberHalves[half], sink));
	}

	private void inHalves(IntConsumer calls) throws Exception {
		Future<?> other = (threads == 2) ? second.submit(() -> calls.accept(1)) : null;
		calls.accept(0);
		if (other != null) {
			other.get();
		}
		else {
			calls.accept(1);
		}
	}

}
