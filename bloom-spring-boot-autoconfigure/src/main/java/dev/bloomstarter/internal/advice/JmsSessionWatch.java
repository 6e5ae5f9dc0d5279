package dev.bloomstarter.internal.advice;

import java.util.Map;
import java.util.function.BooleanSupplier;

import jakarta.jms.JMSException;
import jakarta.jms.Session;
import org.jspecify.annotations.Nullable;

import org.springframework.jms.connection.JmsResourceHolder;
import org.springframework.jms.support.JmsUtils;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Notices whether a method sends in the transacted session of its JMS listener. Without a
 * transaction manager, the container commits that session after the method and tells
 * nobody. Needs spring-jms.
 */
final class JmsSessionWatch extends JmsResourceHolder {

	private final Session session;

	private int uses;

	private JmsSessionWatch(Session session) {
		super(session);
		this.session = session;
	}

	/**
	 * Watches this thread's session, if it has such a one.
	 * @return what ends the watch, and says whether the session was used
	 */
	static @Nullable BooleanSupplier begin() {
		for (Map.Entry<Object, Object> bound : TransactionSynchronizationManager.getResourceMap().entrySet()) {
			if (bound.getValue() instanceof JmsResourceHolder holder && !holder.isSynchronizedWithTransaction()) {
				JmsSessionWatch watch = (holder instanceof JmsSessionWatch outer) ? outer : of(holder.getSession());
				if (watch != null) {
					return watch.standIn(bound.getKey(), holder);
				}
			}
		}
		return null;
	}

	private static @Nullable JmsSessionWatch of(@Nullable Session session) {
		try {
			return (session != null && session.getTransacted()) ? new JmsSessionWatch(session) : null;
		}
		catch (JMSException ex) {
			throw JmsUtils.convertJmsAccessException(ex);
		}
	}

	private BooleanSupplier standIn(Object factory, JmsResourceHolder holder) {
		int before = uses;
		rebind(factory, this);
		return () -> {
			rebind(factory, holder);
			return uses != before;
		};
	}

	private static void rebind(Object factory, JmsResourceHolder holder) {
		TransactionSynchronizationManager.unbindResource(factory);
		TransactionSynchronizationManager.bindResource(factory, holder);
	}

	@Override
	public Session getSession() {
		uses++;
		return session;
	}

}
