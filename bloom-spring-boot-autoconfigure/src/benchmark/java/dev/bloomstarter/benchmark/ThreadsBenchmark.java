package dev.bloomstarter.benchmark;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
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

/**
 * Two threads on a filter for a million keys. Each makes half a million calls, and the
 * time is that until both are done, divided by all calls.
 */
@OperationsPerInvocation(Keys.MILLION)
public class ThreadsBenchmark extends MillionKeys {

	private static final int HALF = Keys.MILLION / 2;

	private final ExecutorService second = Executors.newSingleThreadExecutor();

	@Param("0")
	public int initialKeys;

	private Calls adds;

	private Calls laterAdds;

	private Calls lookups;

	@Setup
	public void makeKeys() {
		adds = calls(LongStream.range(0, HALF), true);
		laterAdds = calls(LongStream.range(HALF, Keys.MILLION), true);
		lookups = calls(Keys.halfPresent(HALF).limit(HALF), false);
	}

	private Calls calls(LongStream indexes, boolean adding) {
		if (text) {
			String[][] keys = Keys.emailBatches(indexes);
			return adding ? (sink) -> Loops.add(filter, keys, sink) : (sink) -> Loops.lookUp(filter, keys, sink);
		}
		long[][] keys = Keys.numberBatches(indexes);
		return adding ? (sink) -> Loops.add(filter, keys, sink) : (sink) -> Loops.lookUp(filter, keys, sink);
	}

	@Setup(Level.Invocation)
	public void reset() {
		filter = Contenders.empty(contender, Keys.MILLION, rate, text);
		filter = text ? filter.fillWithEmails(initialKeys) : filter.fill(initialKeys);
	}

	@TearDown
	public void stop() {
		second.shutdown();
	}

	@Benchmark
	@Comparison(work = "two threads adding longs", goals = @Goal(of = { Contenders.MIXED, Names.SOURCED }, speedup = 5))
	@Comparison(work = "two threads adding e-mails", params = "text=true", slow = true, goals = @Goal(
			of = { Names.SOURCED, Names.TABLE, Names.EVENTS, Names.PASSWORDS, Names.DOMAINS, Names.CRAWLER }))
	public void addAndAdd(Blackhole sink) throws Exception {
		together(adds, sink);
	}

	@Benchmark
	@Comparison(work = "one thread adding longs, one reading", params = "initialKeys=" + HALF,
			goals = @Goal(of = Contenders.MIXED, speedup = 5), others = Names.SOURCED)
	@Comparison(work = "one thread adding e-mails, one reading", params = { "text=true", "initialKeys=" + HALF },
			slow = true, goals = @Goal(
					of = { Names.SOURCED, Names.TABLE, Names.EVENTS, Names.PASSWORDS, Names.DOMAINS, Names.CRAWLER }))
	public void addAndLookUp(Blackhole sink) throws Exception {
		together(lookups, sink);
	}

	private void together(Calls own, Blackhole sink) throws Exception {
		Future<?> adding = second.submit(() -> laterAdds.make(sink));
		own.make(sink);
		adding.get();
	}

	private interface Calls {

		void make(Blackhole sink);

	}

}
