package dev.bloomstarter.memory;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.LongStream;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.HashAlgorithm;

import static org.assertj.core.api.Assertions.assertThat;

/** The paths that exist for speed must give what the general one gives. */
class StandardFilterTests {

	private static final int KEYS = 100_000;

	// One cache line with and without the default hash, and several rows.
	@ParameterizedTest
	@CsvSource({ "0.01, XXH3, 0", "0.01, XXH3, 7", "0.01, MURMUR3, 0", "0.001, XXH3, 0" })
	void everyEntryPointSetsAndReadsTheSameBits(double rate, HashAlgorithm hash, long seed) {
		BloomFilterBuilder builder = Fixtures.sized(KEYS, rate).hash(hash).hashSeed(seed);
		BloomFilter general = builder.build();
		BloomFilter typed = builder.build();
		BloomFilter bulk = builder.build();
		boolean[] addedInBulk = bulk.addEach(LongStream.range(0, KEYS).toArray());
		boolean[] added = new boolean[KEYS];
		boolean[] addedByType = new boolean[KEYS];
		for (int key = 0; key < KEYS; key++) {
			added[key] = general.add(Integer.toString(key).getBytes(StandardCharsets.UTF_8));
			addedByType[key] = (key % 2 == 0) ? typed.add(key) : typed.add(Integer.toString(key));
		}
		assertThat(added).isEqualTo(addedByType).isEqualTo(addedInBulk);
		assertThat(Fixtures.save(general)).isEqualTo(Fixtures.save(typed)).isEqualTo(Fixtures.save(bulk));

		long[] probes = LongStream.range(KEYS - 1000, KEYS + 10_000).toArray();
		boolean[] found = general.mightContainEach(probes);
		assertThat(found).contains(true, false);
		for (int i = 0; i < probes.length; i++) {
			assertThat(List.of(general.mightContain((Object) probes[i]), general.mightContain(probes[i]),
					general.mightContain(Long.toString(probes[i]))))
				.containsOnly(found[i]);
		}
	}

}
