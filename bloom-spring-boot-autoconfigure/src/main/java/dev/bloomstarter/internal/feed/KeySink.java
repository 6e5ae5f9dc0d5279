package dev.bloomstarter.internal.feed;

import java.time.Duration;
import java.util.List;

/** Takes a source's keys, from any thread. It throws once the read is cancelled. */
public interface KeySink {

	void accept(Object key);

	/** Hears of a row that has no key. */
	default void skipNull() {
	}

	/** Hears of a statement that is sent to a database. */
	default void countStatement() {
	}

	/** Returns how many rows it has been given. */
	default long rows() {
		return 0;
	}

	/** Takes what ends the read from another thread, should it hang. */
	default void onAbort(Runnable abort) {
	}

	/** Returns how long the source may go without giving a key; zero for no limit. */
	default Duration timeout() {
		return Duration.ZERO;
	}

	/** Takes many keys at once, which is much faster for a large filter. */
	default void acceptAll(List<?> keys) {
		keys.forEach(this::accept);
	}

}
