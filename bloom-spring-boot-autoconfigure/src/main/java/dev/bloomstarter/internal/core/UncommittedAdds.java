package dev.bloomstarter.internal.core;

import java.util.List;

/**
 * The adds of a transaction that is bound to no thread, and which a rebuild therefore
 * does not know of. It only takes over those of the last {@code rebuild.grace}.
 */
public interface UncommittedAdds {

	/** To be called before the keys are added. Never waits. */
	void remember(List<Object> keys);

	/** Returns whether a rebuild may have dropped some of them, or soon could. */
	boolean areOld();

	/** Adds them again, which begins their grace period anew. */
	void addAgain();

}
