package dev.bloomstarter.internal.list;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;

import de.siegmar.fastcsv.reader.CsvParseException;

/** Reads one column of a CSV file, and refuses a row in which it could be another. */
final class CsvKeys {

	private final ListFormat format;

	private final CsvLayout layout;

	// Nothing moves a first column, unless its delimiter is no more than a guess.
	private final boolean allowsWiderRows;

	private CsvKeys(ListFormat format, CsvLayout layout) {
		this.format = format;
		this.layout = layout;
		this.allowsWiderRows = layout.column() == 1 && (layout.width() > 1 || format.delimiter() != null);
	}

	static void read(CheckedText text, ListFormat format, ListSink keys) throws IOException {
		new CsvKeys(format, CsvLayout.of(text.head(), format)).readRows(text, keys);
	}

	private void readRows(CheckedText text, ListSink keys) throws IOException {
		CsvRow current = new CsvRow(format, layout.column());
		boolean hasRows = false;
		try {
			for (CsvRow row : current.parser(text, layout.delimiter(), text.head())) {
				if (row.line > layout.linesAbove()) {
					hasRows = true;
					readRow(row, keys);
				}
			}
		}
		catch (UncheckedIOException ex) {
			throw new BadLine(current.line, Objects.requireNonNull(ex.getCause()));
		}
		catch (CsvParseException ex) {
			// The library's message may quote a key.
			throw new BadLine(current.line, "a quote is not closed, or text follows a closing quote."
					+ " Put the whole cell in quotes, and double each quote inside it.");
		}
		if (!hasRows && layout.linesAbove() > 0 && !keys.acceptsEmptyList()) {
			throw new IOException("it has a header and no rows, as after a failed export."
					+ " If it is meant to have no keys, replace the header with a blank line.");
		}
	}

	private void readRow(CsvRow row, ListSink keys) throws BadLine {
		if (row.width < layout.column()) {
			throw new BadLine(row.line, "it ends before column " + layout.column()
					+ ". Check source.column and source.delimiter. To skip a title, name the column by its header;"
					+ " to skip comments, set source.comment.");
		}
		if (row.filledWidth > layout.width() && !allowsWiderRows) {
			throw new BadLine(row.line, "it has " + row.filledWidth + " columns where the file has " + layout.width()
					+ ", so the key could be any of them. Put a cell that holds the delimiter in quotes.");
		}
		readKey(row, keys);
	}

	private void readKey(CsvRow row, ListSink keys) throws BadLine {
		char[] text = row.cell;
		int to = row.cellLength;
		// Files that were joined keep their marks.
		int from = (to > 0 && text[0] == CheckedText.BYTE_ORDER_MARK) ? 1 : 0;
		while (format.trim() && from < to && CsvRow.isSpace(text[from])) {
			from++;
		}
		while (format.trim() && from < to && CsvRow.isSpace(text[to - 1])) {
			to--;
		}
		for (int i = from; row.quoted && i < to; i++) {
			if (CheckedText.isLineEnd(text[i])) {
				throw new BadLine(row.line, "its key runs over several lines, as after a stray quote."
						+ " Put the key on one line, and double each quote inside it.");
			}
		}
		if (from == to) {
			keys.skipEmptyCell();
		}
		else {
			keys.add(text, from, to);
		}
	}

}
