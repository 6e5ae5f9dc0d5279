package dev.bloomstarter.internal.hash;

import java.util.Arrays;
import java.util.Set;

import dev.bloomstarter.HashAlgorithm;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

class SizingTests {

	@ParameterizedTest
	@ValueSource(doubles = { 0.9, 0.5, 0.1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-9 })
	void modelledRateIsWithinTheTarget(double rate) {
		for (long keys = 1; keys <= 100_000_000; keys *= 10) {
			Layout layout = Sizing.forRate(keys, rate, HashAlgorithm.XXH3, Layout.MAX_WORDS);
			assertThat(ErrorModel.rate(layout, (double) keys) + ErrorModel.collisionRate((double) keys, 64))
				.as("%d keys", keys)
				.isPositive()
				.isLessThanOrEqualTo(rate);
		}
	}

	@ParameterizedTest
	@ValueSource(longs = { 2, 3, 17, 1_000, 1_000_003, Layout.MAX_WORDS })
	void layoutForASizeFitsItAndWastesLittle(long words) {
		assertThat((long) Sizing.forWords(6 * words, words).words()).isBetween(words * 2 / 3, words);
	}

	@ParameterizedTest
	@EnumSource
	void positionsReachAllOfAFilterOfTwoToThe34Bits(HashAlgorithm algorithm) {
		Layout layout = Sizing.forWords(1_500_000_000, 1L << 28);
		assertThat(layout.bytes(1) * Byte.SIZE).isCloseTo(1L << 34, within(1L << 15));
		KeyHasher hasher = new KeyHasher(algorithm, 0, Set.of());
		long[] sixteenths = new long[16];
		for (long key = 0; key < 1_000_000; key++) {
			long lower = hasher.hash(key);
			long state = lower;
			for (int row = 0; row < layout.rows(); row++) {
				state = Layout.next(state, hasher.upperHalf());
				sixteenths[(int) (16L * layout.word(layout.segment(lower), row, state) / layout.words())]++;
			}
		}
		long share = 1_000_000L * layout.rows() / 16;
		assertThat(Arrays.stream(sixteenths))
			.allSatisfy((count) -> assertThat(count).isCloseTo(share, within(share / 50)));
	}

}
