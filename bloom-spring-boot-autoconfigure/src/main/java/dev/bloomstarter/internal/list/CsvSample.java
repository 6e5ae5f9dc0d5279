package dev.bloomstarter.internal.list;

import java.io.StringReader;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

import de.siegmar.fastcsv.reader.CsvParseException;

import org.springframework.util.StringUtils;

/** The first rows of a list, as they would be with one delimiter. */
record CsvSample(char delimiter, List<Row> rows) {

	private static final String USUAL_DELIMITERS = ",;\t|";

	private static final int ROWS = 200;

	/** Returns a sample for each delimiter that a file may have without saying so. */
	static List<CsvSample> ofEach(String head, ListFormat format) {
		return USUAL_DELIMITERS.chars()
			.filter((delimiter) -> format.comment() == null || format.comment().indexOf(delimiter) < 0)
			.mapToObj((delimiter) -> of(head, (char) delimiter, format))
			.toList();
	}

	static CsvSample of(String head, char delimiter, ListFormat format) {
		List<Row> rows = new ArrayList<>();
		try {
			new CsvRow(format, CsvRow.ALL).parser(new StringReader(head), delimiter, head)
				.stream()
				.limit(ROWS)
				.forEach((row) -> rows.add(new Row(row.line, List.copyOf(row.cells))));
		}
		catch (CsvParseException ignored) {
			// The rows so far are all that speak for this delimiter.
		}
		return new CsvSample(delimiter, rows);
	}

	List<Row> splitRows() {
		return rows.stream().filter((row) -> row.width() > 1).toList();
	}

	/** Returns the first row's width, unless the two after it show that it is a title. */
	int width() {
		List<Integer> widths = splitRows().stream().limit(3).map(Row::width).toList();
		return widths.isEmpty() ? 1 : widths.get((widths.size() == 3 && widths.get(1).equals(widths.get(2))) ? 1 : 0);
	}

	/** Returns whether all rows from the first that is split are equally wide. */
	boolean isEven() {
		return rows.stream().map(Row::width).dropWhile((width) -> width == 1).distinct().count() == 1;
	}

	long rowsOf(int width) {
		return rows.stream().filter((row) -> row.width() == width).count();
	}

	/**
	 * Returns the first row with a cell of that name, unless it is the header's title.
	 */
	Optional<Row> header(String name) {
		for (int i = 0; i < rows.size(); i++) {
			Row row = rows.get(i);
			if (!row.columnsNamed(name).isEmpty()) {
				boolean title = row.cells().stream().filter(StringUtils::hasText).count() == 1 && i + 1 < rows.size()
						&& !rows.get(i + 1).columnsNamed(name).isEmpty();
				return Optional.of(title ? rows.get(i + 1) : row);
			}
		}
		return Optional.empty();
	}

	String delimiterName() {
		return (delimiter == '\t') ? "tab" : "\"" + delimiter + "\"";
	}

	record Row(long line, List<String> cells) {

		private static final Pattern SPACES = Pattern.compile("[\\h\\v]+");

		int width() {
			return cells.size();
		}

		List<Integer> columnsNamed(String name) {
			return IntStream.rangeClosed(1, width())
				.filter((column) -> plain(cells.get(column - 1)).equalsIgnoreCase(plain(name)))
				.boxed()
				.toList();
		}

		private static String plain(String name) {
			return SPACES.matcher(Normalizer.normalize(name, Normalizer.Form.NFC)).replaceAll(" ").strip();
		}

	}

}
