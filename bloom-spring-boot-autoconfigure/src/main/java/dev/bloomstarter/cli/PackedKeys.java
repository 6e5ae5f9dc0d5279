package dev.bloomstarter.cli;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.stream.IntStream;

import dev.bloomstarter.internal.core.HashRun;
import dev.bloomstarter.internal.hash.KeyHasher;

/**
 * Many keys in one array that is used again and again. A heap that the filter nearly
 * fills is slow to collect, so a key should leave no garbage.
 */
final class PackedKeys {

	// A batch this large makes the handover to another thread cheap.
	private static final int MOST_KEYS = 4096;

	private static final int USUAL_LENGTH = 1 << 17;

	private static final int LONGEST_REUSED = 128;

	private final int[] ends = new int[MOST_KEYS];

	private final byte[][] arraysByLength = IntStream.rangeClosed(0, LONGEST_REUSED)
		.mapToObj(byte[]::new)
		.toArray(byte[][]::new);

	private final CharsetEncoder encoder = StandardCharsets.US_ASCII.newEncoder();

	private final ByteBuffer ascii = ByteBuffer.allocate(USUAL_LENGTH + LONGEST_REUSED);

	private final HashRun run = new HashRun(HashRun.LENGTH);

	private char[] text = new char[USUAL_LENGTH + LONGEST_REUSED];

	private int count;

	private int length;

	void add(char[] key, int from, int to) {
		int start = reserve(to - from);
		System.arraycopy(key, from, text, start, to - from);
	}

	void add(String key) {
		int start = reserve(key.length());
		key.getChars(0, key.length(), text, start);
	}

	private int reserve(int more) {
		int start = length;
		length += more;
		ends[count++] = length;
		if (length > text.length) {
			text = Arrays.copyOf(text, 2 * length);
		}
		return start;
	}

	boolean isFull() {
		return count == MOST_KEYS || length >= USUAL_LENGTH;
	}

	/** Passes on the keys' hashes, and is empty afterwards. */
	void drain(KeyHasher hasher, Consumer<HashRun> target) {
		// ASCII text has the same bytes and offsets in UTF-8.
		boolean isAscii = encoder.reset().encode(CharBuffer.wrap(text, 0, length), ascii.clear(), true).isUnderflow();
		for (int i = 0, start = 0; i < count; start = ends[i++]) {
			int size = ends[i] - start;
			long lower = (isAscii && size <= LONGEST_REUSED) ? hasher.hash(asciiKey(start, size))
					: hasher.hash(new String(text, start, size));
			if (run.add(lower, hasher.upperHalf())) {
				target.accept(run);
				run.clear();
			}
		}
		target.accept(run);
		run.clear();
		count = 0;
		length = 0;
	}

	private byte[] asciiKey(int start, int size) {
		byte[] key = arraysByLength[size];
		System.arraycopy(ascii.array(), start, key, 0, size);
		return key;
	}

}
