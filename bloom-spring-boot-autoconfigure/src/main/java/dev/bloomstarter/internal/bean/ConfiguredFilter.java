package dev.bloomstarter.internal.bean;

import dev.bloomstarter.internal.hash.KeyHasher;
import dev.bloomstarter.internal.tx.PendingAdds;
import org.jspecify.annotations.Nullable;

/** What the annotations need of a configured filter's bean, beyond its API. */
public interface ConfiguredFilter {

	/** Returns whether its state is {@code READY}, at the cost of a lookup. */
	boolean isReady();

	/**
	 * Looks a key up if that is known not to wait.
	 * @return an answer that can be trusted, or {@code null} if the lookup must be made
	 * in the usual way
	 */
	@Nullable Boolean mightContainAtOnce(Object key);

	/**
	 * Looks a key up, whatever its {@code when-unready} setting, and gives {@code null}
	 * if it is not ready.
	 */
	@Nullable Boolean mightContainIfReady(Object key);

	KeyHasher hasher();

	Trust trust();

	/** Returns whether it ignores letter case, whatever its column turns out to do. */
	boolean ignoresCase();

	/** Hears that it decides about events, so that it joins no keys by itself. */
	EventTrust useForEvents();

	/** Returns what its loads wait for, or {@code null} if it is never loaded. */
	@Nullable PendingAdds pendingAdds();

}
