package dev.bloomstarter.memory;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.List;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterStats;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.HashAlgorithm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

class StatsTests {

	@ParameterizedTest
	@EnumSource
	void emptyFilterShowsItsSettingsAndZeros(BloomFilterType type) {
		BloomFilterStats stats = Fixtures.build(type, Fixtures.sized(1_000, 0.02).hash(HashAlgorithm.XXH64)).stats();
		assertThat(stats.type()).isEqualTo(type);
		assertThat(stats.hash()).isEqualTo(HashAlgorithm.XXH64);
		assertThat(stats.expectedInsertions()).isEqualTo(1_000);
		assertThat(stats.falsePositiveProbability()).isEqualTo(0.02);
		assertThat(List.of(stats.fillRatio(), stats.capacityUsed(), stats.estimatedFalsePositiveProbability()))
			.containsOnly(0.0);
		assertThat(List.of(stats.estimatedInsertions(), stats.stuckCounters(), stats.changes())).containsOnly(0L);
	}

	@ParameterizedTest
	@EnumSource
	void estimatesFollowDistinctKeys(BloomFilterType type) {
		BloomFilter filter = Fixtures.build(type, 100_000, 0.01);
		for (long keys : new long[] { 1_000, 50_000, 100_000 }) {
			BloomFilterStats stats = Fixtures.fill(filter, 0, keys).stats();
			assertThat(stats.estimatedInsertions()).isCloseTo(keys, within(keys / 100));
			assertThat(stats.capacityUsed()).isCloseTo((double) keys / 100_000, within(0.01));
			assertThat(stats.estimatedFalsePositiveProbability()).isPositive().isLessThanOrEqualTo(0.01);
		}
	}

	@Test
	void fillRatioIsTheShareOfBitsSet() {
		BloomFilter filter = Fixtures.fill(Fixtures.sized(100_000, 0.01).build(), 0, 100_000);
		ByteBuffer cells = ByteBuffer.wrap(Fixtures.save(filter), Forgery.HEADER_BYTES,
				(int) filter.stats().memoryBytes());
		double bits = cells.remaining() * 8.0;
		assertThat(filter.stats().fillRatio()).isEqualTo(BitSet.valueOf(cells).cardinality() / bits)
			.isBetween(0.4, 0.55);
	}

	@ParameterizedTest
	@EnumSource
	void onlyWritesThatChangeSomethingAreCounted(BloomFilterType type) {
		BloomFilter filter = Fixtures.fill(Fixtures.build(type, 100, 1e-9), 0, 10);
		assertThat(filter.stats().changes()).isEqualTo(10);
		assertThat(Fixtures.fill(filter, 0, 10).stats().changes())
			.isEqualTo((type == BloomFilterType.COUNTING) ? 20 : 10);
	}

	@ParameterizedTest
	@EnumSource
	void saturatedFilterStaysFiniteAndSaysSo(BloomFilterType type) throws IOException {
		BloomFilterBuilder builder = Fixtures.sized(10, 0.01);
		BloomFilter filter = Fixtures.build(type, builder.maxMemoryBytes(builder.memoryBytesFor(type)));
		Fixtures.fill(filter, 0, 1_000_000);
		for (BloomFilterStats stats : List.of(filter.stats(), Fixtures.restore(filter, new ManualClock()).stats())) {
			assertThat(stats.capacityUsed()).isFinite().isGreaterThan(1);
			assertThat(stats.fillRatio()).isBetween(0.3, 1.0);
			assertThat(stats.estimatedInsertions()).isBetween(11L, 1_000_000L);
			assertThat(stats.estimatedFalsePositiveProbability()).isEqualTo(1);
		}
	}

}
