package dev.bloomstarter.internal.load;

import java.time.Duration;
import java.time.Instant;
import java.util.Set;

import dev.bloomstarter.internal.hash.Fold;
import dev.bloomstarter.internal.support.Findings;
import org.jspecify.annotations.Nullable;

/** A back end's side of a load from the source. {@link Loader} decides when. */
public interface LoadTarget {

	/** Hears that the source is open, and so known for what it is. */
	default void sourceOpened() {
	}

	/** Says what is amiss with its source, without any I/O. */
	void report(Findings findings);

	/** Returns whether a load is needed that nobody has asked for. Does no I/O. */
	boolean needsLoad();

	/** Becomes the one instance that loads, or returns {@code false} for now. */
	boolean claim(Scan scan);

	/** Returns the load that does what is needed and demanded, if anything is. */
	Load plan(Demand demand, Scan scan);

	/**
	 * Moves the state after an attempt, before those who wait for it are told.
	 * @param error why it failed, if it did
	 */
	void conclude(Scan scan, @Nullable String error);

	/**
	 * Has what a load brought saved, and throws if those who wait for it must not rely on
	 * it yet.
	 */
	default void save() {
	}

	/** Has the filter rebuilt with other folds, and keeps it unready until then. */
	default void refold(Set<Fold> folds) {
		throw new UnsupportedOperationException("Only a filter in memory can change its folds");
	}

	/** Returns whether the self-checks of that long from now fall to this instance. */
	default boolean takesSelfChecks(Duration time) {
		return true;
	}

	/** Refuses a rebuild that is known not to work. */
	void checkRebuild();

	/** Returns whether the scheduled rebuild before that one falls to this instance. */
	default boolean takesScheduledRebuild(Instant next) {
		return true;
	}

	void suspend();

	boolean isSuspended();

	void resume();

	/** What a load is for, from the least to the most. */
	enum Demand {

		/** Whatever the filter lacks. */
		REPAIR,

		/** A rebuild that nobody is watching. */
		SCHEDULED_REBUILD,

		/** A rebuild by hand. */
		REBUILD

	}

	/** One load. While it waits, it holds no thread and no turn at the database. */
	interface Load {

		/** Does what can be done now, and returns whether that was all. */
		boolean proceed() throws Exception;

		/** Gives up the claim and whatever else it holds, finished or not. */
		void end();

	}

}
