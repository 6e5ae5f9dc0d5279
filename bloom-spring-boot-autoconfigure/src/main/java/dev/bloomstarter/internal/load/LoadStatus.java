package dev.bloomstarter.internal.load;

import java.time.Instant;

import dev.bloomstarter.SourceStatus;
import org.jspecify.annotations.Nullable;

/** The part of a {@link SourceStatus} that is about loads. */
public record LoadStatus(boolean running, long keys, long nulls, double keysPerSecond, boolean failing,
		@Nullable Instant lastSuccess, @Nullable String lastError) {
}
