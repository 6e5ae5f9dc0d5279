package dev.bloomstarter.internal.list;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;

/**
 * Finds a NUL character in text that hardly ever has one. It tests four characters at a
 * time: one by one took a sixth of the time of reading a list.
 */
final class ZeroSearch {

	private static final long ONES = 0x0001_0001_0001_0001L;

	private static final long HIGH_BITS = ONES << 15;

	private final ByteBuffer bytes;

	private final CharBuffer characters;

	ZeroSearch(int longestText) {
		this.bytes = ByteBuffer.allocate(Character.BYTES * longestText).order(ByteOrder.nativeOrder());
		this.characters = bytes.asCharBuffer();
	}

	/** Returns how many characters come before the first NUL, or all. */
	int lengthBeforeZero(char[] text, int offset, int length) {
		characters.put(0, text, offset, length);
		int words = length / 4;
		long borrows = 0;
		for (int i = 0; i < words; i++) {
			long word = bytes.getLong(i * Long.BYTES);
			borrows |= (word - ONES) & ~word;
		}
		int before = ((borrows & HIGH_BITS) == 0) ? 4 * words : 0;
		while (before < length && text[offset + before] != 0) {
			before++;
		}
		return before;
	}

}
