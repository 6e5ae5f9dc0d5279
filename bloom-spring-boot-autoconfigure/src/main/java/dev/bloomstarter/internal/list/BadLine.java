package dev.bloomstarter.internal.list;

import java.io.IOException;

import dev.bloomstarter.internal.support.Secrets;

/** A list cannot be read at a line. The message holds nothing of the list's text. */
final class BadLine extends IOException {

	private static final long serialVersionUID = 1L;

	final long line;

	BadLine(long line, String problem) {
		super(problem);
		this.line = line;
	}

	/** Places a failure of the text itself, which does not know its line. */
	BadLine(long line, IOException cause) {
		super(Secrets.describe(cause), cause);
		this.line = line;
	}

}
