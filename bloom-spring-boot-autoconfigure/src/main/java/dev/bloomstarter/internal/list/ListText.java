package dev.bloomstarter.internal.list;

import java.io.BufferedReader;
import java.io.FilterReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.CodingErrorAction;

import org.jspecify.annotations.Nullable;

/** One file's text as it is read: which line it is at, and which lines are bad. */
final class ListText {

	/** The most characters in a line. */
	static final int MAX_LINE_LENGTH = 65_536;

	/** Stands for invalid bytes. It is also the sign of UTF-16 that is read as UTF-8. */
	static final char INVALID = '\0';

	final BufferedReader reader;

	final ListFormat format;

	/** The line that is being read, from 1. */
	long line;

	long badLines;

	private final String name;

	private @Nullable ListFailure firstBadLine;

	// How much has been read since a line was last given out.
	private long unbroken;

	ListText(String name, InputStream bytes, ListFormat format) {
		this.name = name;
		this.format = format;
		var decoder = format.charset().newDecoder().replaceWith(String.valueOf(INVALID));
		decoder.onMalformedInput(CodingErrorAction.REPLACE).onUnmappableCharacter(CodingErrorAction.REPLACE);
		this.reader = new BufferedReader(new FilterReader(new InputStreamReader(bytes, decoder)) {
			// readLine has no limit, and would fill the heap.
			@Override
			public int read(char[] buffer, int offset, int length) throws IOException {
				checkLength((format.kind() == ListFormat.Kind.CSV) ? 0 : unbroken / 4);
				int count = super.read(buffer, offset, length);
				unbroken += count;
				return count;
			}
		});
	}

	/** Returns the first lines, by which the list's shape is judged. */
	String head() throws IOException {
		char[] head = new char[2 * MAX_LINE_LENGTH];
		reader.mark(head.length + 1);
		int length = Math.max(0, reader.read(head, 0, head.length));
		for (int count = 0; length < head.length && count >= 0; length += Math.max(0, count)) {
			count = reader.read(head, length, head.length - length);
		}
		reader.reset();
		String text = withoutMark(new String(head, 0, length));
		int lastEnd = Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r'));
		return (length == head.length && lastEnd > 0) ? text.substring(0, lastEnd) : text;
	}

	/** Returns the next line without its comment, or {@code null} at the end. */
	@Nullable String nextLine() throws IOException {
		line++;
		String text = reader.readLine();
		if (text == null) {
			return null;
		}
		unbroken = 0;
		checkLength(text.length());
		return format.withoutComment(withoutMark(text));
	}

	// On any line, since files that were joined keep their byte-order marks.
	private static String withoutMark(String text) {
		return (!text.isEmpty() && text.charAt(0) == '\uFEFF') ? text.substring(1) : text;
	}

	static void checkLength(long length) throws IOException {
		if (length > MAX_LINE_LENGTH) {
			throw new IOException("it is longer than " + MAX_LINE_LENGTH + " characters. Put one key on each line.");
		}
	}

	/** Skips the line, or fails if that makes too many. Its content is never shown. */
	void skip(String content, String problem) throws ListFailure {
		badLines++;
		if (firstBadLine == null) {
			firstBadLine = (content.indexOf(INVALID) >= 0) ? notText() : ListFailure.of(name, line, problem);
		}
		checkBadLines(Long.MAX_VALUE);
	}

	/** Fails if too many lines are bad for a file of that many. */
	void checkBadLines(long lines) throws ListFailure {
		if (firstBadLine != null && badLines > format.maxBadLines().of(lines)) {
			throw new ListFailure(
					firstBadLine.getMessage() + ((badLines > 1) ? " So it is with " + badLines + " lines." : "")
							+ " To skip such lines, raise source.max-bad-lines.",
					null);
		}
	}

	ListFailure notText() {
		return new ListFailure("The key file " + name + " is not " + format.charset() + " text at line "
				+ Math.max(1, line) + ". Save it as " + format.charset()
				+ ", or set source.charset to what it is, such as UTF-16 or windows-1252.", null);
	}

}
