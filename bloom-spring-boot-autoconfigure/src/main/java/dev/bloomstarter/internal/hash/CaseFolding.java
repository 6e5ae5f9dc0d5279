package dev.bloomstarter.internal.hash;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Locale;

/**
 * Folds letter case the same way in every locale and on every JDK. Texts become one key
 * if {@code equalsIgnoreCase}, or {@code toLowerCase} or {@code toUpperCase} in the root
 * locale, makes them equal under Unicode 13.
 */
final class CaseFolding {

	private static final int COMBINING_DOT_ABOVE = 0x307;

	// Code point ranges that hold every cased letter of Unicode 13, JDK 17's version, and
	// no gap that later versions fill with one. Stored keys would be lost if a newer JDK
	// folded more.
	private static final int[][] FOLDED = { { 0, 0x587 }, { 0x10A0, 0x10FF }, { 0x13A0, 0x13FD }, { 0x1C80, 0x1C88 },
			{ 0x1C90, 0x1CBF }, { 0x1D79, 0x1FFC }, { 0x2126, 0x2184 }, { 0x24B6, 0x24E9 }, { 0x2C00, 0x2C2E },
			{ 0x2C30, 0x2C5E }, { 0x2C60, 0x2D2D }, { 0xA640, 0xA7BF }, { 0xA7C2, 0xA7CA }, { 0xA7F5, 0xA7F6 },
			{ 0xAB53, 0xAB53 }, { 0xAB70, 0xABBF }, { 0xFB00, 0xFB17 }, { 0xFF21, 0xFF5A }, { 0x10400, 0x104FB },
			{ 0x10C80, 0x10CF2 }, { 0x118A0, 0x118DF }, { 0x16E40, 0x16E7F }, { 0x1E900, 0x1E943 } };

	private CaseFolding() {
	}

	/** Returns the folded text, or the argument if it is folded already or not UTF-8. */
	static byte[] fold(byte[] text) {
		boolean hasCapital = false;
		for (byte unit : text) {
			if (unit < 0) {
				return foldUnicode(text);
			}
			hasCapital |= isCapital(unit);
		}
		if (!hasCapital) {
			return text;
		}
		byte[] folded = new byte[text.length];
		for (int i = 0; i < text.length; i++) {
			folded[i] = isCapital(text[i]) ? (byte) (text[i] + ('a' - 'A')) : text[i];
		}
		return folded;
	}

	// One comparison: in hexadecimal text, the first of two could not be predicted.
	private static boolean isCapital(byte unit) {
		return (char) (unit - 'A') <= 'Z' - 'A';
	}

	private static byte[] foldUnicode(byte[] bytes) {
		String text = new String(bytes, StandardCharsets.UTF_8);
		if (!Arrays.equals(text.getBytes(StandardCharsets.UTF_8), bytes)) {
			return bytes;
		}
		StringBuilder folded = new StringBuilder(text.length());
		text.codePoints().forEach((codePoint) -> append(codePoint, folded));
		return folded.toString().getBytes(StandardCharsets.UTF_8);
	}

	private static void append(int codePoint, StringBuilder folded) {
		// A dotted capital I has two lower cases: "i", and "i" with a second dot.
		if (codePoint == COMBINING_DOT_ABOVE && !folded.isEmpty() && folded.charAt(folded.length() - 1) == 'i') {
			return;
		}
		if (!isFolded(codePoint)) {
			folded.appendCodePoint(codePoint);
			return;
		}
		String upper = Character.toString(Character.toLowerCase(codePoint)).toUpperCase(Locale.ROOT);
		upper.codePoints().forEach((letter) -> folded.appendCodePoint(Character.toLowerCase(letter)));
	}

	private static boolean isFolded(int codePoint) {
		for (int[] range : FOLDED) {
			if (codePoint <= range[1]) {
				return codePoint >= range[0];
			}
		}
		return false;
	}

}
