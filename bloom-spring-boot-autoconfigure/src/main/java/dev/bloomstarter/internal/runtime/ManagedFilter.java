package dev.bloomstarter.internal.runtime;

import java.util.concurrent.CompletableFuture;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterStatus;
import dev.bloomstarter.SavedSnapshot;

/** A configured filter on any back end, as the registry drives it. */
public interface ManagedFilter {

	/** Returns the object that the application uses, which never changes. */
	BloomFilter bean();

	BloomFilterStatus status();

	SavedSnapshot save();

	CompletableFuture<Void> rebuild();

	void suspend();

	CompletableFuture<Void> resume();

	/**
	 * Begins background work, once the application's beans exist, and again after a stop.
	 */
	void start();

	/**
	 * Ends background work. The bean stays in use.
	 * @param save {@code false} if the application failed to start
	 */
	void stop(boolean save);

	/**
	 * Ends the filter's life, after a stop and after its last writer.
	 * @param save {@code false} if the application failed to start
	 */
	void close(boolean save);

}
