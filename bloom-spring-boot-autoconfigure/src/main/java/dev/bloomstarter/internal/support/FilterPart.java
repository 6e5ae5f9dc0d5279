package dev.bloomstarter.internal.support;

/** One of the parts that a configured filter is made of, as the registry drives them. */
public interface FilterPart {

	/** Waits for what opening has begun, once all filters have been opened. */
	default void awaitOpen() {
	}

	/** Begins background work once the application's beans exist, and after a stop. */
	default void start() {
	}

	/** Is called about once a second, and must not block. */
	default void tick() {
	}

	/** Tells background work to end, without waiting. The bean stays in use. */
	default void stop() {
	}

	/**
	 * Does what has to wait after a stop.
	 * @param save {@code false} if the application failed to start
	 */
	default void finishStop(boolean save) {
	}

	/**
	 * Ends the filter's life, after a stop and after its last writer.
	 * @param save {@code false} if the application failed to start
	 */
	default void close(boolean save) {
	}

	/** Says what is amiss, without any I/O. */
	default void report(Findings findings) {
	}

}
