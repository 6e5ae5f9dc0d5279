package dev.bloomstarter.store;

import org.springframework.core.io.ResourceLoader;

/**
 * Keeps the snapshots of configured filters. A bean of this type replaces the standard
 * store for all of them.
 */
@FunctionalInterface
public interface SnapshotStore {

	/**
	 * Returns the slot for a filter's {@code snapshot.location}, without doing I/O.
	 * @throws IllegalArgumentException if the location means nothing to this store
	 */
	SnapshotSlot slot(String location);

	/** Returns the store for files and Spring resources, to use or to decorate. */
	static SnapshotStore standard(ResourceLoader resourceLoader) {
		return new StandardSnapshotStore(resourceLoader);
	}

}
