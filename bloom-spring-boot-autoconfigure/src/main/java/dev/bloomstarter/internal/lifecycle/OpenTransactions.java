package dev.bloomstarter.internal.lifecycle;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;

import dev.bloomstarter.internal.core.HashRun;
import dev.bloomstarter.internal.core.HashSink;
import org.jspecify.annotations.Nullable;

import org.springframework.core.Ordered;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** The hashes added in Spring transactions that have not ended. Needs spring-tx. */
final class OpenTransactions {

	private final Set<Adds> open = ConcurrentHashMap.newKeySet();

	// A nested transaction finds the outer one's adds still bound, which only keeps its
	// own for longer.
	void record(long lower, long upper) {
		if (!TransactionSynchronizationManager.isSynchronizationActive()) {
			return;
		}
		if (TransactionSynchronizationManager.getResource(this) instanceof Adds bound && open.contains(bound)) {
			bound.add(lower, upper);
			return;
		}
		Adds adds = new Adds();
		adds.add(lower, upper);
		open.add(adds);
		TransactionSynchronizationManager.unbindResourceIfPossible(this);
		TransactionSynchronizationManager.bindResource(this, adds);
		TransactionSynchronizationManager.registerSynchronization(adds);
	}

	/** Returns whether the caller's transaction has added too many keys to keep. */
	static boolean currentHasOverflowed() {
		return TransactionSynchronizationManager.isSynchronizationActive()
				&& TransactionSynchronizationManager.getResourceMap()
					.values()
					.stream()
					.anyMatch((bound) -> bound instanceof Adds adds && adds.copy().isEmpty());
	}

	/**
	 * Passes the hashes on.
	 * @return whether every transaction that had too many to keep has ended by now
	 */
	BooleanSupplier replay(HashSink sink) {
		List<Adds> overflowed = new ArrayList<>();
		for (Adds adds : open) {
			adds.copy().ifPresentOrElse(sink::accept, () -> overflowed.add(adds));
		}
		return () -> overflowed.stream().noneMatch(open::contains);
	}

	private final class Adds implements TransactionSynchronization {

		private @Nullable HashRun hashes = new HashRun(4);

		synchronized void add(long lower, long upper) {
			if (hashes != null && hashes.add(lower, upper)) {
				hashes = (hashes.size() > RecentAdds.MAX_KEYS) ? null
						: hashes.copy(Math.min(2 * hashes.size(), RecentAdds.MAX_KEYS + 1));
			}
		}

		synchronized Optional<HashRun> copy() {
			return Optional.ofNullable(hashes).map((run) -> run.copy(run.size()));
		}

		// Before any callback that may wait for a rebuild, which waits for this.
		@Override
		public int getOrder() {
			return Ordered.HIGHEST_PRECEDENCE;
		}

		@Override
		public void afterCompletion(int status) {
			open.remove(this);
			TransactionSynchronizationManager.unbindResourceIfPossible(OpenTransactions.this);
		}

	}

}
