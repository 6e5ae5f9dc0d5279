package dev.bloomstarter.memory;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;

import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterStats;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.HashAlgorithm;
import dev.bloomstarter.InvalidSettingException;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

class BloomFilterBuilderTests {

	@Test
	void defaults() {
		BloomFilterStats stats = BloomFilters.builder().expectedInsertions(1_000).build().stats();
		assertThat(stats.type()).isEqualTo(BloomFilterType.STANDARD);
		assertThat(stats.hash()).isEqualTo(HashAlgorithm.XXH3);
		assertThat(stats.falsePositiveProbability()).isEqualTo(0.01);
	}

	@Test
	void memoryIsWithinATenthOfTheTextbook() {
		for (long keys : new long[] { 100_000, 131_073, 1_000_000, 100_000_000 }) {
			for (int step = 20; step <= 60; step++) {
				double rate = Math.pow(10, -step / 10.0);
				double textbook = -Math.log(rate) * (double) keys / Math.pow(Math.log(2), 2) / Byte.SIZE;
				assertThat(Fixtures.sized(keys, rate).memoryBytesFor(BloomFilterType.STANDARD) / textbook)
					.as("%d keys at %s", keys, rate)
					.isBetween(1.0, 1.1);
			}
		}
	}

	@ParameterizedTest
	@ValueSource(ints = { 4, 8, 16 })
	void countersMultiplyTheMemoryByTheirWidth(int bits) {
		BloomFilterBuilder builder = Fixtures.sized(100_000, 1e-3).counterBits(bits);
		assertThat(builder.buildCounting().stats().memoryBytes())
			.isEqualTo(bits * builder.build().stats().memoryBytes());
	}

	@ParameterizedTest
	@EnumSource
	void absurdSizingIsRefusedByName(BloomFilterType type) {
		for (long keys : new long[] { 0, -1, 1_000_000_000_000_000_000L, Long.MAX_VALUE }) {
			assertRefused("expectedInsertions", () -> Fixtures.build(type, keys, 0.01))
				.hasMessageContaining("is " + keys);
		}
		for (double rate : new double[] { 0, 1, -0.1, 2, Double.NaN, Double.POSITIVE_INFINITY, Double.MIN_VALUE }) {
			assertRefused("falsePositiveProbability", () -> Fixtures.build(type, 100, rate));
		}
		for (long bytes : new long[] { 0, -1, 1, 100, Long.MAX_VALUE }) {
			assertRefused("memoryBytes", () -> Fixtures.build(type,
					BloomFilters.builder().expectedInsertions(1_000_000).memoryBytes(bytes)));
		}
		assertRefused("expectedInsertions", () -> Fixtures.build(type, BloomFilters.builder()));
		assertRefused("memoryBytes", () -> Fixtures.build(type, Fixtures.sized(100, 0.01).memoryBytes(1_000)));
	}

	@ParameterizedTest
	@EnumSource
	void maxMemoryIsExact(BloomFilterType type) {
		BloomFilterBuilder builder = Fixtures.sized(10_000, 0.01);
		long bytes = builder.memoryBytesFor(type);
		assertThat(Fixtures.build(type, builder.maxMemoryBytes(bytes)).stats().memoryBytes()).isEqualTo(bytes);
		assertRefused("expectedInsertions", () -> Fixtures.build(type, builder.maxMemoryBytes(bytes - 1)))
			.hasMessageContaining("max-memory");
	}

	@ParameterizedTest
	@EnumSource
	void rateBeyondTheWidthOfTheHashIsRefused(BloomFilterType type) {
		BloomFilterBuilder builder = Fixtures.sized(1_000, 1e-18);
		assertRefused("falsePositiveProbability", () -> Fixtures.build(type, builder)).hasMessageContaining("xxh128");
		BloomFilter wide = Fixtures.fill(Fixtures.build(type, builder.hash(HashAlgorithm.XXH128)), 0, 1_000);
		assertThat(Fixtures.found(wide, 0, 100_000)).isEqualTo(1_000);
	}

	@Test
	void lowestRateAndAmpleMemoryWork() throws IOException {
		for (BloomFilterBuilder builder : List.of(Fixtures.sized(10, 1e-30).hash(HashAlgorithm.XXH128),
				BloomFilters.builder().expectedInsertions(10).memoryBytes(1 << 20).hash(HashAlgorithm.XXH128))) {
			BloomFilter filter = Fixtures.restore(Fixtures.fill(builder.build(), 0, 10), new ManualClock());
			assertThat(Fixtures.found(filter, 0, 10_000)).isEqualTo(10);
		}
	}

	@ParameterizedTest
	@ValueSource(ints = { -4, 0, 1, 5, 32 })
	void otherCounterWidthsAreRefused(int bits) {
		assertRefused("counterBits", () -> BloomFilters.builder().counterBits(bits));
	}

	@ParameterizedTest
	@ValueSource(strings = { "PT0S", "-PT1M", "PT0.009S", "PT1.0005S", "P36501D", "P9999999999D" })
	void impossibleWindowsAreRefused(Duration window) {
		assertRefused("window", () -> Fixtures.sized(100, 0.01).buildWindowed(window));
	}

	@ParameterizedTest
	@EnumSource
	void seedMovesKeysAndIsNeverShown(BloomFilterType type) {
		BloomFilter plain = Fixtures.fill(Fixtures.build(type, 1_000, 0.1), 0, 1_000);
		BloomFilter seeded = Fixtures.fill(Fixtures.build(type, Fixtures.sized(1_000, 0.1).hashSeed(987654321)), 0,
				1_000);
		long[] probes = LongStream.range(1_000, 5_000).toArray();
		assertThat(seeded.mightContainEach(probes)).isNotEqualTo(plain.mightContainEach(probes));
		assertThat(seeded + " " + seeded.stats()).doesNotContain("987654321");
	}

	private static AbstractThrowableAssert<?, ?> assertRefused(String setting, ThrowingCallable call) {
		return assertThatThrownBy(call).isInstanceOfSatisfying(InvalidSettingException.class, (refusal) -> {
			assertThat(refusal.setting()).isEqualTo(setting);
			assertThat(refusal).hasMessageContainingAll(setting, refusal.problem(), refusal.cure());
		});
	}

}
