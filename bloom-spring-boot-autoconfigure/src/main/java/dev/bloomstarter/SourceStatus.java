package dev.bloomstarter;

import java.time.Duration;
import java.time.Instant;

import org.jspecify.annotations.Nullable;

/** How reading a configured filter's source is doing. */
public interface SourceStatus {

	/** Returns whether a load or a rebuild is under way. */
	boolean running();

	/** Returns how many keys the current or else the latest load has read. */
	long keys();

	/** Returns how many {@code NULL} values it has skipped. */
	long nulls();

	/** Returns how many bad lines the latest successful read of a list has skipped. */
	long badLines();

	/** Returns whether a load has failed, and none has made up for it since. */
	boolean failing();

	/** Returns that load's speed. */
	double keysPerSecond();

	/** Returns when a load last succeeded, if one has since start-up. */
	@Nullable Instant lastSuccess();

	/** Returns why the latest load failed, or {@code null} if it did not. */
	@Nullable String lastError();

	/**
	 * Returns the statements that give a followed table its change marker, or
	 * {@code null} if it has one or cannot.
	 */
	@Nullable String migration();

	/** Returns how many reads have ended: those of loads, following and self-checks. */
	long reads();

	/** Returns how many statements those have sent to a database, commits included. */
	long statements();

	/** Returns how many rows those have given. */
	long rowsRead();

	/** Returns how long those have taken. */
	Duration readTime();

	/** Returns when a self-check last ended, if one has since start-up. */
	@Nullable Instant lastVerified();

	/** Returns how many of the source's keys the self-checks have found missing. */
	long contradictions();

}
