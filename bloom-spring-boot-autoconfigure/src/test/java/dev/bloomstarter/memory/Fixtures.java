package dev.bloomstarter.memory;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Clock;
import java.time.Duration;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterType;

/** Builds, saves and probes filters of any type. */
final class Fixtures {

	static final Duration WINDOW = Duration.ofMinutes(10);

	private Fixtures() {
	}

	/** Starts a filter whose clock stands still. */
	static BloomFilterBuilder sized(long keys, double rate) {
		return BloomFilters.builder().expectedInsertions(keys).falsePositiveProbability(rate).clock(new ManualClock());
	}

	static BloomFilter build(BloomFilterType type, long keys, double rate) {
		return build(type, sized(keys, rate));
	}

	static BloomFilter build(BloomFilterType type, BloomFilterBuilder builder) {
		return switch (type) {
			case STANDARD -> builder.build();
			case COUNTING -> builder.buildCounting();
			case SCALABLE -> builder.buildScalable();
			case WINDOWED -> builder.buildWindowed(WINDOW);
		};
	}

	static byte[] save(BloomFilter filter) {
		ByteArrayOutputStream out = new ByteArrayOutputStream();
		try {
			filter.save(out);
		}
		catch (IOException ex) {
			throw new UncheckedIOException(ex);
		}
		return out.toByteArray();
	}

	static BloomFilterLoader loader() {
		return BloomFilters.loader().clock(new ManualClock());
	}

	static BloomFilter load(BloomFilterType type, byte[] snapshot) throws IOException {
		return load(type, loader(), new ByteArrayInputStream(snapshot));
	}

	static BloomFilter load(BloomFilterType type, BloomFilterLoader loader, InputStream in) throws IOException {
		return (type == BloomFilterType.COUNTING) ? loader.loadCounting(in) : loader.load(in);
	}

	static BloomFilter restore(BloomFilter filter, Clock clock) throws IOException {
		return load(filter.stats().type(), loader().clock(clock), new ByteArrayInputStream(save(filter)));
	}

	/** Adds the keys from {@code from} up to {@code to}, and returns the filter. */
	static <F extends BloomFilter> F fill(F filter, long from, long to) {
		for (long key = from; key < to; key++) {
			filter.add(key);
		}
		return filter;
	}

	/** Counts the keys from {@code from} up to {@code to} that read as present. */
	static long found(BloomFilter filter, long from, long to) {
		long found = 0;
		for (long key = from; key < to; key++) {
			found += filter.mightContain(key) ? 1 : 0;
		}
		return found;
	}

	/** Returns the most false positives that sampling noise explains at this rate. */
	static long allowedErrors(double rate, long probes) {
		double mean = rate * (double) probes;
		return (long) Math.ceil(mean + 4 * Math.sqrt(mean * (1 - rate)));
	}

}
