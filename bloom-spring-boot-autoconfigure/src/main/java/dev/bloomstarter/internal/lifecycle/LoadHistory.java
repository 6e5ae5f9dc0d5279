package dev.bloomstarter.internal.lifecycle;

import java.time.Duration;
import java.time.Instant;

import dev.bloomstarter.SourceStatus;
import dev.bloomstarter.internal.support.Findings;
import dev.bloomstarter.internal.support.Worker;
import org.jspecify.annotations.Nullable;

/** How a filter's loads have gone. {@link SourceLoader}'s lock guards it. */
final class LoadHistory {

	private SourceStatus latest = SourceReport.IDLE;

	private boolean failing;

	// A repair that is no longer needed is no longer failing; a rebuild still is.
	private boolean repairFailed;

	private int failuresInARow;

	void succeeded(SourceScan scan, Instant time) {
		failuresInARow = 0;
		failing = false;
		latest = scan.status(false, false, time, null);
	}

	void failed(SourceScan scan, String error, LoadTarget.Demand demand) {
		failing |= !scan.isCancelled();
		repairFailed = demand == LoadTarget.Demand.REPAIR;
		latest = scan.status(false, failing, latest.lastSuccess(), scan.isCancelled() ? latest.lastError() : error);
	}

	/** Counts a failure after which the load is tried again, and returns when. */
	Duration nextRetry() {
		return Worker.backOff(++failuresInARow);
	}

	boolean isRepeatedFailure() {
		return failuresInARow > 1;
	}

	void noLoadIsNeeded() {
		failing &= !(repairFailed && failuresInARow > 0);
		failuresInARow = 0;
	}

	void forgetFailure() {
		failing = false;
	}

	@Nullable String obstacle() {
		return (failuresInARow > 0) ? latest.lastError() : null;
	}

	SourceStatus status(@Nullable SourceScan current) {
		return (current != null && current.hasBegun())
				? current.status(true, failing, latest.lastSuccess(), latest.lastError())
				: new SourceReport(false, latest.keys(), latest.nulls(), latest.keysPerSecond(), failing,
						latest.lastSuccess(), latest.lastError());
	}

	void report(Findings findings, boolean ready) {
		if (failing && ready) {
			findings.degrade("Its latest rebuild failed, and the old filter keeps serving: " + latest.lastError());
		}
		if (latest.keys() == 0 && latest.nulls() > 0) {
			findings.warn("Its source gave only NULL, and so no key. Check the column that it selects.");
		}
	}

}
