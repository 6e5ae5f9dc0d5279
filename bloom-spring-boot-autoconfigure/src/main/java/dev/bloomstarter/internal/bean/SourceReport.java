package dev.bloomstarter.internal.bean;

import java.time.Duration;
import java.time.Instant;

import dev.bloomstarter.SourceStatus;
import dev.bloomstarter.internal.load.LoadStatus;
import org.jspecify.annotations.Nullable;

/** A filter's source at one moment. */
record SourceReport(LoadStatus loads, long badLines, @Nullable String migration, long reads, long statements,
		long rowsRead, Duration readTime, @Nullable Instant lastVerified, long contradictions) implements SourceStatus {

	@Override
	public boolean running() {
		return loads.running();
	}

	@Override
	public long keys() {
		return loads.keys();
	}

	@Override
	public long nulls() {
		return loads.nulls();
	}

	@Override
	public boolean failing() {
		return loads.failing();
	}

	@Override
	public double keysPerSecond() {
		return loads.keysPerSecond();
	}

	@Override
	public @Nullable Instant lastSuccess() {
		return loads.lastSuccess();
	}

	@Override
	public @Nullable String lastError() {
		return loads.lastError();
	}

}
