package dev.bloomstarter.internal.core;

import org.jspecify.annotations.Nullable;

/** What the annotations need of a configured filter's bean for asynchronous methods. */
public interface AsyncFilterAccess {

	/**
	 * Looks a key up if that is known not to wait.
	 * @return an answer that can be trusted, or {@code null} if the lookup must be made
	 * in the usual way
	 */
	@Nullable Boolean mightContainAtOnce(Object key);

	/** Returns a new, empty one, or {@code null} if the filter is never rebuilt. */
	@Nullable UncommittedAdds uncommittedAdds();

}
