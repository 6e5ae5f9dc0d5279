package dev.bloomstarter.internal.lifecycle;

import org.springframework.util.ClassUtils;

/** Spring's transactions, which an application may not have. */
final class Transactions {

	static final boolean PRESENT = ClassUtils.isPresent(
			"org.springframework.transaction.support.TransactionSynchronizationManager",
			Transactions.class.getClassLoader());

	private Transactions() {
	}

}
