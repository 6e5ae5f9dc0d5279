package dev.bloomstarter.internal.hash;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.Set;
import java.util.StringJoiner;

import dev.bloomstarter.HashAlgorithm;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Stored filters and other processes depend on these values. A change that fails here
 * needs a new version of the position scheme, not new expectations.
 */
class FrozenPositionsTests {

	@ParameterizedTest
	@CsvSource(textBlock = """
			XXH3, 42, d5a6f8c838df27c8, 0000000000000000
			XXH3, a@example.com, 39580b4dc3dcb86e, 0000000000000000
			XXH128, 42, 61c2164e8b895a45, 9bab3e2f55e1fe86
			XXH128, a@example.com, 374a5e4cccfd57fc, c63606b39c1c4eff
			XXH64, 42, b556806fb6d14353, 0000000000000000
			XXH64, a@example.com, a20c03c7ef08977f, 0000000000000000
			MURMUR3, 42, b6acc39989d27df8, 24b917fb96f22f80
			MURMUR3, a@example.com, 10b18dc74dcd2aab, fdaae1c10c77a5bd
			SHA256, 42, 15dbd73db21caf9a, 92034fe95a05810d
			SHA256, a@example.com, de83f5ff4df0ad0e, 896a81422c347ea6
			""")
	void keysKeepTheirHashes(HashAlgorithm algorithm, String key, String lower, String upper) {
		KeyHasher hasher = new KeyHasher(algorithm, 0, Set.of());
		assertThat(HexFormat.of().toHexDigits(hasher.hash(key))).isEqualTo(lower);
		assertThat(HexFormat.of().toHexDigits(hasher.upperHalf())).isEqualTo(upper);
	}

	@ParameterizedTest
	@CsvSource(textBlock = """
			1, 0.01, 1, 2, 1
			100, 1e-7, 1, 6, 16
			1000, 0.9, 15, 2, 1
			10000, 0.01, 106, 2, 8
			100000, 0.005, 384, 3, 16
			1000000, 0.01, 20222, 2, 4
			1000000, 1e-4, 620, 4, 128
			1000000, 1e-6, 1243, 6, 64
			1000000, 1e-20, 4427, 24, 16
			100000000, 0.01, 2011262, 2, 4
			1000000000, 0.001, 615633, 3, 128
			""")
	void settingsKeepTheirLayouts(long keys, double rate, int segments, int rows, int rowWords) {
		assertThat(Sizing.forRate(keys, rate, HashAlgorithm.XXH128, Layout.MAX_WORDS))
			.isEqualTo(new Layout(segments, rows, rowWords));
	}

	@ParameterizedTest
	@CsvSource(textBlock = """
			10, 2, 1, 2, 1
			1000000, 131072, 256, 2, 256
			10000000, 8388608, 20164, 13, 32
			""")
	void sizesKeepTheirLayouts(long keys, long words, int segments, int rows, int rowWords) {
		assertThat(Sizing.forWords(keys, words)).isEqualTo(new Layout(segments, rows, rowWords));
	}

	// The expected bits were worked out in Python, with its own SHA-256.
	@ParameterizedTest
	@CsvSource(textBlock = """
			42, 20222, 2, 4, 883808 883830 883837 884034 884049 884054
			a@example.com, 20222, 2, 4, 8998976 8999007 8999011 8999237 8999241 8999258
			-1, 1, 2, 1, 15 35 49 78 81 127
			a@example.com, 1240, 3, 64, 13237568 13237599 13237603 13240901 13240905 13240922 13243663 13243664 13243698
			42, 1048576, 2, 256, 2933833056 2933833078 2933833085 2933836866 2933836881 2933836886
			""")
	void keysKeepTheirBits(String key, int segments, int rows, int rowWords, String expectedBits) {
		Layout layout = new Layout(segments, rows, rowWords);
		KeyHasher hasher = new KeyHasher(HashAlgorithm.SHA256, 0, Set.of());
		long state = hasher.hash(key);
		int segment = layout.segment(state);
		StringJoiner bits = new StringJoiner(" ");
		for (int row = 0; row < rows; row++) {
			state = Layout.next(state, hasher.upperHalf());
			long firstBit = (long) layout.word(segment, row, state) * Long.SIZE;
			for (long mask = Layout.mask(state); mask != 0; mask &= mask - 1) {
				bits.add(Long.toString(firstBit + Long.numberOfTrailingZeros(mask)));
			}
		}
		assertThat(bits).hasToString(expectedBits);
	}

	@Test
	void patternsKeepTheirOrder() {
		long[] patterns = new long[BitPatterns.COUNT];
		Arrays.setAll(patterns, BitPatterns::get);
		assertThat(Arrays.hashCode(patterns)).isEqualTo(-1470602135);
	}

}
