package dev.bloomstarter.internal.list;

import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;

import org.jspecify.annotations.Nullable;

/**
 * Tells from a list's first lines that it needs a setting which it lacks. Each hint is
 * the rest of a sentence that begins "It looks like".
 */
final class ShapeHints {

	private static final Pattern HOSTS = Pattern.compile("^\\s*" + HostsLine.ADDRESS + "\\s+[^\\s#]");

	private static final Pattern COUNTED_HASH = Pattern.compile("^\\p{XDigit}{16,}:\\d+\\s*$");

	private static final Pattern COMMENT = Pattern.compile("\\A\\s*#|^#\\s|\\h#", Pattern.MULTILINE);

	// The tags with which a page begins, or a server's bare message.
	private static final Pattern PAGE = Pattern.compile(
			"(?is)\\s*(?:<\\?xml[^>]*>\\s*)?<(?:!--|(?:!doctype\\s+html|html|head|body|title|meta|script|div|h1|p|br)[\\s/>])");

	private static final int LINES = 200;

	private ShapeHints() {
	}

	static boolean isPage(String start) {
		return PAGE.matcher(CheckedText.withoutMark(start)).lookingAt();
	}

	/** Judges a list that is being read as plain lines. */
	static @Nullable String ofLines(String head, ListFormat format) {
		if (isPage(head)) {
			return "an HTML page. Check the download that made it.";
		}
		String columns = ofColumns(head, format);
		if (columns == null && format.comment() == null && COMMENT.matcher(head).find()) {
			return "a list with comments. Set source.comment to \"#\".";
		}
		return columns;
	}

	/** Judges whether the lines have several parts. */
	static @Nullable String ofColumns(String head, ListFormat format) {
		List<String> lines = head.lines()
			.map(format::withoutComment)
			.filter((line) -> !line.isBlank() && !line.stripLeading().startsWith("#"))
			.limit(LINES)
			.toList();
		if (mostMatch(lines, HOSTS)) {
			return "a hosts file. Set source.format to hosts.";
		}
		if (mostMatch(lines, COUNTED_HASH)) {
			return "hashes with counts. Set source.column to 1 and source.delimiter to \":\".";
		}
		return CsvSample.ofEach(String.join("\n", lines), format)
			.stream()
			.filter(CsvSample::isTable)
			.max(Comparator.comparingLong(CsvSample::regularRows))
			.map((sample) -> "CSV with the delimiter " + sample.delimiterName()
					+ ". Set source.column to the name or number of the column with the keys"
					+ ((format.delimiter() != null) ? ", and correct source.delimiter." : "."))
			.orElse(null);
	}

	private static boolean mostMatch(List<String> lines, Pattern pattern) {
		return 2 * lines.stream().filter(pattern.asPredicate()).count() > lines.size();
	}

}
