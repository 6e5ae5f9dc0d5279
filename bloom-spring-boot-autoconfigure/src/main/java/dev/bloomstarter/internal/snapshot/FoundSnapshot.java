package dev.bloomstarter.internal.snapshot;

import java.time.Duration;
import java.time.Instant;

import dev.bloomstarter.SavedSnapshot;

/** A snapshot that this process has not written. */
public record FoundSnapshot(Instant startedAt, long sizeBytes) implements SavedSnapshot {

	@Override
	public Duration longestWritePause() {
		return Duration.ZERO;
	}

}
