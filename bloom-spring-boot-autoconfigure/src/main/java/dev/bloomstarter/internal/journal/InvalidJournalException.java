package dev.bloomstarter.internal.journal;

import java.io.IOException;

/** A journal cannot be relied on. The message names the file and the fault. */
public final class InvalidJournalException extends IOException {

	private static final long serialVersionUID = 1L;

	public InvalidJournalException(String message) {
		super(message);
	}

}
