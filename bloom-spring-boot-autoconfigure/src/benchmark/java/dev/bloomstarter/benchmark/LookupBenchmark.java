package dev.bloomstarter.benchmark;

import java.util.stream.LongStream;

import dev.bloomstarter.benchmark.Comparison.Goal;
import dev.bloomstarter.benchmark.SetUp.Names;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

import static dev.bloomstarter.benchmark.Contenders.BLOCKED;
import static dev.bloomstarter.benchmark.Contenders.COMMONS;
import static dev.bloomstarter.benchmark.Contenders.DATASKETCHES;
import static dev.bloomstarter.benchmark.Contenders.MIXED;

/** Lookups in a full filter of a million keys, in random order. Half are hits. */
@OperationsPerInvocation(Keys.MILLION)
public class LookupBenchmark extends MillionKeys {

	@Param("false")
	public boolean misses;

	@Setup
	public void fill() {
		filter = Contenders.empty(contender, Keys.MILLION, rate, text);
		filter = text ? filter.fillWithEmails(Keys.MILLION) : filter.fill(Keys.MILLION);
		useKeys(misses ? LongStream.range(-Keys.MILLION, 0) : Keys.halfPresent(Keys.MILLION));
	}

	@Benchmark
	@Comparison(work = "long lookup, 1M keys",
			goals = { @Goal(of = MIXED, speedup = 8), @Goal(of = Names.SOURCED, speedup = 6),
					@Goal(of = MIXED, against = BLOCKED, speedup = 1) },
			others = { Contenders.OURS, Names.UNCOUNTED, DATASKETCHES, COMMONS })
	@Comparison(work = "long lookup, 1M keys at 1e-6", params = "rate=1e-6", goals = @Goal(of = MIXED, speedup = 4))
	@Comparison(work = "long miss, 1M keys", params = "misses=true", goals = @Goal(of = Names.TABLE, speedup = 2.5))
	public void numbers(Blackhole sink) {
		Loops.lookUp(filter, numbers, sink);
	}

	@Benchmark
	@Comparison(work = "e-mail lookup, 1M keys", params = "text=true",
			goals = { @Goal(of = MIXED, speedup = 4), @Goal(of = Names.SOURCED, speedup = 3.5),
					@Goal(of = MIXED, against = DATASKETCHES, speedup = 2) },
			others = { Names.IGNORING_CASE, Names.TABLE, Names.EVENTS, Names.PASSWORDS, Names.DOMAINS, Names.CRAWLER,
					COMMONS })
	public void text(Blackhole sink) {
		Loops.lookUp(filter, emails, sink);
	}

	@Benchmark
	@Comparison(work = "e-mail lookup, 1M keys scattered on the heap", params = "text=true",
			goals = @Goal(of = { MIXED, Names.SOURCED }))
	public void textScattered(Scattered scattered, Blackhole sink) {
		for (String key : scattered.keys) {
			sink.consume(filter.contains(key));
		}
	}

	@State(Scope.Benchmark)
	public static class Scattered {

		final String[] keys = Keys.scatteredEmails(Keys.halfPresent(Keys.MILLION));

	}

}
