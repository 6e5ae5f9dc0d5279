package dev.bloomstarter.benchmark;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.HashAlgorithm;
import dev.bloomstarter.memory.BloomFilterBuilder;
import dev.bloomstarter.memory.BloomFilters;

/** This library's filter, of any type. */
record Ours(BloomFilter filter) implements Contender {

	/**
	 * Uses every type with every hash, at two rates, so that the JIT's profiles are
	 * mixed. That includes the calls below, as in an application with one helper for all
	 * filters.
	 */
	static void mixProfiles() {
		List<Ours> filters = new ArrayList<>();
		for (HashAlgorithm hash : HashAlgorithm.values()) {
			for (double rate : new double[] { 1e-2, 1e-4 }) {
				BloomFilterBuilder builder = BloomFilters.builder()
					.expectedInsertions(100_000)
					.falsePositiveProbability(rate)
					.hash(hash);
				Stream
					.of(builder.build(), builder.buildCounting(), builder.buildScalable(),
							builder.buildWindowed(Duration.ofHours(1)))
					.forEach((filter) -> filters.add(new Ours(filter)));
			}
		}
		use(filters, 2000);
	}

	/** Makes every kind of call on each filter. */
	static void use(List<Ours> filters, int rounds) {
		for (long index = 0; index < rounds; index++) {
			long[] numbers = { Keys.number(-index), Keys.number(index + 1) };
			String email = Keys.email(index);
			for (Ours ours : filters) {
				ours.add(numbers[0]);
				ours.contains(numbers[(int) index % 2]);
				ours.containsEach(numbers);
				ours.addAll(numbers);
				ours.contains(email);
				ours.add(email);
				ours.contains(Keys.id(index));
				ours.containsEach(List.of(email));
			}
		}
	}

	@Override
	public boolean add(long key) {
		return filter.add(key);
	}

	@Override
	public boolean add(String key) {
		return filter.add(key);
	}

	@Override
	public boolean contains(long key) {
		return filter.mightContain(key);
	}

	@Override
	public boolean contains(String key) {
		return filter.mightContain(key);
	}

	@Override
	public boolean add(UUID key) {
		return filter.add(key);
	}

	@Override
	public boolean contains(UUID key) {
		return filter.mightContain(key);
	}

	@Override
	public boolean[] containsEach(List<String> keys) {
		return filter.mightContainEach(keys);
	}

	@Override
	public long addAll(long[] keys) {
		return filter.addAll(keys);
	}

	@Override
	public boolean[] containsEach(long[] keys) {
		return filter.mightContainEach(keys);
	}

	@Override
	public long bits() {
		return filter.stats().memoryBytes() * Byte.SIZE;
	}

	@Override
	public void save(OutputStream out) throws IOException {
		filter.save(out);
	}

}
