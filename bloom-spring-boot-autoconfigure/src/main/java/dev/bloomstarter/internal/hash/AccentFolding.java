package dev.bloomstarter.internal.hash;

import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.util.Arrays;

/**
 * Reduces text to its base letters, the same way on every JDK. Collations that ignore
 * accents disagree with each other, so it joins what any of the common ones joins: to
 * fold too much costs a false positive, and to fold too little hides a row.
 */
final class AccentFolding {

	// MariaDB's general_ci and unicode_ci take every supplementary character for this.
	private static final char SUPPLEMENTARY = '\uFFFD';

	private AccentFolding() {
	}

	/** Returns the folded text, or the argument if it is plain already or not UTF-8. */
	static byte[] fold(byte[] text) {
		boolean plain = true;
		byte previous = 0;
		for (byte unit : text) {
			if (unit < 0) {
				return foldUnicode(text);
			}
			plain &= !isDropped(previous, unit);
			previous = unit;
		}
		return plain ? text : squeeze(text);
	}

	private static byte[] foldUnicode(byte[] bytes) {
		String text = new String(bytes, StandardCharsets.UTF_8);
		if (!Arrays.equals(text.getBytes(StandardCharsets.UTF_8), bytes)) {
			return bytes;
		}
		StringBuilder folded = new StringBuilder(text.length());
		append(text, folded);
		return squeeze(folded.toString().getBytes(StandardCharsets.UTF_8));
	}

	private static void append(String text, StringBuilder folded) {
		for (int i = 0; i < text.length(); i = text.offsetByCodePoints(i, 1)) {
			int codePoint = text.codePointAt(i);
			if (codePoint < 0x80) {
				folded.append((char) codePoint);
			}
			else if (!AccentTables.isIgnored(codePoint)) {
				append(codePoint, folded);
			}
		}
	}

	// Every mark that normalisation would reorder is ignored, so each code point can be
	// decomposed alone.
	private static void append(int codePoint, StringBuilder folded) {
		String replacement = AccentTables.replacement(codePoint);
		if (replacement != null) {
			append(replacement, folded);
			return;
		}
		String text = Character.toString(codePoint);
		if (AccentTables.isDecomposed(codePoint) && !Normalizer.isNormalized(text, Normalizer.Form.NFKD)) {
			append(Normalizer.normalize(text, Normalizer.Form.NFKD), folded);
		}
		else {
			folded.append(Character.isBmpCodePoint(codePoint) ? (char) codePoint : SUPPLEMENTARY);
		}
	}

	private static byte[] squeeze(byte[] text) {
		byte[] kept = new byte[text.length];
		int length = 0;
		byte previous = 0;
		for (byte unit : text) {
			if (!isDropped(previous, unit)) {
				kept[length++] = unit;
				previous = unit;
			}
		}
		return (length == kept.length) ? kept : Arrays.copyOf(kept, length);
	}

	// "ß" is "s" in one collation and "ss" in the next, so a run of them counts as one.
	private static boolean isDropped(byte previous, byte unit) {
		return (isS(unit) && isS(previous)) || (unit >= 0 && unit < ' ' && (unit < '\t' || unit > '\r'))
				|| unit == 0x7F;
	}

	private static boolean isS(byte unit) {
		return unit == 's' || unit == 'S';
	}

}
