package dev.bloomstarter.store;

import java.io.IOException;

/** Another live writer has claimed a snapshot's place. */
public final class SnapshotInUseException extends IOException {

	private static final long serialVersionUID = 1L;

	/** Creates the exception. */
	public SnapshotInUseException(String message) {
		super(message);
	}

}
