package dev.bloomstarter.internal.runtime;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/**
 * The keys whose rows a scan that starts now may not see yet: those added within the
 * grace period, and those of Spring transactions that are still open, however old. Memory
 * is bounded; where keys had to be dropped, a rebuild waits for their commits instead.
 */
public final class RecentAdds {

	static final int MAX_KEYS = 1 << 17;

	private static final boolean TRANSACTIONS_PRESENT = ClassUtils.isPresent(
			"org.springframework.transaction.support.TransactionSynchronizationManager",
			RecentAdds.class.getClassLoader());

	private final @Nullable OpenTransactions transactions = TRANSACTIONS_PRESENT ? new OpenTransactions() : null;

	private final Deque<Add> adds = new ArrayDeque<>();

	private final long graceNanos;

	// When the grace period of the latest dropped key ends.
	private long droppedUntil = System.nanoTime();

	public RecentAdds(Duration grace) {
		this.graceNanos = grace.toNanos();
	}

	/** Returns the key in a form that its owner cannot change afterwards. */
	public static Object frozen(Object key) {
		if (key instanceof byte[] bytes) {
			return bytes.clone();
		}
		return (key instanceof CharSequence) ? key.toString() : key;
	}

	public void record(Object key) {
		Object frozen = frozen(key);
		if (transactions != null) {
			transactions.record(frozen);
		}
		synchronized (this) {
			long now = System.nanoTime();
			expire(now);
			if (adds.size() == MAX_KEYS) {
				long until = adds.removeFirst().until();
				droppedUntil = (until - droppedUntil > 0) ? until : droppedUntil;
			}
			adds.addLast(new Add(frozen, now + graceNanos));
		}
	}

	synchronized void recordUnknownKeys() {
		droppedUntil = System.nanoTime() + graceNanos;
	}

	/**
	 * Passes the keys on.
	 * @return whether the keys that had to be dropped can by now be taken as committed
	 */
	public BooleanSupplier replay(Consumer<Object> sink) {
		List<Add> recent;
		long until;
		synchronized (this) {
			expire(System.nanoTime());
			recent = new ArrayList<>(adds);
			until = droppedUntil;
		}
		recent.forEach((add) -> sink.accept(add.key()));
		BooleanSupplier transactionsEnded = (transactions != null) ? transactions.replay(sink) : () -> true;
		return () -> System.nanoTime() - until >= 0 && transactionsEnded.getAsBoolean();
	}

	private void expire(long now) {
		while (!adds.isEmpty() && now - adds.getFirst().until() >= 0) {
			adds.removeFirst();
		}
	}

	private record Add(Object key, long until) {
	}

}
