package dev.bloomstarter.annotation;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

import org.jspecify.annotations.Nullable;

import org.springframework.core.Ordered;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** The deliveries whose work one transaction has yet to commit. Needs spring-tx. */
final class TransactionDeliveries implements TransactionSynchronization {

	private final List<Delivery> deliveries = new ArrayList<>();

	// How many deliveries came before each. One that is missing is older than all of
	// them.
	private final Map<Object, Integer> savepoints = new HashMap<>();

	private TransactionDeliveries() {
	}

	/** Returns those of this thread's transaction, but never of a suspended one. */
	static @Nullable TransactionDeliveries current() {
		if (isOpen()) {
			for (TransactionSynchronization each : TransactionSynchronizationManager.getSynchronizations()) {
				if (each instanceof TransactionDeliveries found) {
					return found;
				}
			}
		}
		return null;
	}

	/** Returns what the delivery now waits for; {@code null} if no commit is to come. */
	static @Nullable TransactionDeliveries enlist(Delivery delivery) {
		if (!isOpen()) {
			return null;
		}
		TransactionDeliveries transaction = current();
		if (transaction == null) {
			transaction = new TransactionDeliveries();
			TransactionSynchronizationManager.registerSynchronization(transaction);
		}
		transaction.deliveries.add(delivery);
		return transaction;
	}

	// An AFTER_COMMIT listener has only the first, and a SUPPORTS scope only the second.
	private static boolean isOpen() {
		return TransactionSynchronizationManager.isActualTransactionActive()
				&& TransactionSynchronizationManager.isSynchronizationActive();
	}

	// Before the application's listeners, which would keep the keys from other threads.
	@Override
	public int getOrder() {
		return Ordered.HIGHEST_PRECEDENCE + 1;
	}

	@Override
	public void savepoint(Object savepoint) {
		savepoints.put(savepoint, deliveries.size());
	}

	@Override
	public void savepointRollback(Object savepoint) {
		endFrom(savepoints.getOrDefault(savepoint, 0), false);
	}

	// Not afterCommit, which is not called on one that another afterCommit has
	// registered.
	@Override
	public void afterCompletion(int status) {
		endFrom(0, status == STATUS_COMMITTED);
	}

	private void endFrom(int first, boolean committed) {
		List<Delivery> ended = deliveries.subList(Math.min(first, deliveries.size()), deliveries.size());
		ended.forEach((delivery) -> delivery.transactionEnded(committed));
		ended.clear();
	}

}
