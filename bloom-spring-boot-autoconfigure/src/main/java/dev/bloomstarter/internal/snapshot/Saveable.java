package dev.bloomstarter.internal.snapshot;

import java.io.IOException;
import java.io.OutputStream;

import dev.bloomstarter.SavedSnapshot;
import org.jspecify.annotations.Nullable;

/** A filter, as the saver sees it. */
public interface Saveable {

	/** Returns a number that moves with every change, and is 0 before the first. */
	long changes();

	/** Returns what to save if the filter has every key, and {@code null} otherwise. */
	@Nullable Image image();

	default Checkpoints checkpoints() {
		return Checkpoints.NONE;
	}

	/**
	 * What a save writes.
	 *
	 * @param changes how many changes the content has at least
	 */
	record Image(long changes, Provenance provenance, Content content) {
	}

	/** Writes a snapshot. */
	interface Content {

		SavedSnapshot writeTo(OutputStream out) throws IOException;

	}

}
