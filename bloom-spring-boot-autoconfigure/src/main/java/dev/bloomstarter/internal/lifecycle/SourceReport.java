package dev.bloomstarter.internal.lifecycle;

import java.time.Instant;

import dev.bloomstarter.SourceStatus;
import org.jspecify.annotations.Nullable;

/** How loading from a source is doing. */
record SourceReport(boolean running, long keys, long nulls, double keysPerSecond, boolean failing,
		@Nullable Instant lastSuccess, @Nullable String lastError) implements SourceStatus {

	/** The report before the first load. */
	static final SourceReport IDLE = new SourceReport(false, 0, 0, 0, false, null, null);

}
