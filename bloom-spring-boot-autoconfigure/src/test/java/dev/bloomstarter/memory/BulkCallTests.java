package dev.bloomstarter.memory;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.HashAlgorithm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

class BulkCallTests {

	@ParameterizedTest
	@EnumSource
	void bulkCallsDoWhatSingleCallsDo(BloomFilterType type) {
		for (HashAlgorithm hash : List.of(HashAlgorithm.XXH3, HashAlgorithm.XXH128)) {
			for (double rate : new double[] { 0.05, 1e-6 }) {
				for (int length : new int[] { 0, 1, 255, 256, 257, 3_000 }) {
					// Drawn from so few values that keys repeat within one call.
					long[] keys = new SplittableRandom(length).longs(length, 0, length + 1).toArray();
					assertSameAsSingleCalls(() -> Fixtures.build(type, Fixtures.sized(500, rate).hash(hash)), keys);
				}
			}
		}
	}

	private static void assertSameAsSingleCalls(Supplier<BloomFilter> empty, long[] keys) {
		BloomFilter single = empty.get();
		boolean[] added = new boolean[keys.length];
		long newKeys = 0;
		for (int i = 0; i < keys.length; i++) {
			added[i] = single.add(keys[i]);
			newKeys += added[i] ? 1 : 0;
		}
		List<BloomFilter> bulk = Stream.generate(empty).limit(4).toList();
		assertThat(bulk.get(0).addEach(keys)).isEqualTo(added);
		assertThat(bulk.get(1).addEach(texts(keys))).isEqualTo(added);
		assertThat(bulk.get(2).addAll(keys)).isEqualTo(newKeys);
		assertThat(bulk.get(3).addAll(texts(keys))).isEqualTo(newKeys);
		assertThat(bulk).allSatisfy((filter) -> assertThat(Fixtures.save(filter)).isEqualTo(Fixtures.save(single)));

		long[] probes = LongStream.range(0, 2L * keys.length).toArray();
		boolean[] found = new boolean[probes.length];
		IntStream.range(0, probes.length).forEach((i) -> found[i] = single.mightContain(probes[i]));
		assertThat(single.mightContainEach(probes)).isEqualTo(found);
		assertThat(single.mightContainEach(texts(probes))).isEqualTo(found);
	}

	@ParameterizedTest
	@EnumSource
	void addAllReadsItsKeysOnce(BloomFilterType type) {
		BloomFilter filter = Fixtures.build(type, 1_000, 1e-9);
		Iterator<Long> keys = LongStream.range(0, 1_000).boxed().iterator();
		Iterator<Iterator<Long>> once = List.of(keys).iterator();
		assertThat(filter.addAll((Iterable<Long>) once::next)).isEqualTo(1_000);
	}

	@ParameterizedTest
	@EnumSource
	void addEachAddsNothingWhenAKeyIsRefused(BloomFilterType type) {
		BloomFilter filter = Fixtures.build(type, 1_000, 0.01);
		for (Object refused : Arrays.asList(null, 4.2, new BigDecimal("1E+5000"))) {
			List<Object> keys = new ArrayList<>(texts(LongStream.range(0, 600).toArray()));
			keys.add(refused);
			assertThatIllegalArgumentException().isThrownBy(() -> filter.addEach(keys));
		}
		assertThat(filter.stats().fillRatio()).isZero();
	}

	private static List<String> texts(long[] keys) {
		return Arrays.stream(keys).mapToObj(Long::toString).toList();
	}

}
