package dev.bloomstarter.internal.lifecycle;

import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

import dev.bloomstarter.internal.support.FilterPart;
import dev.bloomstarter.internal.support.Findings;
import dev.bloomstarter.internal.support.Secrets;
import dev.bloomstarter.internal.support.SharedThreads;
import dev.bloomstarter.internal.support.Worker;
import org.jspecify.annotations.Nullable;

/**
 * Looks at a file or URL again and again, and has it loaded once it has changed and then
 * stayed the same at two looks.
 */
public final class ChangeWatcher implements FilterPart {

	// A list that is published more often than it is looked at would never seem settled
	// after a whole interval.
	private static final Duration LONGEST_SETTLING = Duration.ofSeconds(10);

	private static final int RESTLESS_LOOKS = 10;

	private static final String RESTLESS = "it changes between any two looks. Have it published whole, by a rename, and served with a steady ETag or time";

	private static final int MOST_DOUBLINGS = 6;

	private final String subject;

	private final Duration interval;

	private final Watched watched;

	private final Worker worker;

	private volatile @Nullable String lookError;

	private volatile @Nullable String loadError;

	private volatile boolean unversioned;

	private volatile boolean restless;

	// The rest belongs to the worker's tasks, which run one at a time.

	private Optional<String> seen = Optional.empty();

	private int changesInARow;

	private int failures;

	private int looksToSkip;

	/**
	 * Creates a watcher.
	 * @param subject what is watched, such as "list /data/hosts.txt"
	 */
	public ChangeWatcher(String subject, Duration interval, Watched watched, SharedThreads threads) {
		this.subject = subject;
		this.interval = interval;
		this.watched = watched;
		this.worker = new Worker(threads, threads);
	}

	@Override
	public void start() {
		worker.start();
		worker.execute(this::look);
	}

	@Override
	public void stop() {
		worker.stop();
	}

	@Override
	public void report(Findings findings) {
		String problem = (lookError != null) ? lookError : restless ? RESTLESS : loadError;
		if (problem != null) {
			findings.degrade("Its " + subject + " cannot be taken over, and the old filter keeps serving: " + problem);
		}
		if (unversioned) {
			findings.warn("Its " + subject + " has no ETag and no time of change, so it is fetched at every look.");
		}
	}

	private void look() {
		Duration pause = interval;
		try {
			if (watched.isIdle()) {
				Optional<String> version = watched.version();
				lookError = null;
				if (isSettled(version)) {
					loadIfDue(version.orElse(null));
				}
				else if (changesInARow % RESTLESS_LOOKS != 0) {
					pause = Collections.min(List.of(interval, LONGEST_SETTLING));
				}
			}
		}
		catch (IOException | RuntimeException ex) {
			lookError = Secrets.describe(ex);
		}
		finally {
			worker.after(pause, this::look);
		}
	}

	private boolean isSettled(Optional<String> version) {
		boolean changed = version.isPresent() && !version.equals(seen);
		seen = version;
		unversioned = version.isEmpty();
		changesInARow = changed ? changesInARow + 1 : 0;
		restless = changesInARow >= RESTLESS_LOOKS;
		if (changed) {
			failures = 0;
			looksToSkip = 0;
		}
		return !changed;
	}

	// A damaged file stays damaged, but a download or a full heap may do better later.
	private void loadIfDue(@Nullable String version) {
		try {
			if (version == null || !watched.serves(version)) {
				if (looksToSkip > 0) {
					looksToSkip--;
					return;
				}
				watched.load(version);
			}
			failures = 0;
			loadError = null;
		}
		catch (IOException | RuntimeException ex) {
			looksToSkip = (1 << Math.min(failures++, MOST_DOUBLINGS)) - 1;
			loadError = watched.reportsFailedLoads() ? null : Secrets.describe(ex);
		}
	}

	/** A file or URL, and the filter that is made from it. */
	public interface Watched {

		/** Returns whether the filter is neither being loaded nor held. */
		default boolean isIdle() {
			return true;
		}

		/** Returns a text that changes with the file, or nothing if there is none. */
		Optional<String> version() throws IOException;

		boolean serves(String version);

		/** Swaps in a filter made from the file, or throws and leaves the old one. */
		void load(@Nullable String version) throws IOException;

		/** Returns whether health hears of a failed load in another way. */
		default boolean reportsFailedLoads() {
			return false;
		}

	}

}
