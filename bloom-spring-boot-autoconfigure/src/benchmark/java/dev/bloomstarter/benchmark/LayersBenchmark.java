package dev.bloomstarter.benchmark;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.stream.LongStream;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.Blackhole;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.benchmark.Comparison.Goal;
import dev.bloomstarter.memory.BloomFilterBuilder;
import dev.bloomstarter.memory.BloomFilters;

/**
 * Lookups of absent keys, which have to ask every layer. All filters hold a million keys,
 * or that many a window, at 1%.
 */
@OperationsPerInvocation(Keys.MILLION)
public class LayersBenchmark extends Timing {

	private static final String STANDARD = "standard";

	private static final String SCALABLE = "scalable, 4 layers";

	private static final String WINDOWED = "windowed, 3 generations";

	private static final double TIME_PER_LAYER = 1.2;

	private final long[][] absent = Keys.numberBatches(LongStream.range(-Keys.MILLION, 0));

	private Contender filter;

	@Setup
	public void fill() throws IOException {
		BloomFilterBuilder builder = BloomFilters.builder().expectedInsertions(Keys.MILLION);
		filter = switch (contender) {
			// Layers for 1, 2, 4 and 8 fifteenths of the keys.
			case SCALABLE ->
				new Ours(builder.expectedInsertions(Keys.MILLION / 15 + 1).buildScalable()).fill(Keys.MILLION);
			case WINDOWED -> windowed(builder);
			default -> new Ours(builder.build()).fill(Keys.MILLION);
		};
	}

	// Half a window's keys in each generation. They are written with clocks set back, so
	// that the filter under test can have the real one.
	private static Contender windowed(BloomFilterBuilder builder) throws IOException {
		Duration halfWindow = Duration.ofDays(365);
		BloomFilter filter = builder.clock(Clock.offset(Clock.systemUTC(), halfWindow.multipliedBy(-3)))
			.buildWindowed(halfWindow.multipliedBy(2));
		for (long age = 2; age >= 0; age--) {
			ByteArrayOutputStream snapshot = new ByteArrayOutputStream();
			filter.save(snapshot);
			filter = BloomFilters.loader()
				.clock(Clock.offset(Clock.systemUTC(), halfWindow.multipliedBy(-age)))
				.load(new ByteArrayInputStream(snapshot.toByteArray()));
			filter.addAll(Keys.numbers(age * Keys.MILLION / 2, (age + 1) * Keys.MILLION / 2));
		}
		return new Ours(filter);
	}

	@TearDown
	public void measureAccuracy() throws IOException {
		Figures.recordAccuracy(filter, Keys.MILLION, Contenders.RATE, false);
	}

	@Benchmark
	@Comparison(work = "long lookup that misses, 1M keys",
			goals = { @Goal(of = SCALABLE, against = STANDARD, atMost = 4 * TIME_PER_LAYER),
					@Goal(of = WINDOWED, against = STANDARD, atMost = 3 * TIME_PER_LAYER) })
	public void miss(Blackhole sink) {
		Loops.lookUp(filter, absent, sink);
	}

}
