package dev.bloomstarter.memory;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterStats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

class ScalableFilterTests {

	@ParameterizedTest
	@CsvSource({ "500, 0.01", "1, 0.01", "200, 0.5", "200, 1e-4" })
	void rateHoldsWhenGrownAThousandfoldAcrossARestore(long first, double rate) throws IOException {
		long keys = first * 1_000;
		BloomFilter filter = Fixtures.fill(Fixtures.sized(first, rate).buildScalable(), 0, keys / 2);
		filter = Fixtures.fill(Fixtures.restore(filter, new ManualClock()), keys / 2, keys);
		assertThat(Fixtures.found(filter, 0, keys)).isEqualTo(keys);
		assertThat((double) Fixtures.found(filter, keys, keys + 500_000)).isLessThanOrEqualTo(rate * 500_000);
		assertThat(filter.stats().estimatedFalsePositiveProbability()).isLessThanOrEqualTo(rate);
	}

	@Test
	void restoredFilterGrowsAsIfItHadNeverBeenSaved() throws IOException {
		BloomFilter filter = Fixtures.fill(Fixtures.sized(100, 0.01).buildScalable(), 0, 1_000);
		BloomFilter restored = Fixtures.restore(filter, new ManualClock());
		assertThat(Fixtures.save(Fixtures.fill(restored, 1_000, 10_000)))
			.isEqualTo(Fixtures.save(Fixtures.fill(filter, 1_000, 10_000)));
	}

	@Test
	void fullLayerIsFollowedByALargerTighterOneAndLeftAlone() {
		BloomFilter filter = Fixtures.fill(Fixtures.sized(1_000, 1e-6).buildScalable(), 0, 1_000);
		assertThat(filter.stats().parts()).hasSize(1);
		BloomFilterStats first = filter.stats().parts().get(0);
		assertThat(Fixtures.fill(filter, 1_000, 1_001).stats().parts()).hasSize(2);
		List<BloomFilterStats> layers = Fixtures.fill(filter, 0, 7_000).stats().parts();
		assertThat(layers).startsWith(first)
			.map(BloomFilterStats::expectedInsertions)
			.containsExactly(1_000L, 2_000L, 4_000L);
		assertThat(layers).map(BloomFilterStats::falsePositiveProbability)
			.doesNotHaveDuplicates()
			.isSortedAccordingTo(Comparator.reverseOrder());
		assertThat(filter.stats().memoryBytes())
			.isEqualTo(layers.stream().mapToLong(BloomFilterStats::memoryBytes).sum());
	}

	@Test
	void knownKeysUseNoCapacity() {
		BloomFilter filter = Fixtures.fill(Fixtures.sized(100, 0.01).buildScalable(), 0, 500);
		byte[] before = Fixtures.save(filter);
		IntStream.range(0, 10).forEach((round) -> Fixtures.fill(filter, 0, 500));
		assertThat(Fixtures.save(filter)).isEqualTo(before);
	}

	@Test
	void atMaxMemoryItKeepsEveryKeyAndShowsTheRisingRate() {
		BloomFilter filter = Fixtures.fill(Fixtures.sized(1_000, 0.01).maxMemoryBytes(20_000).buildScalable(), 0,
				15_000);
		BloomFilterStats stats = filter.stats();
		assertThat(Fixtures.found(filter, 0, 15_000)).isEqualTo(15_000);
		assertThat(stats.memoryBytes()).isBetween(10_000L, 20_000L);
		assertThat(stats.capacityUsed()).isGreaterThan(1);
		assertThat(stats.estimatedFalsePositiveProbability()).isGreaterThan(0.02)
			.isCloseTo((double) Fixtures.found(filter, 15_000, 115_000) / 100_000, within(0.03));
	}

	@Test
	void limitOfTheLoaderDecidesHowFarARestoredFilterGrows() throws IOException {
		BloomFilter full = Fixtures.fill(Fixtures.sized(1_000, 0.01).maxMemoryBytes(20_000).buildScalable(), 0, 10_000);
		BloomFilter limited = Fixtures.loader()
			.maxMemoryBytes(20_000)
			.load(new ByteArrayInputStream(Fixtures.save(full)));
		BloomFilter free = Fixtures.restore(full, new ManualClock());
		assertThat(Fixtures.fill(limited, 10_000, 11_000).stats().memoryBytes()).isEqualTo(full.stats().memoryBytes());
		assertThat(Fixtures.fill(free, 10_000, 11_000).stats().memoryBytes()).isGreaterThan(20_000);
	}

	@Test
	void widthOfTheHashDoesNotEndGrowth() {
		BloomFilter filter = Fixtures.fill(Fixtures.sized(100, 1e-14).buildScalable(), 0, 20_000);
		assertThat(filter.stats().capacityUsed()).isLessThan(1);
		assertThat(Fixtures.found(filter, 0, 100_000)).isEqualTo(20_000);
	}

}
