package dev.bloomstarter.memory;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.HashAlgorithm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

class AccuracyTests {

	@ParameterizedTest
	@EnumSource
	void rateHoldsFromOneKeyUp(BloomFilterType type) {
		for (double rate : new double[] { 0.9, 0.5, 0.1, 1e-2, 1e-3, 1e-4 }) {
			for (long keys : new long[] { 1, 2, 3, 10, 33, 100, 1_000, 10_000, 100_000 }) {
				assertHolds(Fixtures.build(type, keys, rate), KeyPattern.SEQUENTIAL, (long) Math.max(5_000, 30 / rate));
			}
		}
	}

	@ParameterizedTest
	@EnumSource
	void rateHoldsForPatternedKeys(HashAlgorithm hash) {
		for (KeyPattern pattern : KeyPattern.values()) {
			assertHolds(Fixtures.sized(20_000, 1e-2).hash(hash).build(), pattern, 100_000);
			assertHolds(Fixtures.sized(20_000, 1e-4).hash(hash).hashSeed(7).build(), pattern, 200_000);
		}
	}

	@ParameterizedTest
	@EnumSource
	void tinyFiltersHoldALowRate(BloomFilterType type) {
		for (long keys : new long[] { 1, 10, 100, 500 }) {
			BloomFilter filter = Fixtures.fill(Fixtures.build(type, keys, 1e-7), 0, keys);
			assertThat(Fixtures.found(filter, 0, keys)).isEqualTo(keys);
			assertThat(Fixtures.found(filter, keys, keys + 5_000_000)).as("errors of a %s", filter)
				.isLessThanOrEqualTo(Fixtures.allowedErrors(1e-7, 5_000_000));
		}
	}

	@Test
	void rateHoldsForEachSetOfKeysAndNotJustOnAverage() {
		for (long keys : new long[] { 1, 5, 20, 200 }) {
			for (int seed = 0; seed < 50; seed++) {
				assertHolds(Fixtures.sized(keys, 0.01).hashSeed(seed).build(), KeyPattern.SEQUENTIAL, 10_000);
			}
		}
	}

	@ParameterizedTest
	@EnumSource
	void edgeRatesStartEmptyAndFindTheirKeys(BloomFilterType type) {
		for (double rate : new double[] { 0.9, 0.5, 1e-9 }) {
			BloomFilter filter = Fixtures.build(type, 1_000, rate);
			assertThat(Fixtures.found(filter, 0, 10_000)).isZero();
			assertHolds(filter, KeyPattern.EMAILS, 10_000);
		}
	}

	@ParameterizedTest
	@EnumSource
	void filterSizedByMemoryHoldsTheRateItReports(BloomFilterType type) {
		for (long bytes : new long[] { 100_000, 150_001 }) {
			BloomFilter filter = Fixtures.build(type,
					BloomFilters.builder().expectedInsertions(20_000).memoryBytes(bytes));
			assertThat(filter.stats().memoryBytes()).isBetween(bytes * 9 / 10, bytes);
			assertHolds(filter, KeyPattern.SEQUENTIAL, 200_000);
		}
	}

	@ParameterizedTest
	@CsvSource({ "0.5, 1", "0.01, 1", "0.01, 3", "0.001, 1", "1e-6, 2", "1e-9, 3" })
	void errorModelMatchesWhatIsMeasured(double rate, int overfill) {
		BloomFilter filter = Fixtures.sized(50_000, rate).build();
		long errors = KeyPattern.SEQUENTIAL.errors(filter, 50_000L * overfill, 2_000_000);
		double expected = filter.stats().estimatedFalsePositiveProbability() * 2_000_000;
		assertThat(expected).isGreaterThan(1_000);
		assertThat((double) errors).isCloseTo(expected, within(0.03 * expected + 4 * Math.sqrt(expected)));
	}

	private static void assertHolds(BloomFilter filter, KeyPattern pattern, long probes) {
		double rate = filter.stats().falsePositiveProbability();
		assertThat(pattern.errors(filter, filter.stats().expectedInsertions(), probes))
			.as("errors of a %s at %s with %s keys", filter, rate, pattern)
			.isLessThanOrEqualTo(Fixtures.allowedErrors(rate, probes));
	}

}
