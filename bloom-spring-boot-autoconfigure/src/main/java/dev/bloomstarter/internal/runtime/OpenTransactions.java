package dev.bloomstarter.internal.runtime;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** The keys added in Spring transactions that have not ended. Needs spring-tx. */
final class OpenTransactions {

	private final Set<Keys> open = ConcurrentHashMap.newKeySet();

	// A nested transaction finds the outer one's keys still bound, which only keeps its
	// own for longer.
	void record(Object key) {
		if (!TransactionSynchronizationManager.isSynchronizationActive()) {
			return;
		}
		if (TransactionSynchronizationManager.getResource(this) instanceof Keys bound && open.contains(bound)) {
			bound.add(key);
			return;
		}
		Keys keys = new Keys();
		keys.add(key);
		open.add(keys);
		TransactionSynchronizationManager.unbindResourceIfPossible(this);
		TransactionSynchronizationManager.bindResource(this, keys);
		TransactionSynchronizationManager.registerSynchronization(keys);
	}

	/**
	 * Passes the keys on.
	 * @return whether every transaction that had too many keys to keep has ended by now
	 */
	BooleanSupplier replay(Consumer<Object> sink) {
		List<Keys> overflowed = new ArrayList<>();
		for (Keys keys : open) {
			keys.copy().ifPresentOrElse((copy) -> copy.forEach(sink), () -> overflowed.add(keys));
		}
		return () -> overflowed.stream().noneMatch(open::contains);
	}

	private final class Keys implements TransactionSynchronization {

		private @Nullable List<Object> keys = new ArrayList<>();

		synchronized void add(Object key) {
			if (keys != null && keys.size() < RecentAdds.MAX_KEYS) {
				keys.add(key);
			}
			else {
				keys = null;
			}
		}

		synchronized Optional<List<Object>> copy() {
			return Optional.ofNullable(keys).map(List::copyOf);
		}

		@Override
		public void afterCompletion(int status) {
			open.remove(this);
			TransactionSynchronizationManager.unbindResourceIfPossible(OpenTransactions.this);
		}

	}

}
