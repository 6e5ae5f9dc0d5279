package dev.bloomstarter.benchmark;

import java.io.IOException;
import java.util.UUID;
import java.util.stream.LongStream;

import dev.bloomstarter.benchmark.Comparison.Goal;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.Blackhole;

/** Lookups of UUIDs in a full filter of a million: half hits, in random order. */
public class IdsBenchmark extends Timing {

	private final UUID[] probes = Keys.halfPresent(Keys.MILLION).mapToObj(Keys::id).toArray(UUID[]::new);

	private Contender filter;

	@Setup
	public void fill() {
		filter = contender.equals(Contenders.GUAVA) ? new Peers.GuavaIds(Keys.MILLION, Contenders.RATE)
				: Contenders.empty(contender, Keys.MILLION, Contenders.RATE, false);
		LongStream.range(0, Keys.MILLION).mapToObj(Keys::id).forEach(filter::add);
	}

	@TearDown
	public void measureAccuracy() throws IOException {
		Figures.record(Figures.FALSE_POSITIVE_RATE,
				LongStream.range(-Keys.MILLION, 0).mapToObj(Keys::id).filter(filter::contains).count()
						/ (double) Keys.MILLION);
	}

	@Benchmark
	@OperationsPerInvocation(Keys.MILLION)
	@Comparison(work = "UUID lookup, 1M keys", goals = @Goal(of = Contenders.MIXED, speedup = 4))
	public void lookUp(Blackhole sink) {
		for (int from = 0; from < probes.length; from += Keys.BATCH) {
			lookUp(from, sink);
		}
	}

	private void lookUp(int from, Blackhole sink) {
		for (int i = from; i < from + Keys.BATCH; i++) {
			sink.consume(filter.contains(probes[i]));
		}
	}

}
