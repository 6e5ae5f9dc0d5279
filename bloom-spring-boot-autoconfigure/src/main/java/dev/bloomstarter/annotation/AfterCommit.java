package dev.bloomstarter.annotation;

import java.util.HashSet;
import java.util.Set;

import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Runs an action once the work done so far is committed, or never. Needs spring-tx. */
final class AfterCommit implements TransactionSynchronization {

	private final Runnable action;

	// A rollback to one of these leaves the work alone.
	private final Set<Object> laterSavepoints = new HashSet<>();

	private boolean undone;

	private AfterCommit(Runnable action) {
		this.action = action;
	}

	static void run(Runnable action) {
		if (TransactionSynchronizationManager.isSynchronizationActive()) {
			TransactionSynchronizationManager.registerSynchronization(new AfterCommit(action));
		}
		else if (!TransactionSynchronizationManager.isActualTransactionActive()) {
			action.run();
		}
	}

	@Override
	public void savepoint(Object savepoint) {
		laterSavepoints.add(savepoint);
	}

	@Override
	public void savepointRollback(Object savepoint) {
		undone |= !laterSavepoints.contains(savepoint);
	}

	@Override
	public void afterCommit() {
		if (!undone) {
			action.run();
		}
	}

}
