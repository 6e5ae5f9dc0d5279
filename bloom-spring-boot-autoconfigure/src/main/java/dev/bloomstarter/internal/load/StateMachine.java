package dev.bloomstarter.internal.load;

import java.util.EnumSet;
import java.util.Set;

import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.internal.core.HashedBloomFilter;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

import static dev.bloomstarter.BloomFilterState.LOADING;
import static dev.bloomstarter.BloomFilterState.READY;
import static dev.bloomstarter.BloomFilterState.SUSPENDED;
import static dev.bloomstarter.BloomFilterState.UNAVAILABLE;

/** The state of a filter on any back end. Only the events in one table change it. */
public final class StateMachine {

	private static final Log logger = LogFactory.getLog(StateMachine.class);

	private final String label;

	private volatile Phase phase;

	private @Nullable HashedBloomFilter local;

	// The local filter while READY, so that a lookup reads a single field.
	private volatile @Nullable HashedBloomFilter trusted;

	public StateMachine(String label, Phase initial) {
		this.label = label;
		phase = initial;
	}

	public Phase phase() {
		return phase;
	}

	public boolean is(BloomFilterState state) {
		return phase.state() == state;
	}

	/** Returns a filter on the heap whose every answer holds, if there is one now. */
	public @Nullable HashedBloomFilter trusted() {
		return trusted;
	}

	/** Names the filter on the heap that answers from now on. */
	public synchronized void serve(HashedBloomFilter filter) {
		local = filter;
		trusted = is(READY) ? filter : null;
	}

	/**
	 * Applies an event, and returns whether this state heeds it.
	 * @param reason why the filter is not ready after it
	 */
	public synchronized boolean fire(Event event, @Nullable String reason) {
		BloomFilterState before = phase.state();
		if (!event.from.contains(before)) {
			return false;
		}
		trusted = (event.to == READY) ? local : null;
		phase = new Phase(event.to, reason);
		if (event.to != before && event.to == READY) {
			logger.info(label + " is READY");
		}
		else if (event.to != before) {
			logger.warn(label + " is " + event.to + ": " + reason);
		}
		return true;
	}

	/** Applies {@link Event#SUSPEND}. */
	public void suspend() {
		fire(Event.SUSPEND, Phase.ON_HOLD.reason());
	}

	/** Makes a filter that has been deleted unready, which is no cause for a warning. */
	public synchronized void retire() {
		trusted = null;
		phase = Phase.DELETED;
	}

	public boolean isRetired() {
		return phase.equals(Phase.DELETED);
	}

	/** The transitions: where each event leads, and from which states. */
	public enum Event {

		/** Keys are missing, and a load will bring them. */
		FIND_KEYS_MISSING(LOADING, EnumSet.of(READY, LOADING, UNAVAILABLE)),

		/** The filter has every key. */
		COMPLETE(READY, EnumSet.of(READY, LOADING, UNAVAILABLE)),

		/** Keys may be missing, and the source or the back end cannot supply them now. */
		FAIL(UNAVAILABLE, EnumSet.of(READY, LOADING, UNAVAILABLE)),

		/** A call has met trouble that nothing has looked into yet. */
		CALL_FAILED(UNAVAILABLE, EnumSet.of(READY)),

		/** Keys will reach the source behind the filter's back. */
		SUSPEND(SUSPENDED, EnumSet.allOf(BloomFilterState.class)),

		/** They have stopped doing so. */
		RESUME(LOADING, EnumSet.of(SUSPENDED));

		private final BloomFilterState to;

		@SuppressWarnings("ImmutableEnumChecker")
		private final Set<BloomFilterState> from;

		Event(BloomFilterState to, Set<BloomFilterState> from) {
			this.to = to;
			this.from = from;
		}

	}

	/**
	 * A state and its cause.
	 *
	 * @param reason why the filter is not ready; {@code null} exactly if it is
	 */
	public record Phase(BloomFilterState state, @Nullable String reason) {

		public static final Phase COMPLETE = new Phase(READY, null);

		static final Phase DELETED = new Phase(SUSPENDED, "it has been deleted");

		public static final Phase ON_HOLD = new Phase(SUSPENDED, "it is suspended until it is resumed");

	}

}
