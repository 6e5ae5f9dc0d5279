package dev.bloomstarter.internal.advice;

import java.util.concurrent.Executor;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

import dev.bloomstarter.internal.support.SharedThreads;

/**
 * The threads that wait for one filter in place of event loops. They are not Reactor's
 * {@code boundedElastic}, whose threads may all be waiting for these calls, and are
 * interrupted on a cancel. They end when idle, so nothing has to close them.
 */
final class FilterThreads {

	private static final int MAX_THREADS = 32;

	private static final int IDLE_SECONDS = 10;

	private FilterThreads() {
	}

	static Executor create(String filter) {

		// A queue that takes no lock.
		ThreadPoolExecutor threads = new ThreadPoolExecutor(MAX_THREADS, MAX_THREADS, IDLE_SECONDS, TimeUnit.SECONDS,
				new LinkedTransferQueue<>(), SharedThreads.daemons("bloom-" + filter + "-call-"));
		threads.allowCoreThreadTimeOut(true);
		return threads;
	}

}
