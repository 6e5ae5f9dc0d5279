package dev.bloomstarter.internal.list;

import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.internal.source.KeySource;
import org.jspecify.annotations.Nullable;

import org.springframework.util.StringUtils;

/**
 * How keys are found in a list's text.
 *
 * @param kindChosen whether the kind is not just the default
 * @param column a header's name, or a number from 1
 * @param delimiter {@code null} for the file's own
 * @param minCount how often a hash must have been seen
 */
public record ListFormat(Kind kind, boolean kindChosen, @Nullable String column, @Nullable Character delimiter,
		@Nullable String comment, Charset charset, boolean trim, long minCount, BadLineLimit maxBadLines) {

	private static final Pattern NUMBER = Pattern.compile("[+-]?\\d+");

	/** Takes the settings as a user gives them, and refuses those that conflict. */
	public static ListFormat of(@Nullable Kind kind, @Nullable String column, @Nullable String delimiter,
			@Nullable String comment, Charset charset, boolean trim, @Nullable Long minCount,
			@Nullable String maxBadLines) {
		String name = StringUtils.hasText(column) ? column.strip() : null;
		String marker = StringUtils.hasText(comment) ? comment.strip() : null;
		Character separator = StringUtils.hasLength(delimiter) ? Character.valueOf(parseDelimiter(delimiter)) : null;
		boolean tabular = name != null || separator != null;
		if (tabular && kind != null && kind != Kind.CSV) {
			throw new InvalidSettingException((name != null) ? "source.column" : "source.delimiter",
					"has no effect on this format", "Set source.format to csv, or remove one of the two.");
		}
		if (name != null && NUMBER.matcher(name).matches() && !name.matches("[1-9]\\d{0,4}")) {
			throw new InvalidSettingException("source.column", "is " + name,
					"Give a header's name, or a number from 1 to 99999.");
		}
		Kind chosen = Objects.requireNonNullElse(kind, tabular ? Kind.CSV : Kind.LINES);
		if (chosen == Kind.CSV && marker != null
				&& (marker.contains("\"") || (separator != null && marker.indexOf(separator) >= 0))) {
			throw new InvalidSettingException("source.comment", "holds the delimiter or a quote",
					"Give another marker, such as \"#\".");
		}
		if (minCount != null && (minCount < 1 || chosen != Kind.PWNED)) {
			throw new InvalidSettingException("source.min-count", "is " + minCount,
					"Give a number from 1, and set source.format to pwned.");
		}
		return new ListFormat(chosen, kind != null, name, separator, marker, charset, trim,
				Objects.requireNonNullElse(minCount, 1L),
				BadLineLimit.parse(Objects.requireNonNullElse(maxBadLines, (chosen == Kind.HOSTS) ? "1%" : "0")));
	}

	// A tab is hard to type into a shell or a properties file.
	private static char parseDelimiter(String text) {
		String delimiter = (text.equalsIgnoreCase("tab") || text.equals("\\t")) ? "\t" : text;
		if (delimiter.length() != 1 || "\"\r\n".contains(delimiter)) {
			throw new InvalidSettingException("source.delimiter", "is not one character, or is a quote or a line end",
					"Give one such as \";\", or the word tab.");
		}
		return delimiter.charAt(0);
	}

	/** Returns the column's number, or 0 if it is named by its header. */
	int columnNumber() {
		if (column == null) {
			return 1;
		}
		return NUMBER.matcher(column).matches() ? Integer.parseInt(column) : 0;
	}

	/** Returns what comes before any comment in a line. */
	String withoutComment(String line) {
		int start = commentStart(line, true);
		return (start < 0) ? line : line.substring(0, start).stripTrailing();
	}

	/** Returns where a comment begins in a part of a line, or -1. */
	int commentStart(String text, boolean startsLine) {
		if (comment == null) {
			return -1;
		}
		int at = text.indexOf(comment);
		while (at >= 0 && !((at == 0) ? startsLine : Character.isWhitespace(text.charAt(at - 1)))) {
			at = text.indexOf(comment, at + 1);
		}
		return at;
	}

	/** Returns a fingerprint, which for plain lines is the one that 0.1.0 stored. */
	String fingerprintOf(List<?> contents) {
		List<@Nullable Object> values = new ArrayList<>(List.of("file", charset, trim));
		values.addAll(contents);
		if (kind != Kind.LINES || comment != null) {
			values.addAll(Arrays.asList(kind, column, delimiter, comment));
		}
		if (minCount > 1) {
			values.add(minCount);
		}
		return KeySource.fingerprintOf(values.toArray());
	}

	/** The shapes of list. */
	public enum Kind {

		/** One key on each line. */
		LINES,

		/** One column of a table. */
		CSV,

		/** The domains in a hosts file or another block list. */
		HOSTS,

		/** The SHA-1 hashes of Pwned Passwords. */
		PWNED

	}

	/** How many lines of a file may be skipped: a number, or else a share. */
	record BadLineLimit(long lines, double percent) {

		static BadLineLimit parse(String text) {
			String limit = text.replace(" ", "");
			if (!limit.matches("\\d{1,18}|0\\.\\d+|(\\d\\d?(\\.\\d+)?|100)%")) {
				throw new InvalidSettingException("source.max-bad-lines", "is " + text,
						"Give a number such as 10, or a share such as 1%.");
			}
			double number = Double.parseDouble(limit.replace("%", ""));
			return limit.matches("\\d+") ? new BadLineLimit(Long.parseLong(limit), 0)
					: new BadLineLimit(0, limit.endsWith("%") ? number : 100 * number);
		}

		double of(long allLines) {
			return (double) lines + percent * (double) allLines / 100;
		}

	}

}
