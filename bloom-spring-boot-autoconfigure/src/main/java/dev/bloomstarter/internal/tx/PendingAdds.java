package dev.bloomstarter.internal.tx;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;

import dev.bloomstarter.internal.core.HashRun;
import dev.bloomstarter.internal.hash.KeyHasher;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * A filter's adds whose rows may not be committed yet, and which a scan would therefore
 * miss. A load first has all new adds reach its filter, and then waits for these.
 * <p>
 * In one process it waits until the earlier adds are {@code rebuild.grace} old and their
 * transactions have ended, so no key is kept. Across Redis it cannot see the other
 * instances' transactions, and waits for {@code rebuild.grace} alone. So there a
 * transaction keeps its hashes, and if they are half that old, adds them again before it
 * commits. It does so once more after a slow commit, but never at each add, which would
 * take quadratic time.
 */
public final class PendingAdds {

	private static final Log logger = LogFactory.getLog(PendingAdds.class);

	private final long graceNanos;

	private final @Nullable SharedFilter shared;

	private final Map<Transaction, OfTransaction> open = new ConcurrentHashMap<>();

	// A flag that the tick turns into a time, since the clock costs more than an add.
	private volatile boolean addedSinceTick;

	// Guarded by this object.
	private long committedAt = System.nanoTime();

	private PendingAdds(Duration grace, @Nullable SharedFilter shared) {
		graceNanos = TimeUnit.NANOSECONDS.convert(grace);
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
		if (!addedSinceTick) {
			addedSinceTick = true;
		}
		Transaction transaction = Transaction.onThisThread();
		if (transaction != null) {
			of(transaction, Runnable::run);
		}
	}

	/** Hears of an add across Redis, before it is sent. */
	public void note(HashRun keys) {
		Transaction transaction = Transaction.onThisThread();
		if (transaction != null) {
			of(transaction, Runnable::run).remember(keys);
		}
	}

	/**
	 * Returns a transaction's adds, and makes loads in this process wait for its end.
	 * @param threads where keys are added again
	 */
	public OfTransaction of(Transaction transaction, Executor threads) {
		OfTransaction known = open.get(transaction);
		if (known != null) {
			return known;
		}
		OfTransaction adds = new OfTransaction();
		known = open.putIfAbsent(transaction, adds);
		if (known != null) {
			return known;
		}
		if (shared != null) {
			transaction.beforeCommit(() -> adds.addAgainIfOld(threads));
			transaction.afterEnd((rolledBack) -> rolledBack ? Transaction.DONE
					: adds.addAgainIfOld(threads).exceptionally((failure) -> {
						warn(failure);
						return null;
					}));
		}
		transaction.afterEnd(() -> open.remove(transaction));
		return adds;
	}

	// The rows are committed, so the caller must not be told that the call failed.
	private static void warn(Throwable failure) {
		logger.warn("The keys of a long write could not be added to a Bloom filter again, so a rebuild during it "
				+ "may have lost them. Rebuild the filter: "
				+ Objects.requireNonNullElse(failure.getCause(), failure).getMessage());
	}

	/** Returns whether any transaction has keys that it may have to add again. */
	public boolean keepsKeys() {
		return shared != null && !open.isEmpty();
	}

	/** Returns whether a rebuild may have lost a transaction's keys, or soon could. */
	public boolean areOld(Transaction transaction) {
		OfTransaction adds = open.get(transaction);
		return adds != null && adds.areOld();
	}

	/** Returns the adds of this thread's transaction, if a rebuild may have lost them. */
	public @Nullable OfTransaction oldOnThisThread() {
		Transaction transaction = keepsKeys() ? Transaction.onThisThread() : null;
		return (transaction != null && areOld(transaction)) ? open.get(transaction) : null;
	}

	public synchronized void tick() {
		if (addedSinceTick) {
			addedSinceTick = false;
			committedAt = System.nanoTime() + graceNanos;
		}
	}

	/** Returns a test of whether all adds made before this call are committed. */
	public synchronized BooleanSupplier earlierAddsCommitted() {
		tick();
		long until = (shared != null) ? System.nanoTime() + graceNanos : committedAt;
		List<Transaction> transactions = (shared != null) ? List.of() : List.copyOf(open.keySet());
		return () -> System.nanoTime() - until >= 0 && transactions.stream().noneMatch(open::containsKey);
	}

	/** Returns whether a load may wait for a transaction that needs this thread. */
	public boolean holdUpLoadOnThisThread() {
		return shared == null && open.keySet().stream().anyMatch(Transaction::needsThisThread);
	}

	/** One transaction's adds. They are kept only across Redis, at 16 bytes a key. */
	public final class OfTransaction {

		private final List<HashRun> runs = new ArrayList<>();

		private HashRun filling = new HashRun(1);

		// When the oldest key was last added.
		private long addedAt;

		private OfTransaction() {
		}

		/** To be called before the keys are added. */
		public void remember(KeyHasher hasher, List<Object> keys) {
			if (shared != null) {
				HashRun run = new HashRun(keys.size());
				run.fill(hasher, keys.iterator());
				remember(run);
			}
		}

		private synchronized void remember(HashRun keys) {
			SharedFilter filter = shared;
			if (runs.isEmpty()) {
				addedAt = System.nanoTime();
			}
			for (int i = 0; filter != null && i < keys.size(); i++) {
				if (filling.add(keys.lower(i), keys.upper(i))) {
					runs.add(filling);
					filling = new HashRun(Math.min(2 * filling.size(), filter.runLength()));
				}
			}
		}

		// The other half of the grace period is left to the commit.
		private synchronized boolean areOld() {
			return !runs.isEmpty() && System.nanoTime() - addedAt >= graceNanos / 2;
		}

		private CompletableFuture<?> addAgainIfOld(Executor threads) {
			return areOld() ? CompletableFuture.runAsync(this::addAgainIfOld, threads) : Transaction.DONE;
		}

		// Not under the monitor, which event loops take.
		public void addAgainIfOld() {
			SharedFilter filter = shared;
			if (filter != null && areOld()) {
				long start = System.nanoTime();
				allRuns().forEach(filter.addAgain());
				synchronized (this) {
					addedAt = start;
				}
			}
		}

		private synchronized List<HashRun> allRuns() {
			return Stream.concat(runs.stream(), Stream.of(filling.copy(filling.size())))
				.filter((run) -> run.size() > 0)
				.toList();
		}

	}

	private record SharedFilter(int runLength, Consumer<HashRun> addAgain) {
	}

}
