package dev.bloomstarter.internal.tx;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

import org.jspecify.annotations.Nullable;

import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.kafka.config.AbstractKafkaListenerContainerFactory;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.support.AbstractPlatformTransactionManager;
import org.springframework.util.ClassUtils;

/**
 * Follows the transactions of managers that use no synchronization, and of all message
 * brokers'. Such a transaction goes on around a database's, which hides it. Needs
 * spring-tx.
 */
public final class SilentTransactions implements BeanPostProcessor {

	private static final boolean KAFKA = ClassUtils.isPresent(
			"org.springframework.kafka.config.AbstractKafkaListenerContainerFactory",
			SilentTransactions.class.getClassLoader());

	private static final ThreadLocal<@Nullable Map<TransactionExecution, Transaction>> OPEN = new ThreadLocal<>();

	private final Listener listener = new Listener();

	private volatile boolean followsAny;

	static List<Transaction> onThisThread() {
		Map<TransactionExecution, Transaction> open = OPEN.get();
		return (open != null) ? List.copyOf(open.values()) : List.of();
	}

	public boolean followsAny() {
		return followsAny;
	}

	@Override
	public Object postProcessBeforeInitialization(Object bean, String name) {
		Object candidate = KAFKA ? KafkaFactories.managerOf(bean) : bean;
		if (candidate instanceof AbstractPlatformTransactionManager manager
				&& (manager.getTransactionSynchronization() == AbstractPlatformTransactionManager.SYNCHRONIZATION_NEVER
						|| Brokers.own(manager))
				&& !manager.getTransactionExecutionListeners().contains(listener)) {
			manager.addListener(listener);
			followsAny = true;
		}
		return bean;
	}

	// A container factory's manager need not be a bean.
	private static final class KafkaFactories {

		static @Nullable Object managerOf(Object bean) {
			return (bean instanceof AbstractKafkaListenerContainerFactory<?, ?, ?> factory)
					? factory.getContainerProperties().getKafkaAwareTransactionManager() : bean;
		}

	}

	private static final class Listener implements TransactionExecutionListener {

		@Override
		public void afterBegin(TransactionExecution execution, @Nullable Throwable failure) {
			if (failure == null) {
				Map<TransactionExecution, Transaction> open = Objects.requireNonNullElseGet(OPEN.get(),
						LinkedHashMap::new);
				open.putIfAbsent(execution, new Transaction(Thread.currentThread(), true));
				OPEN.set(open);
			}
		}

		@Override
		public void afterCommit(TransactionExecution execution, @Nullable Throwable failure) {
			end(execution, failure == null);
		}

		@Override
		public void afterRollback(TransactionExecution execution, @Nullable Throwable failure) {
			end(execution, false);
		}

		private static void end(TransactionExecution execution, boolean committed) {
			Map<TransactionExecution, Transaction> open = OPEN.get();
			Transaction ended = (open != null) ? open.remove(execution) : null;
			if (open != null && open.isEmpty()) {
				OPEN.remove();
			}
			if (ended != null) {
				ThreadSynchronization
					.await(ended.end(!committed).thenCompose((done) -> ended.complete(committed, !committed)));
			}
		}

	}

}
