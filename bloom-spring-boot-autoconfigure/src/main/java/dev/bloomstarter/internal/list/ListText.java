package dev.bloomstarter.internal.list;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.nio.charset.CodingErrorAction;

import org.jspecify.annotations.Nullable;

import org.springframework.util.StringUtils;

/**
 * The text of one file after another, with its line and its bad lines. A line has a limit
 * and makes no garbage, which is slow to collect in a heap that the filter nearly fills.
 */
final class ListText extends Reader {

	/** The most characters in a line. */
	static final int MAX_LINE_LENGTH = 65_536;

	/** Stands for invalid bytes. It is also the sign of UTF-16 that is read as UTF-8. */
	static final char INVALID = '\0';

	static final char BYTE_ORDER_MARK = '\uFEFF';

	private static final int HEAD_LENGTH = 2 * MAX_LINE_LENGTH;

	final ListFormat format;

	private final ByteBuffer bytes = ByteBuffer.allocate(1 << 16);

	/** Holds the current line, from {@link #from} to {@link #to}. */
	final char[] buffer = new char[HEAD_LENGTH + bytes.capacity()];

	private final CharBuffer unread = CharBuffer.wrap(buffer);

	private final CharsetDecoder decoder;

	int from;

	int to;

	/** The line that is being read, from 1. */
	long line;

	long badLines;

	private String name = "";

	private InputStream in = InputStream.nullInputStream();

	private @Nullable ListFailure firstBadLine;

	private boolean ended;

	ListText(ListFormat format) {
		this.format = format;
		this.decoder = format.charset().newDecoder().replaceWith(String.valueOf(INVALID));
	}

	void open(String fileName, InputStream content) {
		name = fileName;
		in = content;
		decoder.reset();
		bytes.limit(0);
		unread.limit(0);
		line = 0;
		badLines = 0;
		firstBadLine = null;
		ended = false;
	}

	/**
	 * Returns whether that many characters are left, and decodes until they are there.
	 */
	boolean has(int characters) throws IOException {
		while (unread.remaining() < characters && !ended) {
			int count = in.read(bytes.compact().array(), bytes.position(), bytes.remaining());
			bytes.position(bytes.position() + Math.max(0, count)).flip();
			CoderResult result = decoder.decode(bytes, unread.compact(), count < 0);
			if (result.isError()) {
				decoder.onMalformedInput(CodingErrorAction.REPLACE).onUnmappableCharacter(CodingErrorAction.REPLACE);
			}
			ended = result.isUnderflow() && count < 0;
			unread.flip();
		}
		return unread.remaining() >= characters;
	}

	/** Returns whether it has had to put {@link #INVALID} in place of any bytes. */
	boolean hasInvalidBytes() {
		return decoder.malformedInputAction().equals(CodingErrorAction.REPLACE);
	}

	/** Returns the first lines, by which the list's shape is judged. */
	String head() throws IOException {
		boolean isPart = has(HEAD_LENGTH);
		String head = StringUtils.trimLeadingCharacter(unread.toString(), BYTE_ORDER_MARK);
		int lastEnd = Math.max(head.lastIndexOf('\n'), head.lastIndexOf('\r'));
		return (isPart && lastEnd > 0) ? head.substring(0, lastEnd) : head;
	}

	/** Moves to the next line, less its comment, and returns whether there is one. */
	boolean nextLine() throws IOException {
		if (!has(1)) {
			return false;
		}
		line++;
		int length = 0;
		do {
			int at = unread.position() + length;
			for (int limit = unread.limit(); at < limit && !isLineEnd(buffer[at]);) {
				at++;
			}
			length = at - unread.position();
			checkLength(length);
		}
		while (length == unread.remaining() && has(length + 1));
		boolean pair = has(length + 2) && buffer[unread.position() + length] == '\r'
				&& buffer[unread.position() + length + 1] == '\n';
		from = unread.position();
		to = from + length;
		unread.position(Math.min(unread.limit(), to + (pair ? 2 : 1)));
		// On any line, since files that were joined keep their marks.
		from += (length > 0 && buffer[from] == BYTE_ORDER_MARK) ? 1 : 0;
		to = (format.comment() != null) ? from + format.withoutComment(content()).length() : to;
		return true;
	}

	void strip() {
		while (from < to && Character.isWhitespace(buffer[from])) {
			from++;
		}
		while (from < to && Character.isWhitespace(buffer[to - 1])) {
			to--;
		}
	}

	String content() {
		return new String(buffer, from, to - from);
	}

	private static boolean isLineEnd(char next) {
		return next <= '\r' && (next == '\n' || next == '\r');
	}

	static void checkLength(int length) throws IOException {
		if (length > MAX_LINE_LENGTH) {
			throw new IOException("it is longer than " + MAX_LINE_LENGTH + " characters. Put one key on each line.");
		}
	}

	/** Skips the line, or fails if that makes too many. Its content is never shown. */
	void skip(String content, String problem) throws ListFailure {
		badLines++;
		if (firstBadLine == null) {
			firstBadLine = (content.indexOf(INVALID) >= 0) ? notText()
					: ListFailure.of(name, line, new IOException(problem));
		}
		checkBadLines(Long.MAX_VALUE);
	}

	/** Fails if too many lines are bad for a file of that many. */
	void checkBadLines(long lines) throws ListFailure {
		if (firstBadLine != null && badLines > format.maxBadLines().of(lines)) {
			throw new ListFailure(
					firstBadLine.getMessage() + ((badLines > 1) ? " In all, " + badLines + " lines are bad." : "")
							+ " To skip such lines, raise source.max-bad-lines.",
					null);
		}
	}

	ListFailure notText() {
		return new ListFailure("The key file " + name + " is not " + format.charset() + " text at line "
				+ Math.max(1, line) + ". Save it as " + format.charset()
				+ ", or set source.charset to what it is, such as UTF-16 or windows-1252.", null);
	}

	@Override
	public int read(char[] target, int offset, int length) throws IOException {
		if (!has(1)) {
			return -1;
		}
		int count = Math.min(length, unread.remaining());
		unread.get(target, offset, count);
		return count;
	}

	// The bytes are their opener's to close.
	@Override
	public void close() {
	}

}
