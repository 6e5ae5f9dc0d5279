package dev.bloomstarter.benchmark;

import java.util.stream.LongStream;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.infra.Blackhole;

import dev.bloomstarter.benchmark.Comparison.Goal;
import dev.bloomstarter.benchmark.SetUp.Names;

import static dev.bloomstarter.benchmark.Contenders.BLOCKED;
import static dev.bloomstarter.benchmark.Contenders.COMMONS;
import static dev.bloomstarter.benchmark.Contenders.DATASKETCHES;
import static dev.bloomstarter.benchmark.Contenders.MIXED;
import static dev.bloomstarter.benchmark.Contenders.OURS;

/** Adds of new keys, which take a filter for a million from empty to full. */
@OperationsPerInvocation(Keys.MILLION)
public class AddBenchmark extends MillionKeys {

	@Setup
	public void makeKeys() {
		useKeys(LongStream.range(0, Keys.MILLION));
	}

	@Setup(Level.Invocation)
	public void empty() {
		filter = Contenders.empty(contender, Keys.MILLION, rate, text);
	}

	@Benchmark
	@Comparison(work = "long add, 1M keys",
			goals = { @Goal(of = MIXED, speedup = 10), @Goal(of = Names.SOURCED, speedup = 5) },
			others = { OURS, BLOCKED, DATASKETCHES, COMMONS })
	@Comparison(work = "long add, 1M keys at 1e-6", params = "rate=1e-6", goals = @Goal(of = MIXED, speedup = 4))
	public void numbers(Blackhole sink) {
		Loops.add(filter, numbers, sink);
	}

	@Benchmark
	@Comparison(work = "e-mail add, 1M keys", params = "text=true",
			goals = { @Goal(of = MIXED, speedup = 4), @Goal(of = Names.SOURCED, speedup = 3.5),
					@Goal(of = MIXED, against = DATASKETCHES, speedup = 2) },
			others = { Names.IGNORING_CASE, Names.TABLE, Names.EVENTS, Names.PASSWORDS, Names.DOMAINS, Names.CRAWLER,
					COMMONS })
	public void text(Blackhole sink) {
		Loops.add(filter, emails, sink);
	}

}
