package dev.bloomstarter.internal.hash;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

import dev.bloomstarter.HashAlgorithm;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.EnumSource;

import static org.assertj.core.api.Assertions.assertThat;

class KeyHasherTests {

	@ParameterizedTest
	@CsvFileSource(resources = "vectors.csv")
	void hashesAgreeWithIndependentImplementations(HashAlgorithm algorithm, long seed, int length, String lower,
			String upper) {
		byte[] key = new byte[length];
		IntStream.range(0, length).forEach((i) -> key[i] = (byte) (31 * i + 200));
		KeyHasher hasher = new KeyHasher(algorithm, seed, Set.of());
		assertThat(halves(hasher.hash(key), hasher)).isEqualTo(lower + upper);
	}

	@ParameterizedTest
	@EnumSource
	void longHashesAsItsEightLittleEndianBytes(HashAlgorithm algorithm) {
		for (long seed : new long[] { 0, 42, -1, Long.MIN_VALUE }) {
			KeyHasher hasher = new KeyHasher(algorithm, seed, Set.of());
			for (long key : new long[] { 0, 1, -1, 0x0102030405060708L, Long.MIN_VALUE, Long.MAX_VALUE }) {
				byte[] bytes = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN).putLong(key).array();
				assertThat(halves(hasher.hash(key), hasher)).isEqualTo(halves(hasher.hash(bytes), hasher));
			}
		}
	}

	@ParameterizedTest
	@EnumSource
	void textHashesAsItsUtf8BytesAtEveryLength(HashAlgorithm algorithm) {
		for (Set<Fold> folds : List.of(Set.<Fold>of(), Set.of(Fold.CASE), Set.of(Fold.values()))) {
			KeyHasher hasher = new KeyHasher(algorithm, 0, folds);
			for (String end : List.of("", "Z", "é", "€", "\uD83C\uDF0D")) {
				for (int length = 0; length < 300; length++) {
					String text = "aBc1-".repeat(60).substring(0, length) + end;
					assertThat(halves(hasher.hash(text), hasher))
						.isEqualTo(halves(hasher.hash(text.getBytes(StandardCharsets.UTF_8)), hasher));
				}
			}
		}
	}

	private static String halves(long lower, KeyHasher hasher) {
		return HexFormat.of().toHexDigits(lower) + HexFormat.of().toHexDigits(hasher.upperHalf());
	}

}
