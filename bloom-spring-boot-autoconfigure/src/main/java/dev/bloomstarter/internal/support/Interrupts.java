package dev.bloomstarter.internal.support;

import java.util.function.Supplier;

/** An interrupt closes any file channel that its thread goes on to use. */
public final class Interrupts {

	private Interrupts() {
	}

	/**
	 * Runs an operation as if the thread had not been interrupted, and keeps the flag.
	 */
	public static <T> T setAside(Supplier<T> operation) {
		boolean interrupted = Thread.interrupted();
		try {
			return operation.get();
		}
		finally {
			if (interrupted) {
				Thread.currentThread().interrupt();
			}
		}
	}

}
