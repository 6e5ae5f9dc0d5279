package dev.bloomstarter.internal.tx;

import java.util.concurrent.atomic.AtomicLong;

import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;

/**
 * Counts the rollbacks of nested reactive transactions. Spring tells a reactive
 * synchronization nothing of them, and tells a listener nothing of the transaction around
 * them, so there is one count for all. Needs spring-tx and Reactor.
 */
public final class SavepointRollbacks implements BeanPostProcessor {

	private static final AtomicLong COUNT = new AtomicLong();

	static long count() {
		return COUNT.get();
	}

	@Override
	public Object postProcessBeforeInitialization(Object bean, String name) {
		if (bean instanceof ReactiveTransactionManager && bean instanceof ConfigurableTransactionManager manager) {
			manager.addListener(new Listener());
		}
		return bean;
	}

	// Not a bean, which Spring Boot would give to blocking transaction managers too.
	private static final class Listener implements TransactionExecutionListener {

		@Override
		public void beforeRollback(TransactionExecution transaction) {
			if (transaction.isNested()) {
				COUNT.incrementAndGet();
			}
		}

	}

}
