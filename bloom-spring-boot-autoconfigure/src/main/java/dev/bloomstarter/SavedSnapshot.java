package dev.bloomstarter;

import java.time.Duration;
import java.time.Instant;

/** What a save wrote. */
public interface SavedSnapshot {

	/** Returns when the save began: every add that had returned by then is in it. */
	Instant startedAt();

	/** Returns the snapshot's length. */
	long sizeBytes();

	/** Returns the longest time for which the save kept any writer out. */
	Duration longestWritePause();

}
