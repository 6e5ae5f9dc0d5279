package dev.bloomstarter.internal.advice;

import dev.bloomstarter.internal.tx.Transaction;
import io.netty.util.concurrent.FastThreadLocalThread;
import reactor.core.scheduler.Schedulers;

import org.springframework.web.context.request.RequestContextHolder;

/** What is known of the current thread. Safe to call without any optional library. */
final class CallingThread {

	private CallingThread() {
	}

	// Lettuce and most database drivers answer on threads of Netty's.
	static boolean isEventLoop() {
		return (Libraries.REACTOR && Schedulers.isInNonBlockingThread())
				|| (Libraries.NETTY && Thread.currentThread() instanceof FastThreadLocalThread);
	}

	static boolean hasTransaction() {
		return Transaction.isActiveOnThisThread() || !Transaction.silentOnThisThread().isEmpty();
	}

	/** Returns whether it has state that a method would miss on any other thread. */
	static boolean hasTransactionOrServletRequest() {
		return hasTransaction()
				|| (Libraries.WEB && !isEventLoop() && RequestContextHolder.getRequestAttributes() != null);
	}

}
