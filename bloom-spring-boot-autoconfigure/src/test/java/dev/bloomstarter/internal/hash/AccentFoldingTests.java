package dev.bloomstarter.internal.hash;

import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

import dev.bloomstarter.HashAlgorithm;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnJre;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import static org.assertj.core.api.Assertions.assertThat;

class AccentFoldingTests {

	private final KeyHasher all = new KeyHasher(HashAlgorithm.XXH3, 0, Set.of(Fold.values()));

	// A change would hide keys that existing snapshots hold.
	@Test
	void everyCodePointFoldsTheSameOnEveryJdk() {
		CRC32C checksum = new CRC32C();
		characters().forEach((text) -> checksum.update(AccentFolding.fold(utf8(text + " "))));
		assertThat(checksum.getValue()).isEqualTo(674673214L);
	}

	@Test
	void theFoldsCombineTheSameOnEveryJdk() {
		assertThat(characters().limit(0x20000)
			.mapToLong((text) -> all.hash("S" + text))
			.reduce(0, (sum, hash) -> sum * 31 + hash)).isEqualTo(7759723050367359359L);
	}

	@Test
	@EnabledOnJre(JRE.JAVA_17)
	void theTablesAskTheJdkOnlyAboutUnicode13() {
		assertThat(IntStream.rangeClosed(0, Character.MAX_CODE_POINT)
			.filter((codePoint) -> AccentTables.isDecomposed(codePoint) && !Character.isDefined(codePoint))).isEmpty();
	}

	// The marks around it show any that normalisation would move.
	@Test
	@EnabledOnJre(JRE.JAVA_17)
	void composedAndDecomposedFormsOfUnicode13AreOneKey() {
		assertThat(assigned().map((text) -> "a\u0345" + text + "\u0334")
			.filter((text) -> Stream.of(Normalizer.Form.NFD, Normalizer.Form.NFC)
				.anyMatch((form) -> !fold(Normalizer.normalize(text, form)).equals(fold(text)))))
			.isEmpty();
	}

	// Greek's iota subscript is an accent to a database, and a letter once in capitals.
	@Test
	@EnabledOnJre(JRE.JAVA_17)
	void whatIgnoreCaseJoinsStaysJoined() {
		assertThat(assigned().filter((text) -> !Normalizer.normalize(text, Normalizer.Form.NFD).contains("\u0345"))
			.filter((text) -> Stream.of(text.toLowerCase(Locale.ROOT), text.toUpperCase(Locale.ROOT))
				.anyMatch((other) -> all.hash(other) != all.hash(text))))
			.isEmpty();
	}

	@ParameterizedTest
	@CsvSource({ "Müller, Muller", "Mu\u0308ller, Muller", "Łódź, Lodz", "Ærø, AEro", "Straße, Strase",
			"Strasse, Strase", "Sßs\u0301s\u0001S, S", "ﬁn, fin", "ά, α", "ᾳ, α", "Ёй, Еи", "ガッ, かつ", "１٢, 12",
			"a\u200Bb\u0001c\td, abc\td", "a🍣, a\uFFFD", "𝐀, A", "日本, 日本" })
	void folds(String text, String folded) {
		assertThat(fold(text)).isEqualTo(folded);
	}

	@Test
	void plainAsciiIsNotCopied() {
		byte[] text = utf8("Some.User+1@example.com ");
		assertThat(AccentFolding.fold(text)).isSameAs(text);
	}

	@Test
	void bytesThatAreNotUtf8AreLeftAlone() {
		assertThat(AccentFolding.fold(new byte[] { 0, 's', 's', (byte) 0xFF })).containsExactly(0, 's', 's', 0xFF);
	}

	private static Stream<String> assigned() {
		return characters().filter((text) -> Character.isDefined(text.codePointAt(0))
				&& Character.getType(text.codePointAt(0)) != Character.PRIVATE_USE);
	}

	private static Stream<String> characters() {
		return IntStream.rangeClosed(0, Character.MAX_CODE_POINT)
			.filter((codePoint) -> Character.getType(codePoint) != Character.SURROGATE)
			.mapToObj(Character::toString);
	}

	private static String fold(String text) {
		return new String(AccentFolding.fold(utf8(text)), StandardCharsets.UTF_8);
	}

	private static byte[] utf8(String text) {
		return text.getBytes(StandardCharsets.UTF_8);
	}

}
