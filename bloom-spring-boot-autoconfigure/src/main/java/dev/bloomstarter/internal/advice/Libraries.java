package dev.bloomstarter.internal.advice;

import org.springframework.util.ClassUtils;

/** The optional libraries that the application has. */
final class Libraries {

	static final boolean TRANSACTIONS = has(
			"org.springframework.transaction.support.TransactionSynchronizationManager");

	static final boolean WEB = has("org.springframework.http.ResponseEntity");

	static final boolean DATA = has("org.springframework.data.repository.Repository");

	static final boolean KAFKA = has("org.springframework.kafka.support.Acknowledgment");

	static final boolean JMS = has("org.springframework.jms.connection.JmsResourceHolder")
			&& has("jakarta.jms.Session");

	static final boolean REACTOR = has("reactor.core.publisher.Flux");

	static final boolean NETTY = has("io.netty.util.concurrent.FastThreadLocalThread");

	/**
	 * With this, Spring's proxies show a suspending function to advice as a publisher.
	 */
	static final boolean COROUTINES = has("kotlinx.coroutines.reactor.MonoKt");

	private Libraries() {
	}

	private static boolean has(String className) {
		return ClassUtils.isPresent(className, Libraries.class.getClassLoader());
	}

}
