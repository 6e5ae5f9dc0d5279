package dev.bloomstarter.memory;

import java.io.IOException;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.HashAlgorithm;

import static org.assertj.core.api.Assertions.assertThat;

/** Takes minutes and 2 GB of heap, and prints the figures of {@code docs/choosing.md}. */
@Tag("slow")
class LargeScaleTests {

	@ParameterizedTest
	@CsvSource({ "1e-2, 10000000", "1e-4, 50000000", "1e-7, 300000000", "1e-9, 100000000" })
	void hundredMillionKeys(double rate, long probes) {
		measure(100_000_000, rate, HashAlgorithm.XXH3, KeyPattern.SEQUENTIAL, probes);
	}

	@ParameterizedTest
	@ValueSource(longs = { 1, 10, 100, 500, 10_000, 1_000_000 })
	void lowRateAtEachSize(long keys) {
		measure(keys, 1e-7, HashAlgorithm.XXH3, KeyPattern.SEQUENTIAL, 500_000_000);
	}

	@ParameterizedTest
	@EnumSource(names = "XXH3", mode = EnumSource.Mode.EXCLUDE)
	void lowRateWithEachHash(HashAlgorithm hash) {
		measure(100_000, 1e-7, hash, KeyPattern.SEQUENTIAL, 300_000_000);
	}

	@ParameterizedTest
	@EnumSource(names = "SEQUENTIAL", mode = EnumSource.Mode.EXCLUDE)
	void lowRateWithEachPattern(KeyPattern pattern) {
		measure(100_000, 1e-7, HashAlgorithm.XXH3, pattern, 200_000_000);
	}

	@Test
	void scalableGrownToTenMillion() throws IOException {
		long keys = 10_000_000;
		BloomFilter filter = Fixtures.sized(1_000, 0.01).buildScalable();
		long bytes = filter.stats().memoryBytes();
		long nextStep = 1_000;
		for (long key = 0; key < keys; key++) {
			if (key == keys / 2) {
				filter = Fixtures.restore(filter, new ManualClock());
			}
			if (filter.add(key) && key >= nextStep && filter.stats().memoryBytes() > bytes) {
				bytes = filter.stats().memoryBytes();
				nextStep = 2 * nextStep + 1_000;
				System.out.printf("growth at key %d: %.2f times a standard filter%n", key + 1,
						overStandard(bytes, key + 1));
			}
		}
		long errors = Fixtures.found(filter, keys, 2 * keys);
		System.out.printf("%d layers, %d bytes, %.2f times a standard filter, %d errors in %d probes%n",
				filter.stats().parts().size(), bytes, overStandard(bytes, keys), errors, keys);
		assertThat(Fixtures.found(filter, 0, keys)).isEqualTo(keys);
		assertThat(errors).isLessThanOrEqualTo(keys / 100);
		assertThat(overStandard(filter.stats().memoryBytes(), keys)).isLessThanOrEqualTo(3.5);
	}

	@ParameterizedTest
	@EnumSource
	void memoryForAMillionKeys(BloomFilterType type) {
		for (double rate : new double[] { 1e-2, 1e-3, 1e-4, 1e-6 }) {
			BloomFilterBuilder builder = Fixtures.sized(1_000_000, rate);
			long bytes = Fixtures.build(type, builder).stats().memoryBytes();
			System.out.printf("%s at %s: %d bytes%n", type, rate, bytes);
			assertThat(builder.memoryBytesFor(type)).isEqualTo(bytes);
		}
	}

	private static double overStandard(long bytes, long keys) {
		return (double) bytes / (double) Fixtures.sized(keys, 0.01).memoryBytesFor(BloomFilterType.STANDARD);
	}

	private static void measure(long keys, double rate, HashAlgorithm hash, KeyPattern pattern, long probes) {
		long errors = pattern.errors(Fixtures.sized(keys, rate).hash(hash).build(), keys, probes);
		System.out.printf("%d %s keys at %s with %s: %d errors in %d probes%n", keys, pattern, rate, hash, errors,
				probes);
		assertThat(errors).isLessThanOrEqualTo(Fixtures.allowedErrors(rate, probes));
	}

}
