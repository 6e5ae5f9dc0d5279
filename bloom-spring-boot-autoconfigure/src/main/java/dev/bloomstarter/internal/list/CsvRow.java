package dev.bloomstarter.internal.list;

import java.io.Reader;
import java.util.ArrayList;
import java.util.List;

import de.siegmar.fastcsv.reader.CommentStrategy;
import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.RecordType;
import org.jspecify.annotations.Nullable;

/**
 * The row that the CSV library has reached, less any comment. Only the cells that are
 * wanted are kept, and rows with nothing in them are passed over.
 */
final class CsvRow extends CsvCallbackHandler<CsvRow> {

	/** In place of a column's number. */
	static final int ALL = 0;

	/** Every cell, if all are wanted. */
	final List<String> cells = new ArrayList<>();

	/** The one cell that is wanted, if the row is that wide. */
	char[] cell = new char[64];

	int cellLength;

	long line;

	int width;

	/** The number of the last cell that is not blank. */
	int filledWidth;

	/** Whether that cell is in quotes. */
	boolean quoted;

	private final ListFormat format;

	private final int column;

	private boolean inComment;

	CsvRow(ListFormat format, int column) {
		this.format = format;
		this.column = column;
	}

	/** Returns a parser that fills this row again and again. */
	CsvReader<CsvRow> parser(Reader text, char delimiter, String head) {
		CsvReader.CsvReaderBuilder builder = CsvReader.builder()
			.fieldSeparator(delimiter)
			.extraFieldStrategy(FieldMismatchStrategy.IGNORE)
			.missingFieldStrategy(FieldMismatchStrategy.IGNORE)
			.allowUnclosedQuote(false)
			// This takes the library's slower parser, which lists without quotes are
			// spared.
			.trimWhitespacesAroundQuotes(delimiter != ' ' && (head.contains(" \"") || head.contains("\" ")))
			.maxBufferSize(4 * ListText.MAX_LINE_LENGTH);
		String comment = format.comment();
		if (comment != null && comment.length() == 1) {
			builder.commentStrategy(CommentStrategy.SKIP).commentCharacter(comment.charAt(0));
		}
		return builder.build(this, text);
	}

	@Override
	protected void beginRecord(long startingLineNumber) {
		line = startingLineNumber;
		width = 0;
		filledWidth = 0;
		quoted = false;
		inComment = false;
		cells.clear();
	}

	@Override
	protected void addField(char[] buffer, int offset, int length, boolean inQuotes) {
		if (inComment) {
			return;
		}
		int kept = (format.comment() != null && !inQuotes) ? lengthBeforeComment(new String(buffer, offset, length))
				: length;
		width++;
		if (!isBlank(buffer, offset, kept)) {
			filledWidth = width;
		}
		if (width == column) {
			if (kept > cell.length) {
				cell = new char[2 * kept];
			}
			System.arraycopy(buffer, offset, cell, 0, kept);
			cellLength = kept;
			quoted = inQuotes;
		}
		else if (column == ALL) {
			cells.add(new String(buffer, offset, kept));
		}
	}

	private int lengthBeforeComment(String text) {
		int start = format.commentStart(text, width == 0);
		inComment = start >= 0;
		return inComment ? text.substring(0, start).stripTrailing().length() : text.length();
	}

	private static boolean isBlank(char[] buffer, int offset, int length) {
		for (int i = offset; i < offset + length; i++) {
			if (!isSpace(buffer[i])) {
				return false;
			}
		}
		return true;
	}

	// Most characters need no table. Cells that were copied from a page end in no-break
	// spaces.
	static boolean isSpace(char next) {
		return (next <= ' ' || next > '~') && (Character.isWhitespace(next) || next == '\u00A0');
	}

	@Override
	protected @Nullable CsvRow buildRecord() {
		return (filledWidth > 0) ? this : null;
	}

	@Override
	protected RecordType getRecordType() {
		return RecordType.DATA;
	}

	@Override
	protected int getFieldCount() {
		return width;
	}

	@Override
	protected void setComment(char[] buffer, int offset, int length) {
	}

	@Override
	protected void setEmpty() {
	}

}
