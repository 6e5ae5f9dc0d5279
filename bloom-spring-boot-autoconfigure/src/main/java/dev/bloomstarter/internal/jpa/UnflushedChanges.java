package dev.bloomstarter.internal.jpa;

import dev.bloomstarter.BloomGuardBypass;
import jakarta.persistence.PersistenceException;
import org.hibernate.FlushMode;
import org.hibernate.Session;

import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Runs a guarded call whose transaction may have keys that only a flush would add. Any
 * entity may cascade to a new one, and only a flush could tell which does.
 */
public record UnflushedChanges(EntityFeed feed) implements BloomGuardBypass {

	@Override
	public boolean applies(String filter) {
		if (feed.feeds(filter)) {
			for (Object resource : TransactionSynchronizationManager.getResourceMap().values()) {
				if (resource instanceof EntityManagerHolder holder && mayHaveChanges(holder)) {
					return true;
				}
			}
		}
		return false;
	}

	private static boolean mayHaveChanges(EntityManagerHolder holder) {
		Session session;
		try {
			session = holder.getEntityManager().unwrap(Session.class);
		}
		// It holds only a stateless session, a closed one, or another provider's.
		catch (IllegalStateException | PersistenceException ex) {
			return false;
		}
		boolean readOnly = TransactionSynchronizationManager.isCurrentTransactionReadOnly()
				&& session.getHibernateFlushMode() == FlushMode.MANUAL;
		return !readOnly && session.isOpen() && session.isJoinedToTransaction()
				&& session.getStatistics().getEntityCount() > 0;
	}

}
