package dev.bloomstarter.internal.tx;

import jakarta.persistence.PersistenceException;
import jakarta.transaction.Synchronization;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.jspecify.annotations.Nullable;

import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Runs an action between Hibernate's last flush and the commit. Spring's
 * {@code beforeCommit} comes before that flush. Needs Hibernate and spring-orm.
 */
record HibernateFlush(Runnable action) implements Synchronization {

	/** Applies to the sessions of this thread's transaction, also during that flush. */
	static void afterLast(Runnable action) {
		for (Object resource : TransactionSynchronizationManager.getResourceMap().values()) {
			SharedSessionContractImplementor session = (resource instanceof EntityManagerHolder holder)
					? session(holder) : null;
			if (session != null && session.isTransactionInProgress()) {
				session.getTransactionCoordinator()
					.getLocalSynchronizations()
					.registerSynchronization(new HibernateFlush(action));
			}
		}
	}

	private static @Nullable SharedSessionContractImplementor session(EntityManagerHolder holder) {
		try {
			return holder.getEntityManager().unwrap(SharedSessionContractImplementor.class);
		}
		// It holds only a stateless session, a closed one, or another provider's.
		catch (IllegalStateException | PersistenceException ex) {
			return null;
		}
	}

	@Override
	public void beforeCompletion() {
		action.run();
	}

	@Override
	public void afterCompletion(int status) {
	}

}
