package dev.bloomstarter.internal.tx;

import java.util.regex.Pattern;
import java.util.stream.Stream;

import org.springframework.transaction.support.ResourceHolderSupport;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Recognises the transactions of message brokers, whose libraries are all optional. Needs
 * spring-tx.
 */
final class Brokers {

	private static final Pattern PACKAGES = Pattern.compile("org\\.springframework\\.(kafka|jms|amqp|pulsar)\\..*");

	private static final ClassValue<Boolean> OWNED = new ClassValue<>() {
		@Override
		protected Boolean computeValue(Class<?> type) {
			return PACKAGES.matcher(type.getName()).matches()
					|| (type.getSuperclass() != null && get(type.getSuperclass()));
		}
	};

	private Brokers() {
	}

	static boolean own(Object object) {
		return OWNED.get(object.getClass());
	}

	/** Returns whether this thread is in a broker's transaction. */
	static boolean haveTransaction() {
		return boundHolders().anyMatch(Brokers::own);
	}

	/**
	 * Returns whether a broker commits along with the transaction whose synchronization
	 * is active.
	 */
	static boolean areSynchronized() {
		return TransactionSynchronizationManager.getSynchronizations().stream().anyMatch(Brokers::own);
	}

	/** Returns the resources that any transaction has bound to this thread. */
	static Stream<Object> boundHolders() {
		return TransactionSynchronizationManager.getResourceMap()
			.values()
			.stream()
			.filter((resource) -> resource instanceof ResourceHolderSupport holder
					&& holder.isSynchronizedWithTransaction());
	}

}
