package dev.bloomstarter.store;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Optional;

/**
 * The place of one filter's snapshot. Only {@link #read} and {@link #write} are required;
 * each other method says what is lost without it. A decorator must therefore forward
 * every method. Implementations must be thread-safe.
 */
public interface SnapshotSlot extends Closeable {

	/** Opens the snapshot, or returns nothing if there certainly is none. */
	Optional<StoredSnapshot> read() throws IOException;

	/**
	 * Replaces the snapshot. After a failure at any step, the old or the new one is
	 * whole.
	 */
	void write(Content content) throws IOException;

	/**
	 * Returns a text that changes whenever the snapshot does, such as its size and time,
	 * without reading it. Without this, {@code snapshot.refresh} opens the snapshot at
	 * every check.
	 * @return nothing if the store cannot tell
	 * @throws IOException also if there is no snapshot
	 */
	default Optional<String> version() throws IOException {
		return Optional.empty();
	}

	/** Returns whether the place cannot be written by its nature. */
	default boolean isReadOnly() {
		return false;
	}

	/**
	 * Returns one spelling for all locations that mean this place, or nothing if the
	 * location as configured is that.
	 */
	default Optional<String> canonicalLocation() {
		return Optional.empty();
	}

	/**
	 * Prepares for writing, and keeps other writers out until {@link #close}.
	 * @param timeout how long to wait for another writer to leave
	 * @return {@code false} if other writers cannot be kept out; no run is then taken to
	 * have ended cleanly
	 */
	default boolean claim(Duration timeout) throws IOException {
		return false;
	}

	/**
	 * As {@link #claim}, for one of a template's many filters: all slots of this store in
	 * one directory share one lock. Without this, each takes its own.
	 */
	default boolean claimDirectory(Duration timeout) throws IOException {
		return claim(timeout);
	}

	/**
	 * Removes the snapshot and all that is kept beside it, while the place is claimed.
	 * Without this, a template's filters cannot be deleted.
	 * @return whether there was anything
	 */
	default boolean delete() throws IOException {
		throw new IOException("its snapshot store cannot delete");
	}

	/**
	 * Keeps an invalid snapshot under another name. While this fails, no save overwrites
	 * it.
	 * @return the other name
	 */
	default String moveAside() throws IOException {
		throw new IOException("the store cannot move the invalid snapshot aside; remove it by hand");
	}

	/** Returns what {@link #writeNote} last stored; empty text if nothing. */
	default String readNote() throws IOException {
		return "";
	}

	/**
	 * Stores a line of text beside the snapshot, durably; empty text removes it. Without
	 * this, no run is taken to have ended cleanly, and the filter cannot be suspended.
	 * @return whether the store keeps notes
	 */
	default boolean writeNote(String note) throws IOException {
		return false;
	}

	/** Gives up the claim. */
	@Override
	default void close() throws IOException {
	}

	/** The bytes of a snapshot, produced as they are written. */
	@FunctionalInterface
	interface Content {

		/** Writes the snapshot and leaves the stream open. */
		void writeTo(OutputStream out) throws IOException;

	}

}
