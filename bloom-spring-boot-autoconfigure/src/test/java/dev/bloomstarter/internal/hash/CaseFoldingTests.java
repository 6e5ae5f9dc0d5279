package dev.bloomstarter.internal.hash;

import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnJre;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import static org.assertj.core.api.Assertions.assertThat;

class CaseFoldingTests {

	// A change would hide keys that existing snapshots hold.
	@Test
	void everyCodePointFoldsTheSameOnEveryJdk() {
		CRC32C checksum = new CRC32C();
		codePoints()
			.forEach((codePoint) -> checksum.update(CaseFolding.fold(utf8(Character.toString(codePoint) + " "))));
		assertThat(checksum.getValue()).isEqualTo(2025663926L);
	}

	@Test
	@EnabledOnJre(JRE.JAVA_17)
	void noCaseMappingOfUnicode13IsMissed() {
		assertThat(codePoints().filter((codePoint) -> {
			String text = Character.toString(codePoint);
			return Stream
				.of(text.toLowerCase(Locale.ROOT), text.toUpperCase(Locale.ROOT),
						Character.toString(Character.toLowerCase(codePoint)),
						Character.toString(Character.toUpperCase(codePoint)),
						Character.toString(Character.toTitleCase(codePoint)))
				.anyMatch((other) -> !other.equals(text) && !fold(other).equals(fold(text)));
		})).isEmpty();
	}

	@ParameterizedTest
	@CsvSource({ "Admin@Example.COM, admin@example.com", "@AZ[`az{, @az[`az{", "@AZ[É, @az[é", "Straße, strasse",
			"STRAẞE, strasse", "ΟΔΟΣ, οδοσ", "οδος, οδοσ", "İstanbul, istanbul", "i\u0307, i", "ıI, ii", "ﬁN, fin",
			"\u212A, k" })
	void folds(String text, String folded) {
		assertThat(fold(text)).isEqualTo(folded);
	}

	@Test
	void bytesThatAreNotUtf8AreLeftAlone() {
		assertThat(CaseFolding.fold(new byte[] { 'A', (byte) 0xFF })).containsExactly('A', 0xFF);
	}

	private static IntStream codePoints() {
		return IntStream.rangeClosed(0, Character.MAX_CODE_POINT)
			.filter((codePoint) -> Character.getType(codePoint) != Character.SURROGATE);
	}

	private static String fold(String text) {
		return new String(CaseFolding.fold(utf8(text)), StandardCharsets.UTF_8);
	}

	private static byte[] utf8(String text) {
		return text.getBytes(StandardCharsets.UTF_8);
	}

}
