package dev.bloomstarter.internal.list;

import java.io.IOException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Where a CSV file has its keys, as its first lines show.
 *
 * @param column from 1
 * @param width how many cells a row has
 * @param linesAbove how many lines come before the rows of keys
 */
record CsvLayout(char delimiter, int column, int width, long linesAbove) {

	// How Excel is told of a file's delimiter.
	private static final Pattern DECLARATION = Pattern.compile("(?i)sep=([^\"\\r\\n])\\R");

	/** Finds the layout, or says why the file leaves it open. */
	static CsvLayout of(String head, ListFormat format) throws IOException {
		Matcher declaration = DECLARATION.matcher(head);
		boolean declared = declaration.lookingAt();
		Character delimiter = (format.delimiter() == null && declared)
				? Character.valueOf(declaration.group(1).charAt(0)) : format.delimiter();
		String table = declared ? "\n" + head.substring(declaration.end()) : head;
		List<CsvSample> samples = (delimiter != null) ? List.of(CsvSample.of(table, delimiter, format))
				: CsvSample.ofEach(table, format);
		String column = format.column();
		return (column != null && format.columnNumber() == 0 && !head.isBlank()) ? byName(column, samples)
				: byNumber(table, format, samples, declared ? 1 : 0);
	}

	private static CsvLayout byName(String name, List<CsvSample> samples) throws IOException {
		List<CsvSample> found = samples.stream().filter((sample) -> sample.header(name).isPresent()).toList();
		if (found.isEmpty()) {
			throw new IOException("none of its first rows is a header with the column '" + name + "'."
					+ " Correct source.column, give the column's number instead, or set source.delimiter.");
		}
		List<CsvSample> split = found.stream()
			.filter((sample) -> sample.header(name).orElseThrow().width() > 1)
			.toList();
		CsvSample sample = split.isEmpty() ? found.get(0) : only(split);
		CsvSample.Row header = sample.header(name).orElseThrow();
		List<Integer> columns = header.columnsNamed(name);
		if (columns.size() > 1) {
			throw new BadLine(header.line(),
					"the columns " + columns + " are all named '" + name + "'. Set source.column to a number.");
		}
		return new CsvLayout(sample.delimiter(), columns.get(0), header.width(), header.line());
	}

	private static CsvLayout byNumber(String head, ListFormat format, List<CsvSample> samples, int linesAbove)
			throws IOException {
		long most = samples.stream().mapToLong(CsvSample::regularRows).max().orElse(0);
		CsvSample sample = (most == 0) ? samples.get(0)
				: only(samples.stream().filter((each) -> each.regularRows() == most).toList());
		if (most > 0 && samples.size() > 1 && !sample.isTable()) {
			throw new IOException("only some of its first rows are split by " + sample.delimiterName()
					+ ". Set source.delimiter if that is right, or source.format to lines if each line is one key.");
		}
		// Or each whole line would pass for the first column.
		String hint = (most == 0) ? ShapeHints.ofColumns(head, format) : null;
		if (hint != null) {
			throw new IOException("it has one column with these settings, but looks like " + hint);
		}
		if (most > 0 && format.column() == null) {
			throw new IOException("it has " + sample.usualWidth()
					+ " columns. Set source.column to the name or number of the one with the keys.");
		}
		return new CsvLayout(sample.delimiter(), Math.max(1, format.columnNumber()), sample.usualWidth(), linesAbove);
	}

	private static CsvSample only(List<CsvSample> samples) throws IOException {
		if (samples.size() > 1) {
			throw new IOException("its columns could be separated by "
					+ samples.stream().map(CsvSample::delimiterName).collect(Collectors.joining(" or "))
					+ ". Set source.delimiter.");
		}
		return samples.get(0);
	}

}
