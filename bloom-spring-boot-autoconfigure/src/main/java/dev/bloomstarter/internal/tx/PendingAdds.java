package dev.bloomstarter.internal.tx;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;

import dev.bloomstarter.internal.core.HashRun;
import org.jspecify.annotations.Nullable;

/**
 * A filter's adds whose rows may not be committed yet, and which a scan would therefore
 * miss. A load first has all new adds reach its filter, and then waits for these.
 * <p>
 * In one process it waits until the earlier adds are {@code rebuild.grace} old and their
 * transactions have ended, so no key is kept. Across Redis it cannot see the other
 * instances' transactions, and waits for {@code rebuild.grace} alone. So there a
 * transaction keeps its hashes, and adds them again once they are half that old.
 */
public final class PendingAdds {

	private final long graceNanos;

	private final @Nullable SharedFilter shared;

	private final Map<Transaction, OfTransaction> open = new ConcurrentHashMap<>();

	// A flag that the tick turns into a time, since the clock costs more than an add.
	private volatile boolean addedSinceTick;

	// Guarded by this object.
	private long committedAt = System.nanoTime();

	private PendingAdds(Duration grace, @Nullable SharedFilter shared) {
		this.graceNanos = TimeUnit.NANOSECONDS.convert(grace);
		this.shared = shared;
	}

	public static PendingAdds inOneProcess(Duration grace) {
		return new PendingAdds(grace, null);
	}

	/**
	 * Returns those of a filter that other instances load too.
	 * @param addAgain writes at most {@code runLength} hashes again, or throws
	 */
	public static PendingAdds acrossRedis(Duration grace, int runLength, Consumer<HashRun> addAgain) {
		return new PendingAdds(grace, new SharedFilter(runLength, addAgain));
	}

	/**
	 * Hears of an add in one process. It must be called after the write, and before a
	 * load that has not got the key can begin.
	 */
	public void note() {
		if (!this.addedSinceTick) {
			this.addedSinceTick = true;
		}
		Transaction transaction = Transaction.onThisThread();
		if (transaction != null) {
			of(transaction);
		}
	}

	/** Hears of an add across Redis, before it is sent. */
	public void note(HashRun keys) {
		Transaction transaction = Transaction.onThisThread();
		if (transaction != null) {
			OfTransaction adds = of(transaction);
			adds.addAgainIfOld();
			adds.remember(keys);
		}
	}

	/** Returns a transaction's adds, and makes loads in this process wait for its end. */
	public OfTransaction of(Transaction transaction) {
		OfTransaction known = this.open.get(transaction);
		return (known != null) ? known : this.open.computeIfAbsent(transaction, (unused) -> {
			OfTransaction adds = new OfTransaction();
			transaction.beforeCommit(adds::addAgainIfOld);
			transaction.afterEnd(() -> this.open.remove(transaction));
			return adds;
		});
	}

	/** Returns the adds of this thread's transaction, if a rebuild may have lost them. */
	public @Nullable OfTransaction oldOnThisThread() {
		Transaction transaction = (this.shared == null || this.open.isEmpty()) ? null : Transaction.onThisThread();
		OfTransaction adds = (transaction != null) ? this.open.get(transaction) : null;
		return (adds != null && adds.areOld()) ? adds : null;
	}

	public synchronized void tick() {
		if (this.addedSinceTick) {
			this.addedSinceTick = false;
			this.committedAt = System.nanoTime() + this.graceNanos;
		}
	}

	/** Returns a test of whether all adds made before this call are committed. */
	public synchronized BooleanSupplier earlierAddsCommitted() {
		tick();
		long until = (this.shared != null) ? System.nanoTime() + this.graceNanos : this.committedAt;
		List<Transaction> transactions = (this.shared != null) ? List.of() : List.copyOf(this.open.keySet());
		return () -> System.nanoTime() - until >= 0 && transactions.stream().noneMatch(this.open::containsKey);
	}

	/** Returns whether a load may wait for a transaction that needs this thread. */
	public boolean holdUpLoadOnThisThread() {
		return this.shared == null && this.open.keySet().stream().anyMatch(Transaction::needsThisThread);
	}

	/** One transaction's adds. They are kept only across Redis, at 16 bytes a key. */
	public final class OfTransaction {

		private final List<HashRun> runs = new ArrayList<>();

		private HashRun filling = new HashRun(1);

		// When the oldest key was last added.
		private long addedAt;

		private OfTransaction() {
		}

		/** To be called before the keys are added. Never waits. */
		public synchronized void remember(HashRun keys) {
			SharedFilter filter = PendingAdds.this.shared;
			if (this.runs.isEmpty()) {
				this.addedAt = System.nanoTime();
			}
			for (int i = 0; filter != null && i < keys.size(); i++) {
				if (this.filling.add(keys.lower(i), keys.upper(i))) {
					this.runs.add(this.filling);
					this.filling = new HashRun(Math.min(2 * this.filling.size(), filter.runLength()));
				}
			}
		}

		// The other half of the grace period is left to the commit.
		public synchronized boolean areOld() {
			return !this.runs.isEmpty() && System.nanoTime() - this.addedAt >= PendingAdds.this.graceNanos / 2;
		}

		// Not under the monitor, which event loops take.
		public void addAgainIfOld() {
			SharedFilter filter = PendingAdds.this.shared;
			if (filter != null && areOld()) {
				long start = System.nanoTime();
				allRuns().forEach(filter.addAgain());
				synchronized (this) {
					this.addedAt = start;
				}
			}
		}

		private synchronized List<HashRun> allRuns() {
			return Stream.concat(this.runs.stream(), Stream.of(this.filling.copy(this.filling.size())))
				.filter((run) -> run.size() > 0)
				.toList();
		}

	}

	private record SharedFilter(int runLength, Consumer<HashRun> addAgain) {
	}

}
