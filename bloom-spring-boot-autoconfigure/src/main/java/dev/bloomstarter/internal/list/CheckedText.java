package dev.bloomstarter.internal.list;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;

/**
 * A list's text. It refuses a line before it can fill the heap, invalid bytes, and the
 * zeros of UTF-16 read as UTF-8. All that precedes a fault is handed out first, so the
 * reader's own count tells the line.
 */
final class CheckedText extends Reader {

	/** The most characters in a line. */
	static final int MAX_LINE_LENGTH = 65_536;

	private static final int HEAD_LENGTH = 2 * MAX_LINE_LENGTH;

	static final char BYTE_ORDER_MARK = '\uFEFF';

	private final ZeroSearch zeros = new ZeroSearch(MAX_LINE_LENGTH);

	private final Reader in;

	private final String head;

	private final boolean empty;

	private final boolean headIsAll;

	private int position;

	private int lineLength;

	private boolean invalid;

	/** Reads the head at once. */
	CheckedText(InputStream bytes, Charset charset) throws BadLine {
		// Invalid bytes become zeros, which keeps their place.
		this.in = new InputStreamReader(bytes,
				charset.newDecoder()
					.onMalformedInput(CodingErrorAction.REPLACE)
					.onUnmappableCharacter(CodingErrorAction.REPLACE)
					.replaceWith("\0"));
		StringBuilder start = new StringBuilder();
		char[] buffer = new char[8192];
		int count = 0;
		try {
			while (start.length() < HEAD_LENGTH && (count = readChecked(buffer, 0, buffer.length)) >= 0) {
				start.append(buffer, 0, count);
			}
		}
		catch (IOException ex) {
			throw new BadLine((start + ".").lines().count(), ex);
		}
		this.head = withoutMark(start.toString());
		this.empty = start.isEmpty();
		this.headIsAll = count < 0;
	}

	static String withoutMark(String text) {
		return (!text.isEmpty() && text.charAt(0) == BYTE_ORDER_MARK) ? text.substring(1) : text;
	}

	boolean isEmpty() {
		return empty;
	}

	/** Returns the first whole lines, by which the list's shape is judged. */
	String head() {
		return headIsAll ? head : head.substring(0, Math.max(head.lastIndexOf('\n'), head.lastIndexOf('\r')) + 1);
	}

	@Override
	public int read(char[] buffer, int offset, int length) throws IOException {
		if (position == head.length()) {
			return headIsAll ? -1 : readChecked(buffer, offset, length);
		}
		int count = Math.min(length, head.length() - position);
		head.getChars(position, position + count, buffer, offset);
		position += count;
		return count;
	}

	private int readChecked(char[] buffer, int offset, int length) throws IOException {
		if (invalid) {
			throw new CharacterCodingException();
		}
		// No line that lies within one read is too long, which leaves its two ends.
		int count = in.read(buffer, offset, Math.min(length, MAX_LINE_LENGTH));
		int valid = zeros.lengthBeforeZero(buffer, offset, Math.max(count, 0));
		invalid = valid < count;
		if (invalid && valid == 0) {
			throw new CharacterCodingException();
		}
		checkLineLength(CharBuffer.wrap(buffer, offset, valid), valid);
		return invalid ? valid : count;
	}

	private void checkLineLength(CharSequence text, int count) throws IOException {
		int firstEnd = 0;
		while (firstEnd < count && !isLineEnd(text.charAt(firstEnd))) {
			firstEnd++;
		}
		lineLength += firstEnd;
		if (lineLength > MAX_LINE_LENGTH) {
			throw new IOException("it is longer than " + MAX_LINE_LENGTH + " characters. Put one key on each line.");
		}
		if (firstEnd < count) {
			lineLength = 0;
			while (!isLineEnd(text.charAt(count - 1 - lineLength))) {
				lineLength++;
			}
		}
	}

	static boolean isLineEnd(char next) {
		return next == '\n' || next == '\r';
	}

	// The bytes are their opener's to close: an archive may have more files.
	@Override
	public void close() {
	}

}
