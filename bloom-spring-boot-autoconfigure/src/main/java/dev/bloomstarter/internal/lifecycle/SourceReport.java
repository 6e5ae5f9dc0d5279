package dev.bloomstarter.internal.lifecycle;

import java.time.Instant;

import org.jspecify.annotations.Nullable;

import dev.bloomstarter.SourceStatus;

/** How loading from a source is doing. */
record SourceReport(boolean running, long keys, double keysPerSecond, @Nullable Instant lastSuccess,
		@Nullable String lastError) implements SourceStatus {

	/** The report before the first load. */
	static final SourceReport IDLE = new SourceReport(false, 0, 0, null, null);

}
