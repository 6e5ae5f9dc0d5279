package dev.bloomstarter.memory;

import java.io.IOException;
import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

import dev.bloomstarter.CountingBloomFilter;
import dev.bloomstarter.HashAlgorithm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

class CountingFilterTests {

	@ParameterizedTest
	@ValueSource(ints = { 4, 8, 16 })
	void everyAddCountsAndEveryRemoveTakesOneBack(int bits) {
		CountingBloomFilter filter = Fixtures.sized(100, 1e-6).counterBits(bits).buildCounting();
		assertThat(filter.addEach(List.of(7, "7", 7L))).containsExactly(true, false, false);
		assertThat(filter.estimatedCount(7)).isEqualTo(3);
		assertThat(filter.remove("7")).isTrue();
		assertThat(filter.remove(7)).isTrue();
		assertThat(filter.estimatedCount("7")).isEqualTo(1);
		assertThat(filter.remove(BigInteger.valueOf(7))).isTrue();
		assertThat(filter.mightContain(7)).isFalse();
		assertThat(filter.remove(7)).isFalse();
		assertThat(filter.stats().fillRatio()).isZero();
	}

	@Test
	void removingKeysThatReadAsAbsentChangesNothing() {
		CountingBloomFilter filter = Fixtures.fill(Fixtures.sized(1_000, 0.01).buildCounting(), 0, 1_000);
		byte[] before = Fixtures.save(filter);
		assertThat(LongStream.range(1_000, 10_000).filter((key) -> !filter.mightContain(key))).hasSizeGreaterThan(8_000)
			.noneMatch(filter::remove);
		assertThat(Fixtures.save(filter)).isEqualTo(before);
		assertThat(filter.stats().changes()).isEqualTo(1_000);
	}

	@ParameterizedTest
	@ValueSource(ints = { 4, 8, 16 })
	void fullCountersStickAndCostNoOtherKey(int bits) throws IOException {
		CountingBloomFilter filter = Fixtures.fill(Fixtures.sized(1_000, 0.01).counterBits(bits).buildCounting(), 0,
				1_000);
		assertThat(filter.stats().stuckCounters()).isZero();
		filter.addAll(Collections.nCopies(70_000, "hot"));
		long stuck = filter.stats().stuckCounters();
		assertThat(stuck).isBetween(3L, 12L);
		for (CountingBloomFilter each : List.of(filter,
				(CountingBloomFilter) Fixtures.restore(filter, new ManualClock()))) {
			IntStream.range(0, 70_000).forEach((i) -> each.remove("hot"));
			assertThat(each.estimatedCount("hot")).isEqualTo((1L << bits) - 1);
			assertThat(each.stats().stuckCounters()).isEqualTo(stuck);
			assertThat(Fixtures.found(each, 0, 1_000)).isEqualTo(1_000);
			assertThat(Fixtures.found(each, 1_000, 2_000)).isLessThan(30);
		}
	}

	@ParameterizedTest
	@EnumSource
	void removalLeavesTheFilterAsIfTheKeysWereNeverAdded(HashAlgorithm hash) {
		BloomFilterBuilder builder = Fixtures.sized(5_000, 1e-3).hash(hash);
		CountingBloomFilter filter = Fixtures.fill(builder.buildCounting(), 0, 5_000);
		assertThat(LongStream.range(2_000, 5_000)).allMatch(filter::remove);
		assertThat(Fixtures.save(filter)).isEqualTo(Fixtures.save(Fixtures.fill(builder.buildCounting(), 0, 2_000)));
	}

	@Test
	void removeAndCountFollowTheKeyRules() {
		CountingBloomFilter filter = Fixtures.sized(100, 1e-6).ignoreCase(true).buildCounting();
		filter.add("Admin");
		assertThat(filter.estimatedCount("aDMIN")).isEqualTo(1);
		assertThat(filter.remove("ADMIN")).isTrue();
		assertThatIllegalArgumentException().isThrownBy(() -> filter.remove(null));
		assertThatIllegalArgumentException().isThrownBy(() -> filter.estimatedCount(4.2));
	}

}
