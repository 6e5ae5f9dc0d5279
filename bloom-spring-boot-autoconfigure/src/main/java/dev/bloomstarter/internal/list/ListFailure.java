package dev.bloomstarter.internal.list;

import java.io.IOException;

import dev.bloomstarter.internal.support.Secrets;
import org.jspecify.annotations.Nullable;

/** Names the file that cannot be read, and any line. It holds nothing of its text. */
final class ListFailure extends IOException {

	private static final long serialVersionUID = 1L;

	ListFailure(String message, @Nullable Throwable cause) {
		super(message, cause);
	}

	/** Places a failure, unless that has been done. Takes 0 for no line. */
	static ListFailure of(String name, long line, IOException cause) {
		return (cause instanceof ListFailure placed) ? placed
				: new ListFailure("The key file " + name + " cannot be read" + ((line > 0) ? " at line " + line : "")
						+ ": " + Secrets.describe(cause), Secrets.ifHarmless(cause));
	}

}
