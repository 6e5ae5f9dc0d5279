package dev.bloomstarter.internal.list;

import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import org.jspecify.annotations.Nullable;

/**
 * The lines of one file of Pwned Passwords: a SHA-1 hash and how often it was seen. In a
 * range file, the first five digits of each hash are the file's name.
 */
final class PwnedLines {

	static final String PROBLEM = "it is no SHA-1 hash with a count, nor the rest of one in a file that is named"
			+ " by its first five digits, such as 28776.txt. Correct it, or source.format.";

	// The last part of a path or a URL, or a name in an archive.
	private static final Pattern RANGE_FILE = Pattern.compile("(?:.*\\()?(\\p{XDigit}{5})(?:\\.\\w+)*(?:\\)|\\?.*)?");

	private static final int LENGTH = 40;

	// The lower-case form of each hexadecimal digit, and otherwise 0.
	private static final char[] DIGITS = new char[128];

	static {
		"0123456789abcdefABCDEF".chars().forEach((digit) -> DIGITS[digit] = (char) Character.toLowerCase(digit));
	}

	private final char[] hash = new char[LENGTH];

	private final String range;

	private final long minCount;

	PwnedLines(String fileName, long minCount) {
		this.range = Objects.requireNonNullElse(rangeOf(fileName), "");
		this.minCount = minCount;
	}

	/** Returns the digits that a file's name gives its hashes, if it is a range file. */
	static @Nullable String rangeOf(String path) {
		Matcher name = RANGE_FILE.matcher(path.substring(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1));
		return name.matches() ? name.group(1).toLowerCase(Locale.ROOT) : null;
	}

	/** Passes on the whole hash in lower case, and returns whether the line is good. */
	boolean read(char[] line, int from, int to, ListSink keys) {
		int colon = to - 1;
		while (colon >= from && line[colon] != ':') {
			colon--;
		}
		// Without its count, a hash might be a common one.
		long count = (colon < from) ? 1 : countOf(line, colon + 1, to);
		int digits = ((colon < from) ? to : colon) - from;
		if ((digits != LENGTH && digits != LENGTH - range.length()) || count < 0 || (colon < from && minCount > 1)) {
			return false;
		}
		range.getChars(0, LENGTH - digits, hash, 0);
		for (int i = 0; i < digits; i++) {
			char next = line[from + i];
			if (next >= DIGITS.length || (hash[LENGTH - digits + i] = DIGITS[next]) == 0) {
				return false;
			}
		}
		if (count >= minCount) {
			keys.add(hash, 0, LENGTH);
		}
		return true;
	}

	/** Returns the number, or -1. */
	private static long countOf(char[] line, int from, int to) {
		long count = (from < to && to - from < 19) ? 0 : -1;
		for (int i = from; i < to && count >= 0; i++) {
			count = (line[i] >= '0' && line[i] <= '9') ? 10 * count + line[i] - '0' : -1;
		}
		return count;
	}

}
