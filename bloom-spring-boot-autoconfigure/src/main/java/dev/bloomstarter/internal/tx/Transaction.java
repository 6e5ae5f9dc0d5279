package dev.bloomstarter.internal.tx;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;

/**
 * A Spring transaction, a thread's or Reactor's, as the filters see it. An asynchronous
 * call that has none can stand in for one. Safe to call without spring-tx.
 */
public final class Transaction {

	private static final Log logger = LogFactory.getLog(Transaction.class);

	static final CompletableFuture<?> DONE = CompletableFuture.completedFuture(true);

	private static final boolean PRESENT = isPresent(
			"org.springframework.transaction.support.TransactionSynchronizationManager");

	private static final boolean HIBERNATE = isPresent("org.hibernate.SessionFactory")
			&& isPresent("org.springframework.orm.jpa.EntityManagerHolder");

	/** No transaction: work is committed as it is done. */
	public static final Transaction NONE = ended(false);

	/** A transaction that is over, or whose manager has no synchronization now. */
	static final Transaction UNSEEN = ended(true);

	private final @Nullable Object owner;

	private final boolean actual;

	private final boolean readOnly;

	private volatile boolean open = true;

	// The rest is guarded by this object, but no action runs under its monitor.
	private final List<Supplier<CompletableFuture<?>>> beforeCommit = new ArrayList<>();

	private final List<Function<Boolean, CompletableFuture<?>>> afterEnd = new ArrayList<>();

	private final List<Work> unsettled = new ArrayList<>();

	// How much work came before each. An unknown one is older than all work.
	private final Map<Object, Integer> savepoints = new HashMap<>();

	Transaction(@Nullable Object owner, boolean actual) {
		this(owner, actual, false);
	}

	Transaction(@Nullable Object owner, boolean actual, boolean readOnly) {
		this.readOnly = readOnly;
		this.owner = owner;
		this.actual = actual;
	}

	private static boolean isPresent(String className) {
		return ClassUtils.isPresent(className, Transaction.class.getClassLoader());
	}

	private static Transaction ended(boolean actual) {
		Transaction transaction = new Transaction(null, actual);
		transaction.open = false;
		return transaction;
	}

	/** Returns this thread's open transaction, but never a suspended one. */
	public static @Nullable Transaction onThisThread() {
		if (!PRESENT || !TransactionSynchronizationManager.isSynchronizationActive()) {
			return null;
		}
		Transaction transaction = ThreadSynchronization.transaction();
		return transaction.open ? transaction : null;
	}

	/** Returns the transaction that work on this thread belongs to, open or not. */
	public static Transaction current() {
		if (PRESENT && TransactionSynchronizationManager.isSynchronizationActive()) {
			return ThreadSynchronization.transaction();
		}
		return isActiveOnThisThread() ? UNSEEN : NONE;
	}

	/** Returns this thread's transactions whose managers use no synchronization. */
	public static List<Transaction> silentOnThisThread() {
		return PRESENT ? SilentTransactions.onThisThread() : List.of();
	}

	/** Returns whether this thread is in a transaction whose end nothing reports. */
	public static boolean isUnfollowedOnThisThread() {
		if (!PRESENT || !silentOnThisThread().isEmpty()) {
			return false;
		}
		return TransactionSynchronizationManager.isSynchronizationActive()
				? Brokers.haveTransaction() && !Brokers.areSynchronized()
				: !isActiveOnThisThread() && Brokers.boundHolders().findAny().isPresent();
	}

	/** Returns whether this thread has a transaction, without beginning to follow it. */
	public static boolean isActiveOnThisThread() {
		return PRESENT && TransactionSynchronizationManager.isActualTransactionActive();
	}

	/** Returns whether this thread has a transaction that is not read-only. */
	public static boolean mayWriteOnThisThread() {
		return isActiveOnThisThread() && !TransactionSynchronizationManager.isCurrentTransactionReadOnly();
	}

	/** Returns whether it may have rows that only its own queries see. */
	public boolean mayWrite() {
		return actual && !readOnly;
	}

	/** Returns one for a call that may commit rows at any time until {@link #end}. */
	public static Transaction ofCall() {
		return new Transaction(null, false);
	}

	public boolean isOpen() {
		return open;
	}

