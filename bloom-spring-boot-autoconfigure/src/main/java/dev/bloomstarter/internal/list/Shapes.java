package dev.bloomstarter.internal.list;

import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import org.springframework.util.StringUtils;

/**
 * Refuses a list whose first lines plainly need a setting that it lacks. A shape is plain
 * when most lines have it, so that a password may hold anything.
 */
final class Shapes {

	// The tags with which a page begins, or a server's bare message.
	private static final Pattern PAGE = Pattern.compile(
			"(?is)\\s*(?:<\\?xml[^>]*>\\s*)?<(?:!--|(?:!doctype\\s+html|html|head|body|title|meta|script|div|h1|p|br)[\\s/>])");

	private static final Pattern JSON = Pattern
		.compile("\\s*(?:(?:\\[\\s*)?\\{\\s*\"[^\"]*\"\\s*:|\\[\\s*(?:\"[^\"]*\"|\\d+)\\s*[,\\]]|\\[\\s*]\\s*$)");

	private static final Pattern DOMAIN_RULE = Pattern.compile("^\\s*(?:" + HostLines.ADDRESS
			+ "\\s+[^\\s#]|\\|\\|[\\w.-]+\\^|\\*\\.[\\w.-]+$|(?:address|local|server)=/)");

	private static final Pattern COUNTED_HASH = Pattern.compile("^(?:\\p{XDigit}{35}|\\p{XDigit}{40}):\\d+\\s*$");

	private static final Pattern SET_OFF_COUNT = Pattern
		.compile("^\\p{XDigit}{16,}:\\d+\\s*$|\\S {2,}\\d+\\s*$|^ {2,}\\d+ \\S");

	private static final Pattern LAST_NUMBER = Pattern.compile("\\S[ :](\\d{1,18})\\s*$");

	private static final Pattern NOTE = Pattern.compile("\\S\\h+#");

	private static final int LINES = 1000;

	private Shapes() {
	}

	static void check(String head, ListFormat format, boolean downloaded) throws IOException {
		boolean wholeLines = format.kind() == ListFormat.Kind.LINES && format.kindChosen();
		if ((downloaded || !wholeLines) && PAGE.matcher(head).lookingAt()) {
			throw new IOException("it is an HTML page, such as a sign-in or an error, and no list."
					+ " Use the address of the raw file.");
		}
		if (!wholeLines && JSON.matcher(head).lookingAt()) {
			throw refusal("JSON. Convert it to one key a line, as with jq -r.");
		}
		if (format.kind() == ListFormat.Kind.LINES && !wholeLines) {
			checkIsOneColumn(head, format);
		}
	}

	/** Refuses lines that have more parts than their key. */
	static void checkIsOneColumn(String head, ListFormat format) throws IOException {
		List<String> lines = head.lines()
			.map(format::withoutComment)
			.filter((line) -> !line.isBlank() && !line.stripLeading().startsWith("#"))
			.limit(LINES)
			.toList();
		if (most(lines, DOMAIN_RULE.asPredicate()) || StringUtils.startsWithIgnoreCase(head.strip(), "[Adblock")) {
			throw refusal("a hosts file or a list of domain rules. Set source.format to hosts.");
		}
		if (most(lines, COUNTED_HASH.asPredicate())) {
			throw refusal("password hashes with counts. Set source.format to pwned.");
		}
		if (most(lines, SET_OFF_COUNT.asPredicate()) || isRanking(lines)) {
			throw refusal("lines with a count. Remove the counts, or set source.column to 1 and source.delimiter"
					+ " to \":\" or \" \", whichever follows the key.");
		}
		for (CsvSample sample : CsvSample.ofEach(String.join("\n", lines), format)) {
			if (sample.width() > 1 && 2 * sample.rowsOf(sample.width()) > sample.rows().size()) {
				throw refusal("CSV with the delimiter " + sample.delimiterName()
						+ ". Set source.column to the name or number of the column with the keys"
						+ ((format.delimiter() != null) ? ", and correct source.delimiter." : "."));
			}
		}
		if (format.kind() == ListFormat.Kind.LINES && most(lines, (line) -> line.strip().matches("\".*\",*"))) {
			throw refusal("one column of CSV in quotes. Set source.format to csv.");
		}
		// Among names or addresses, or under a heading, a # after a space is no password.
		if (format.comment() == null && lines.stream().anyMatch(NOTE.asPredicate()) && (head.strip().startsWith("# ")
				|| most(lines, NOTE.asPredicate().or((line) -> line.contains("."))))) {
			throw refusal("a list with comments. Set source.comment to \"#\".");
		}
	}

	/** Tells counts, which fall from line to line, from ports and numbered names. */
	private static boolean isRanking(List<String> lines) {
		List<Long> counts = lines.stream()
			.map(LAST_NUMBER::matcher)
			.filter(Matcher::find)
			.map((number) -> Long.valueOf(number.group(1)))
			.toList();
		return 2 * counts.size() > lines.size() && Set.copyOf(counts).size() > 1
				&& counts.equals(counts.stream().sorted(Comparator.reverseOrder()).toList());
	}

	private static boolean most(List<String> lines, Predicate<String> shape) {
		return 2 * lines.stream().filter(shape).count() > lines.size();
	}

	private static IOException refusal(String shape) {
		return new IOException("it looks like " + shape + " If whole lines are the keys, set source.format to lines.");
	}

}
