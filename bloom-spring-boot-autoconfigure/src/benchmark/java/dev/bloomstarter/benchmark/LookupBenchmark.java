package dev.bloomstarter.benchmark;

import java.util.stream.LongStream;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.infra.Blackhole;

import dev.bloomstarter.benchmark.Comparison.Goal;

import static dev.bloomstarter.benchmark.Contenders.BLOCKED;
import static dev.bloomstarter.benchmark.Contenders.COMMONS;
import static dev.bloomstarter.benchmark.Contenders.DATASKETCHES;
import static dev.bloomstarter.benchmark.Contenders.MIXED;
import static dev.bloomstarter.benchmark.Contenders.OURS;

/** Lookups in a full filter of a million keys: half hits, in random order. */
@OperationsPerInvocation(Keys.MILLION)
public class LookupBenchmark extends MillionKeys {

	@Setup
	public void fill() {
		filter = Contenders.empty(contender, Keys.MILLION, rate, text);
		if (text) {
			LongStream.range(0, Keys.MILLION).mapToObj(Keys::email).forEach(filter::add);
		}
		else {
			filter.fill(Keys.MILLION);
		}
		useKeys(Keys.halfPresent(Keys.MILLION));
	}

	@Benchmark
	@Comparison(work = "long lookup, 1M keys",
			goals = { @Goal(of = { OURS, MIXED }, speedup = 7),
					@Goal(of = { OURS, MIXED }, against = BLOCKED, speedup = 1) },
			others = { DATASKETCHES, COMMONS })
	@Comparison(work = "long lookup, 1M keys at 1e-6", params = "rate=1e-6",
			goals = @Goal(of = { OURS, MIXED }, speedup = 4))
	public void numbers(Blackhole sink) {
		Loops.lookUp(filter, numbers, sink);
	}

	@Benchmark
	@Comparison(work = "e-mail lookup, 1M keys", params = "text=true",
			goals = { @Goal(of = { OURS, MIXED }, speedup = 3),
					@Goal(of = { OURS, MIXED }, against = DATASKETCHES, speedup = 2) },
			others = COMMONS)
	public void text(Blackhole sink) {
		Loops.lookUp(filter, emails, sink);
	}

}
