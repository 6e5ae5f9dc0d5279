package dev.bloomstarter.internal.list;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;

import de.siegmar.fastcsv.reader.CsvParseException;

/** Reads one column of a CSV file. A row in which it could be another is a bad line. */
record CsvKeys(ListText text, CsvLayout layout, ListSink keys) {

	// The least that a crash or a broken download leaves of zeros.
	private static final int ZEROED_BLOCK = 512;

	void read(String head) throws IOException {
		CsvRow row = new CsvRow(text.format, layout.column());
		boolean hasRows = false;
		boolean hasKeys = false;
		try {
			for (var rows = row.parser(text, layout.delimiter(), head).iterator(); rows.hasNext();) {
				text.line = rows.next().line;
				if (row.line > layout.linesAbove()) {
					hasRows = true;
					hasKeys |= fits(row) && readKey(row);
				}
			}
		}
		catch (UncheckedIOException ex) {
			throw Objects.requireNonNull(ex.getCause());
		}
		catch (CsvParseException ex) {
			// The library's message may quote a key.
			text.line = row.line;
			throw new IOException("a quote is not closed, text follows a closing quote, or a cell is too long."
					+ " Put the whole cell in quotes, and double each quote inside it.");
		}
		if (!hasKeys && (hasRows || layout.linesAbove() > 0) && !keys.acceptsEmptyList()) {
			text.checkBadLines(text.line);
			text.line = 0;
			throw new IOException(hasRows ? "no row has a key in column " + layout.column() + ". Check source.column."
					: "it has a header and no rows, as after a failed export."
							+ " If it is meant to have no keys, replace the header with a blank line.");
		}
	}

	private boolean fits(CsvRow row) throws IOException {
		if (row.width < layout.column()) {
			text.skip("", "it ends before column " + layout.column()
					+ ". Check source.column and source.delimiter. To skip a title, name the column by its header;"
					+ " to skip comments, set source.comment.");
			return false;
		}
		// Nothing moves a first column, unless its delimiter is no more than a guess.
		if (row.filledWidth > layout.width()
				&& (layout.column() > 1 || (layout.width() == 1 && text.format.delimiter() == null))) {
			text.skip("", "it has " + row.filledWidth + " columns where the file has " + layout.width()
					+ ", so the key could be any of them. Put a cell that holds the delimiter in quotes.");
			return false;
		}
		return true;
	}

	private boolean readKey(CsvRow row) throws IOException {
		char[] cell = row.cell;
		int to = row.cellLength;
		ListText.checkLength(to);
		// Files that were joined keep their byte-order marks.
		int from = (to > 0 && cell[0] == ListText.BYTE_ORDER_MARK) ? 1 : 0;
		while (text.format.trim() && from < to && CsvRow.isSpace(cell[from])) {
			from++;
		}
		while (text.format.trim() && from < to && CsvRow.isSpace(cell[to - 1])) {
			to--;
		}
		// Searching every key would slow a load by a fifth.
		if (row.quoted || text.hasInvalidBytes() || to - from >= ZEROED_BLOCK) {
			String key = new String(cell, from, to - from);
			if (key.contains("\n") || key.contains("\r")) {
				throw new IOException("its key runs over several lines, as after a stray quote."
						+ " Put the key on one line, and double each quote inside it.");
			}
			if (key.indexOf(ListText.INVALID) >= 0) {
				text.skip(key, "it is no text.");
				return false;
			}
		}
		if (from == to) {
			keys.skipEmptyCell();
			return false;
		}
		keys.add(cell, from, to);
		return true;
	}

}
