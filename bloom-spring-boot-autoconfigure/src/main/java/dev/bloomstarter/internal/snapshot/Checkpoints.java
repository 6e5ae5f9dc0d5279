package dev.bloomstarter.internal.snapshot;

import java.io.IOException;

/**
 * A filter's journal, as the saver sees it. The defaults are those of a filter without
 * one.
 */
public interface Checkpoints {

	Checkpoints NONE = new Checkpoints() {
	};

	/**
	 * Returns whether the journal is better off after a save, even if no cell has
	 * changed.
	 */
	default boolean wantSave() {
		return false;
	}

	/** To be called before a save looks at the filter. */
	default Checkpoint beginSave() {
		return new Checkpoint() {
		};
	}

	/**
	 * Ends the journal, after the last save and before the claim is given up.
	 * @param mayDelete whether the next start will not look for it
	 */
	default void end(boolean mayDelete) throws IOException {
	}

	/** One save. */
	interface Checkpoint {

		/**
		 * The snapshot of that name has been copied, and is about to be moved into place.
		 */
		default void copied(String snapshot) throws IOException {
		}

		/** It is in place. */
		default void stored() throws IOException {
		}

	}

}
