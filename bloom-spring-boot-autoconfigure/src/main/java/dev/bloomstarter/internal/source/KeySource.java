package dev.bloomstarter.internal.source;

import java.time.Instant;

/** Where a filter's keys come from. */
public interface KeySource {

	/** Finds the beans that it needs, which exist once the context has refreshed. */
	default void open() {
	}

	void readAll(KeySink sink) throws Exception;

	/** Returns whether it can list its recent keys. */
	default boolean canCatchUp() {
		return false;
	}

	/** Reads at least the keys that were created or changed since an instant. */
	default void readSince(Instant since, KeySink sink) throws Exception {
		readAll(sink);
	}

}
