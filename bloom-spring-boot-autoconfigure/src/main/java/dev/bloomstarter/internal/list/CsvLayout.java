package dev.bloomstarter.internal.list;

import java.io.IOException;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Where a CSV file has its keys, as its header or its first row shows.
 *
 * @param column from 1
 * @param width how many cells a row has
 * @param linesAbove how many lines come before the rows of keys
 */
record CsvLayout(char delimiter, int column, int width, long linesAbove) {

	// How Excel is told of a file's delimiter.
	private static final Pattern DECLARATION = Pattern.compile("(?i)sep=([^\"\\r\\n])\\R");

	/** Finds the layout, or says why the file leaves it open. */
	static CsvLayout of(String head, ListText text) throws IOException {
		ListFormat format = text.format;
		// Every other byte of UTF-16 is a zero, in its header too.
		if (head.chars().filter((next) -> next == ListText.INVALID).count() > head.length() / 3) {
			throw text.notText();
		}
		Matcher declaration = DECLARATION.matcher(head);
		boolean declared = declaration.lookingAt();
		Character delimiter = (format.delimiter() == null && declared)
				? Character.valueOf(declaration.group(1).charAt(0)) : format.delimiter();
		String table = declared ? "\n" + head.substring(declaration.end()) : head;
		List<CsvSample> samples = (delimiter != null) ? List.of(CsvSample.of(table, delimiter, format))
				: CsvSample.ofEach(table, format);
		String column = format.column();
		return (column != null && format.columnNumber() == 0 && !head.isBlank()) ? byName(column, samples, text)
				: byNumber(table, format, samples, declared ? 1 : 0);
	}

	private static CsvLayout byName(String name, List<CsvSample> samples, ListText text) throws IOException {
		List<CsvSample> found = keep(samples, (sample) -> sample.header(name).isPresent());
		if (found.isEmpty()) {
			throw new IOException("none of its first rows is a header with the column '" + name + "'."
					+ " Correct source.column, give the column's number instead, or set source.delimiter or source.charset.");
		}
		List<CsvSample> split = keep(found, (sample) -> sample.header(name).orElseThrow().width() > 1);
		CsvSample sample = split.isEmpty() ? found.get(0) : only(split, split);
		CsvSample.Row header = sample.header(name).orElseThrow();
		List<Integer> columns = header.columnsNamed(name);
		if (columns.size() > 1) {
			text.line = header.line();
			throw new IOException(
					"the columns " + columns + " are all named '" + name + "'. Set source.column to a number.");
		}
		return new CsvLayout(sample.delimiter(), columns.get(0), header.width(), header.line());
	}

	private static CsvLayout byNumber(String head, ListFormat format, List<CsvSample> samples, int linesAbove)
			throws IOException {
		List<CsvSample> split = keep(samples, (sample) -> !sample.splitRows().isEmpty());
		if (split.isEmpty()) {
			// Or each whole line would pass for the first column.
			Shapes.checkIsOneColumn(head, format);
			return new CsvLayout(samples.get(0).delimiter(), Math.max(1, format.columnNumber()), 1, linesAbove);
		}
		// Punctuation in a title or in a few keys is no delimiter.
		List<CsvSample> tables = keep(split,
				(sample) -> samples.size() == 1 || 2 * sample.splitRows().size() >= sample.rows().size());
		if (tables.isEmpty()) {
			throw new IOException("only some of its first rows are split by " + split.get(0).delimiterName()
					+ ". Set source.delimiter if that is right, or source.format to lines if each line is one key.");
		}
		long firstRow = tables.stream().mapToLong((sample) -> sample.splitRows().get(0).line()).min().orElseThrow();
		List<CsvSample> first = keep(tables, (sample) -> sample.splitRows().get(0).line() == firstRow);
		CsvSample sample = only((first.size() == 1) ? first : keep(first, CsvSample::isEven), first);
		if (format.column() == null) {
			throw new IOException("it has " + sample.width()
					+ " columns. Set source.column to the name or number of the one with the keys.");
		}
		return new CsvLayout(sample.delimiter(), Math.max(1, format.columnNumber()), sample.width(), linesAbove);
	}

	private static List<CsvSample> keep(List<CsvSample> samples, Predicate<CsvSample> test) {
		return samples.stream().filter(test).toList();
	}

	private static CsvSample only(List<CsvSample> fitting, List<CsvSample> possible) throws IOException {
		if (fitting.size() != 1) {
			throw new IOException("its columns could be separated by "
					+ possible.stream().map(CsvSample::delimiterName).collect(Collectors.joining(" or "))
					+ ". Set source.delimiter.");
		}
		return fitting.get(0);
	}

}
