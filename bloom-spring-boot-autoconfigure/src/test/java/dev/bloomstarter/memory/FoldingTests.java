package dev.bloomstarter.memory;

import java.io.IOException;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

class FoldingTests {

	private static final int FOLDS_OFFSET = 15;

	@ParameterizedTest
	@EnumSource
	void everyFormOfAKeyIsFoldedBeforeTheTestForDecimalText(BloomFilterType type) throws IOException {
		BloomFilter filter = Fixtures.build(type, folding(true, true, true));
		byte[] bytes = utf8("Zoë ");
		filter.addAll(List.of("Müller", bytes, 12, "34  "));
		assertThat(bytes).as("the caller's array").isEqualTo(utf8("Zoë "));
		for (BloomFilter each : List.of(filter, Fixtures.restore(filter, new ManualClock()))) {
			assertThat(each.mightContainEach(List.of("muller", CharBuffer.wrap("MU\u0308LLER "), utf8("Müller\u00A0"),
					"zoe", "12 ", utf8("12 "), "１２", 34L)))
				.containsOnly(true);
			assertThat(each.mightContainEach(List.of("Mueller", " Müller", "Müller\t", "zo e", " 12", "012", "", 3)))
				.containsOnly(false);
		}
	}

	// 0.1.0 wrote 0 or 1 in that byte, and refuses any other value.
	@ParameterizedTest
	@CsvSource({ "false, false, false, 0", "true, false, false, 1", "false, true, false, 2", "true, true, false, 3",
			"false, false, true, 4", "true, false, true, 5", "false, true, true, 6", "true, true, true, 7" })
	void eachOptionDoesItsOwnPartAndHasItsOwnBit(boolean letterCase, boolean accents, boolean spaces, byte bits)
			throws IOException {
		BloomFilter filter = folding(letterCase, accents, spaces).build();
		filter.add("Müller");
		assertThat(Fixtures.save(filter)[FOLDS_OFFSET]).isEqualTo(bits);
		assertThat(Fixtures.restore(filter, new ManualClock()).mightContainEach(List.of("MÜLLER", "Muller", "Müller ")))
			.containsExactly(letterCase, accents, spaces);
	}

	@Test
	void anOptionCanBeTurnedOffAgain() {
		BloomFilter filter = folding(false, true, true).ignoreAccents(false).build();
		filter.add("é");
		assertThat(filter.mightContainEach(List.of("e", "é "))).containsExactly(false, true);
	}

	@Test
	void filtersThatFoldDifferentlyDoNotCombine() {
		BloomFilter filter = folding(false, false, false).build();
		Map.of("ignore-accents is false", folding(false, true, false).build(), "ignore-trailing-spaces is false",
				folding(false, false, true).build())
			.forEach((difference, other) -> {
				assertThatIllegalArgumentException().isThrownBy(() -> filter.merge(other))
					.withMessageContaining(difference);
				assertThatIllegalArgumentException().isThrownBy(() -> filter.intersect(other))
					.withMessageContaining(difference);
			});
	}

	private static BloomFilterBuilder folding(boolean letterCase, boolean accents, boolean spaces) {
		return Fixtures.sized(100, 1e-9).ignoreCase(letterCase).ignoreAccents(accents).ignoreTrailingSpaces(spaces);
	}

	private static byte[] utf8(String text) {
		return text.getBytes(StandardCharsets.UTF_8);
	}

}
