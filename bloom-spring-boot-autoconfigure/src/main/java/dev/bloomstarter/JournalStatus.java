package dev.bloomstarter;

import org.jspecify.annotations.Nullable;

/** How a configured filter's journal is doing. */
public interface JournalStatus {

	/** Returns where it is kept: {@code file} or {@code redis}. */
	String store();

	/** Returns the length of the records that a restart would replay. */
	long sizeBytes();

	/** Returns why it cannot be written, or {@code null} if it can. */
	@Nullable String lastError();

}
