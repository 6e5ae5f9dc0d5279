package dev.bloomstarter.memory;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.CountingBloomFilter;
import dev.bloomstarter.HashAlgorithm;
import dev.bloomstarter.internal.format.FilterSpec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

class CombinerTests {

	@ParameterizedTest
	@EnumSource(names = { "STANDARD", "COUNTING" })
	void mergeGivesTheFilterThatHadAllTheAdds(BloomFilterType type) {
		for (long keys : new long[] { 2, 1_000, 100_000 }) {
			for (int counterBits : new int[] { 4, 8, 16 }) {
				BloomFilterBuilder builder = Fixtures.sized(keys, 1e-3).counterBits(counterBits);
				BloomFilter merged = Fixtures.fill(Fixtures.build(type, builder), 0, keys * 2 / 3);
				BloomFilter other = Fixtures.fill(Fixtures.build(type, builder), keys / 3, keys);
				BloomFilter both = Fixtures.fill(Fixtures.fill(Fixtures.build(type, builder), 0, keys * 2 / 3),
						keys / 3, keys);
				byte[] otherBefore = Fixtures.save(other);
				long changes = merged.stats().changes();
				merged.merge(other);
				assertThat(Fixtures.save(merged)).isEqualTo(Fixtures.save(both));
				assertThat(merged.stats().fillRatio()).isEqualTo(both.stats().fillRatio());
				assertThat(merged.stats().changes()).isGreaterThan(changes);
				assertThat(Fixtures.save(other)).isEqualTo(otherBefore);
			}
		}
	}

	@Test
	void mergedCountersStickWhereTheSumDoesNotFit() {
		CountingBloomFilter filter = Fixtures.sized(100, 1e-6).buildCounting();
		filter.addAll(Collections.nCopies(9, "hot"));
		filter.add("cold");
		filter.merge(filter);
		assertThat(filter.stats().stuckCounters()).isPositive();
		filter.remove("hot");
		assertThat(filter.estimatedCount("hot")).isEqualTo(15);
		assertThat(filter.estimatedCount("cold")).isEqualTo(2);
	}

	@Test
	void intersectKeepsTheSharedKeys() throws IOException {
		BloomFilter filter = Fixtures.fill(Fixtures.sized(20_000, 0.01).build(), 0, 20_000);
		filter.intersect(Fixtures.fill(Fixtures.sized(20_000, 0.01).build(), 10_000, 30_000));
		assertThat(Fixtures.found(filter, 10_000, 20_000)).isEqualTo(10_000);
		assertThat(Fixtures.found(filter, 0, 10_000) + Fixtures.found(filter, 20_000, 30_000))
			.isLessThanOrEqualTo(Fixtures.allowedErrors(0.01, 20_000));
		assertThat(filter.stats().fillRatio())
			.isEqualTo(Fixtures.restore(filter, new ManualClock()).stats().fillRatio());
	}

	@Test
	void anotherShapeIsRefusedWithTheDifferenceNamed() {
		BloomFilter filter = Fixtures.fill(Fixtures.sized(1_000, 0.01).build(), 0, 100);
		byte[] before = Fixtures.save(filter);
		Map.of("expected-insertions is 1000 in this filter and 2000", Fixtures.sized(2_000, 0.01).build(),
				"false-positive-probability is 0.01 in this filter and 0.001", Fixtures.sized(1_000, 0.001).build(),
				"memory is", BloomFilters.builder().expectedInsertions(1_000).memoryBytes(4_096).build(),
				"hash is xxh3 in this filter and xxh64", Fixtures.sized(1_000, 0.01).hash(HashAlgorithm.XXH64).build(),
				"hash-seed differs", Fixtures.sized(1_000, 0.01).hashSeed(987654321).build(), "ignore-case",
				Fixtures.sized(1_000, 0.01).ignoreCase(true).build(), "and counting",
				Fixtures.sized(1_000, 0.01).buildCounting(), "and scalable",
				Fixtures.sized(1_000, 0.01).buildScalable(), "and windowed",
				Fixtures.sized(1_000, 0.01).buildWindowed(Fixtures.WINDOW))
			.forEach((difference, other) -> {
				Fixtures.fill(other, 100, 200);
				assertThatIllegalArgumentException().isThrownBy(() -> filter.merge(other))
					.withMessageContaining(difference)
					.withMessageNotContaining("987654321");
				assertThatIllegalArgumentException().isThrownBy(() -> filter.intersect(other))
					.withMessageContaining(difference);
			});
		assertThat(Fixtures.save(filter)).isEqualTo(before);
	}

	@Test
	void anotherCounterWidthIsRefused() {
		BloomFilter wider = Fixtures.sized(1_000, 0.01).counterBits(8).buildCounting();
		assertThatIllegalArgumentException().isThrownBy(() -> Fixtures.sized(1_000, 0.01).buildCounting().merge(wider))
			.withMessageContaining("counter-bits is 4 in this filter and 8");
	}

	@ParameterizedTest
	@EnumSource(names = { "COUNTING", "SCALABLE", "WINDOWED" })
	void otherTypesSayWhatTheyCannotDo(BloomFilterType type) {
		BloomFilter filter = Fixtures.build(type, 100, 0.01);
		assertThatExceptionOfType(UnsupportedOperationException.class).isThrownBy(() -> filter.intersect(filter));
		if (type != BloomFilterType.COUNTING) {
			assertThatExceptionOfType(UnsupportedOperationException.class).isThrownBy(() -> filter.merge(filter))
				.withMessageContaining(FilterSpec.name(type));
		}
	}

	@ParameterizedTest
	@EnumSource(names = { "STANDARD", "COUNTING" })
	void filtersThatMergeEachOtherWhileAddingNeitherDeadlockNorLoseKeys(BloomFilterType type) throws Exception {
		List<BloomFilter> filters = List.of(Fixtures.build(type, 4_000, 1e-6), Fixtures.build(type, 4_000, 1e-6));
		AtomicInteger sides = new AtomicInteger();
		for (Task<Integer> task : Task.race(2, () -> {
			int side = sides.getAndIncrement();
			for (long key = side; key < 2_000; key += 2) {
				filters.get(side).add(key);
				filters.get(side).merge(filters.get(1 - side));
			}
			return side;
		})) {
			task.result();
		}
		filters.get(0).merge(filters.get(1));
		assertThat(Fixtures.found(filters.get(0), 0, 4_000)).isEqualTo(2_000);
	}

	@Test
	void addsThatRaceAMergeAreKept() throws Exception {
		BloomFilter filter = Fixtures.sized(300_000, 1e-4).build();
		BloomFilter other = Fixtures.fill(Fixtures.sized(300_000, 1e-4).build(), -1_000, 0);
		Task<BloomFilter> writer = Task.start(() -> Fixtures.fill(filter, 0, 299_000));
		do {
			filter.merge(other);
		}
		while (!writer.isDone());
		assertThat(Fixtures.save(writer.result())).isEqualTo(Fixtures.save(Fixtures.fill(other, 0, 299_000)));
	}

}
