package dev.bloomstarter.internal.feed;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

import org.jspecify.annotations.Nullable;

/**
 * Follows a file or URL that is published whole. A new edition counts only once two
 * checks in a row have found it, since it may still be being written.
 */
public final class Editions {

	// A list that is published more often than it is checked would never seem settled
	// after a whole interval.
	private static final Duration SETTLING_TIME = Duration.ofSeconds(10);

	private static final int MOST_CHANGES_IN_A_ROW = 10;

	private volatile boolean unversioned;

	// Only reads use these, one at a time.
	private Optional<String> seen = Optional.empty();

	private int changesInARow;

	/**
	 * Judges the version that a check has found.
	 * @param version a text that changes with the file, if there is one
	 * @param positionOf gives the position of a version, or {@code null} if only a load
	 * can tell
	 */
	public Feed.Result check(String from, Optional<String> version, Function<String, @Nullable String> positionOf)
			throws IOException {
		boolean changed = version.isPresent() && !version.equals(seen);
		seen = version;
		unversioned = version.isEmpty();
		changesInARow = changed ? changesInARow + 1 : 0;
		if (changesInARow >= MOST_CHANGES_IN_A_ROW) {
			throw new IOException(
					"it changes between any two looks. Have it published whole, by a rename, and served with a steady ETag or time");
		}
		if (changed) {
			return new Feed.Unsettled(SETTLING_TIME);
		}
		String position = version.map(positionOf).orElse("");
		return (!position.isEmpty() && position.equals(from)) ? new Feed.CaughtUp(from) : new Feed.Replaced(position);
	}

	public List<String> warnings(Feed feed) {
		return unversioned
				? List.of("Its " + feed.name() + " has no ETag and no time of change, so it is fetched at every look.")
				: List.of();
	}

}