	/**
	 * Returns whether a commit is still to come. None is in a {@code SUPPORTS} scope, or
	 * in a listener that runs after the commit.
	 */
	public boolean isActual() {
		return actual && open;
	}

	public boolean isReactive() {
		return owner != null && !(owner instanceof Thread);
	}

	/** Returns its thread or its Reactor context, which suspended transactions share. */
	public @Nullable Object owner() {
		return owner;
	}

	/** Returns whether this thread must go on for the transaction to end. */
	public boolean needsThisThread() {
		return open && Thread.currentThread().equals(owner);
	}

	/** Marks the beginning of a piece of work, whose commit matters to a filter. */
	public synchronized Work beginWork() {
		if (!isActual()) {
			return new Work(this, actual ? Work.Result.UNSEEN : Work.Result.COMMITTED);
		}
		Work work = new Work(this, null);
		unsettled.add(work);
		return work;
	}

	/**
	 * Runs an action before the commit, and once more after Hibernate's last flush. If it
	 * fails, the transaction rolls back.
	 */
	void beforeCommit(Supplier<CompletableFuture<?>> action) {
		synchronized (this) {
			beforeCommit.add(action);
		}
		if (HIBERNATE && needsThisThread()) {
			HibernateFlush.afterLast(() -> ThreadSynchronization.await(open ? action.get() : DONE));
		}
	}

	/**
	 * Runs an action after the commit or the rollback, or now if that is over. Actions
	 * run in this order, and before the application's callbacks.
	 */
	public void afterEnd(Runnable action) {
		afterEnd((rolledBack) -> {
			action.run();
			return DONE;
		});
	}

	void afterEnd(Function<Boolean, CompletableFuture<?>> action) {
		synchronized (this) {
			if (open) {
				afterEnd.add(action);
				return;
			}
		}
		var unused = action.apply(false);
	}

	CompletableFuture<?> prepareCommit() {
		List<Supplier<CompletableFuture<?>>> actions;
		synchronized (this) {
			actions = List.copyOf(beforeCommit);
		}
		return CompletableFuture.allOf(actions.stream().map(Supplier::get).toArray(CompletableFuture[]::new));
	}

	/** Runs what waits for the end. Only the first call counts, and none fails. */
	public CompletableFuture<?> end(boolean rolledBack) {
		List<Function<Boolean, CompletableFuture<?>>> actions;
		synchronized (this) {
			open = false;
			actions = List.copyOf(afterEnd);
			afterEnd.clear();
		}
		CompletableFuture<?> done = DONE;
		for (Function<Boolean, CompletableFuture<?>> action : actions) {
			done = done.thenCompose((before) -> action.apply(rolledBack)).exceptionally((failure) -> {
				logger.error("A Bloom filter's action after a transaction failed", failure);
				return null;
			});
		}
		return done;
	}

	/**
	 * Hears Spring's {@code afterCompletion}, and settles all work. A committed
	 * transaction that is still open has missed {@code afterCommit}: it was first seen
	 * from a callback after its commit.
	 */
	CompletableFuture<?> complete(boolean committed, boolean rolledBack) {
		Work.Result result = !committed ? Work.Result.UNDONE : (open ? Work.Result.UNSEEN : Work.Result.COMMITTED);
		return end(rolledBack).thenCompose((ended) -> settleFrom(0, result));
	}

	synchronized void savepoint(Object savepoint) {
		savepoints.put(savepoint, unsettled.size());
	}

	/** Undoes the work that began after a savepoint. */
	CompletableFuture<?> rollBackTo(Object savepoint) {
		int first;
		synchronized (this) {
			first = savepoints.getOrDefault(savepoint, 0);
		}
		return settleFrom(first, Work.Result.UNDONE);
	}

	private CompletableFuture<?> settleFrom(int first, Work.Result result) {
		List<Work> settled;
		synchronized (this) {
			List<Work> tail = unsettled.subList(Math.min(first, unsettled.size()), unsettled.size());
			settled = List.copyOf(tail);
			tail.clear();
		}
		return settled.isEmpty() ? DONE : CompletableFuture
			.allOf(settled.stream().map((work) -> work.settle(result)).toArray(CompletableFuture[]::new));
	}

}
