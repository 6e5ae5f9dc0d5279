package dev.bloomstarter.internal.hash;

import java.util.List;
import java.util.stream.IntStream;

import org.junit.jupiter.api.Test;

import static org.assertj.core.api.Assertions.assertThat;

class BitPatternsTests {

	private final List<Long> patterns = IntStream.range(0, BitPatterns.COUNT).mapToObj(BitPatterns::get).toList();

	@Test
	void patternsAreDistinctAndHaveThreeBits() {
		assertThat(patterns).doesNotHaveDuplicates().allMatch((pattern) -> Long.bitCount(pattern) == 3);
	}

	@Test
	void everyBitIsUsedEqually() {
		assertThat(IntStream.range(0, Long.SIZE).mapToLong((bit) -> containing(1L << bit)))
			.containsOnly(3L * BitPatterns.COUNT / Long.SIZE);
	}

	@Test
	void pairsAreAsBalancedAsTheErrorModelAssumes() {
		long pairs = 0;
		long sharers = 0;
		for (int bit = 0; bit < Long.SIZE; bit++) {
			for (int other = 0; other < bit; other++) {
				long count = containing((1L << bit) | (1L << other));
				if (bit - other != 32) {
					assertThat(count).isBetween(3L, 4L);
				}
				pairs += count;
				sharers += count * count;
			}
		}
		assertThat((double) sharers / (double) pairs).isEqualTo(BitPatterns.PATTERNS_PER_PAIR);
	}

	private long containing(long bits) {
		return patterns.stream().filter((pattern) -> (pattern & bits) == bits).count();
	}

}
