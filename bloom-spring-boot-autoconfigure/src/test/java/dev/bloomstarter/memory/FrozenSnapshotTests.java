package dev.bloomstarter.memory;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.IntStream;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.HashAlgorithm;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * The snapshots in {@code frozen} stand for those that users have. Never write them
 * again: a new format adds files, and these must still load.
 */
class FrozenSnapshotTests {

	private static final int KEYS = 1000;

	private static final int PROBES = 20_000;

	private final ManualClock clock = new ManualClock();

	@ParameterizedTest
	@CsvFileSource(resources = "frozen/snapshots.csv", numLinesToSkip = 1)
	void snapshotHasItsKeysAndNoOthersButItsFalsePositives(BloomFilterType type, HashAlgorithm hash, long seed,
			boolean ignoreCase, int counterBits, long falsePositives) throws IOException {
		clock.advance(Fixtures.WINDOW);
		BloomFilter filter = Fixtures.load(type, BloomFilters.loader().clock(clock).hash(hash),
				new ByteArrayInputStream(snapshot(type, hash)));
		assertThat(found(filter, 0, KEYS)).isEqualTo(KEYS);
		assertThat(found(filter, KEYS, KEYS + PROBES)).isEqualTo(falsePositives).isLessThan(PROBES / 100);
		assertThat(filter.mightContain("ÉMILE.1@EXAMPLE.COM")).isEqualTo(ignoreCase);
	}

	@ParameterizedTest
	@CsvFileSource(resources = "frozen/snapshots.csv", numLinesToSkip = 1)
	void sameSettingsAndKeysGiveTheSameBytes(BloomFilterType type, HashAlgorithm hash, long seed, boolean ignoreCase,
			int counterBits) throws IOException {
		assertThat(Fixtures.save(build(type, hash, seed, ignoreCase, counterBits))).isEqualTo(snapshot(type, hash));
	}

	@ParameterizedTest
	@CsvSource(textBlock = """
			XXH3, 0.1, 46115
			XXH3, 0.01, 4501
			XXH3, 0.001, 444
			XXH3, 0.0001, 41
			XXH128, 0.01, 4549
			XXH64, 0.01, 4445
			MURMUR3, 0.01, 4691
			SHA256, 0.01, 4599
			""")
	void largerFiltersKeepTheirFalsePositives(HashAlgorithm hash, double rate, long falsePositives) {
		BloomFilter filter = Fixtures.fill(Fixtures.sized(100_000, rate).hash(hash).build(), 0, 100_000);
		assertThat(Fixtures.found(filter, 100_000, 600_000)).isEqualTo(falsePositives);
	}

	// A scalable filter gets three layers, and a windowed one keys in each generation.
	BloomFilter build(BloomFilterType type, HashAlgorithm hash, long seed, boolean ignoreCase, int counterBits) {
		BloomFilter filter = Fixtures.build(type,
				Fixtures.sized((type == BloomFilterType.SCALABLE) ? KEYS / 5 : KEYS, 0.01)
					.hash(hash)
					.hashSeed(seed)
					.ignoreCase(ignoreCase)
					.counterBits(counterBits)
					.clock(clock));
		for (int index = 0; index < KEYS; index++) {
			if (index == KEYS / 3 || index == 2 * KEYS / 3) {
				clock.advance(Fixtures.WINDOW.dividedBy(2));
			}
			filter.add(key(index));
		}
		return filter;
	}

	static long found(BloomFilter filter, int from, int to) {
		return IntStream.range(from, to).filter((index) -> filter.mightContain(key(index))).count();
	}

	private static Object key(int index) {
		return switch (index % 4) {
			case 0 -> index * -1_000_000_007L;
			case 1 -> "Émile." + index + "@example.com";
			case 2 -> new UUID(index, ~index);
			default -> ByteBuffer.allocate(5 + index % 300).put((byte) 0xff).putInt(index).array();
		};
	}

	private static byte[] snapshot(BloomFilterType type, HashAlgorithm hash) throws IOException {
		String name = ("frozen/" + type + "-" + hash + ".bloom").toLowerCase(Locale.ROOT);
		try (InputStream in = FrozenSnapshotTests.class.getResourceAsStream(name)) {
			return in.readAllBytes();
		}
	}

}
