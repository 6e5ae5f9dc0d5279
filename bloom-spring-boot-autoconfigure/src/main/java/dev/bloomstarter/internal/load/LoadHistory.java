package dev.bloomstarter.internal.load;

import java.time.Instant;

import dev.bloomstarter.internal.support.Findings;
import org.jspecify.annotations.Nullable;

/** How a filter's loads have gone. {@link Loader}'s lock guards it. */
final class LoadHistory {

	private Scan.Progress latest = new Scan.Progress(0, 0, 0);

	private @Nullable Instant lastSuccess;

	private @Nullable String lastError;

	private boolean failing;

	// A repair that is no longer needed is no longer failing; a rebuild still is.
	private boolean repairFailed;

	void succeeded(Scan scan, Instant time) {
		latest = scan.progress();
		lastSuccess = time;
		lastError = null;
		failing = false;
	}

	void cancelled(Scan scan) {
		latest = scan.progress();
	}

	void failed(Scan scan, String error, boolean repair) {
		latest = scan.progress();
		lastError = error;
		failing = true;
		repairFailed = repair;
	}

	void noLoadIsNeeded() {
		failing &= !repairFailed;
	}

	void forgetFailure() {
		failing = false;
	}

	LoadStatus status(@Nullable Scan current) {
		boolean running = current != null && current.hasBegun();
		Scan.Progress progress = (current != null && running) ? current.progress() : latest;
		return new LoadStatus(running, progress.keys(), progress.nulls(), progress.keysPerSecond(), failing,
				lastSuccess, lastError);
	}

	void report(Findings findings, boolean ready) {
		if (failing && ready) {
			findings.degrade("Its latest rebuild failed, and the old filter keeps serving: " + lastError);
		}
		if (latest.keys() == 0 && latest.nulls() > 0) {
			findings.warn("Its source gave only NULL, and so no key. Check the column that it selects.");
		}
	}

}
