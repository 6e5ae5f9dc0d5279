package dev.bloomstarter.internal.stream;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

import dev.bloomstarter.internal.support.Secrets;
import dev.bloomstarter.internal.support.SharedThreads;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.stream.ByteRecord;
import org.springframework.data.redis.connection.stream.ReadOffset;
import org.springframework.data.redis.connection.stream.StreamOffset;
import org.springframework.data.redis.connection.stream.StreamReadOptions;

/**
 * Waits in Redis for other instances' entries, so that they arrive before the next
 * heartbeat. What it hears is only a reason to read: it may come from a replica.
 */
final class Watcher implements Runnable {

	private static final Log logger = LogFactory.getLog(Watcher.class);

	private static final StreamReadOptions ONE_ENTRY = StreamReadOptions.empty().count(1).block(Duration.ofMillis(400));

	// Many entries then share one read.
	private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

	private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

	private static final long END_TIMEOUT_MILLIS = 600;

	private final JournalServer server;

	private final byte[] key;

	private final Exchanges exchanges;

	private final CountDownLatch disconnected = new CountDownLatch(1);

	private @Nullable Future<?> running;

	private volatile boolean ended;

	private Watcher(JournalServer server, String key, Exchanges exchanges) {
		this.server = server;
		this.key = key.getBytes(StandardCharsets.UTF_8);
		this.exchanges = exchanges;
	}

	/**
	 * Starts one, unless other filters have all the connections that watchers may hold.
	 */
	static @Nullable Watcher start(JournalServer server, String key, Exchanges exchanges, SharedThreads threads) {
		if (!server.watchers.tryAcquire()) {
			return null;
		}
		Watcher watcher = new Watcher(server, key, exchanges);
		watcher.running = threads.unqueued().submit(watcher);
		return watcher;
	}

	/** Ends it, and gives it time to close its connection before the factory does. */
	void end() {
		ended = true;
		server.watchers.release();
		Objects.requireNonNull(running).cancel(true);
		try {
			if (!disconnected.await(END_TIMEOUT_MILLIS, TimeUnit.MILLISECONDS)) {
				logger.debug("A wait for a journal's entries is left behind");
			}
		}
		catch (InterruptedException ex) {
			Thread.currentThread().interrupt();
		}
	}

	@Override
	public void run() {
		try {
			watchUntilEnded();
		}
		finally {
			disconnected.countDown();
		}
	}

	private void watchUntilEnded() {
		for (int failures = 0; !ended;) {
			try (RedisConnection connection = server.connections.getConnection()) {
				while (!ended) {
					LockSupport.parkNanos(watch(connection));
					failures = 0;
				}
			}
			catch (RuntimeException ex) {
				// The heartbeat stands in, and reports a server that is down.
				logger.debug("A wait for a journal's entries failed: " + Secrets.describe(ex));
				LockSupport.parkNanos(Math.min(++failures, 10) * RETRY_NANOS);
			}
		}
	}

	/** Returns how long to pause. */
	@SuppressWarnings("unchecked")
	private long watch(RedisConnection connection) {
		if (!exchanges.isAttached() || exchanges.failure() != null) {
			return RETRY_NANOS;
		}
		// An instance that keeps writing reads with each write.
		long busyFor = exchanges.currentAt().nanos() + PAUSE_NANOS - System.nanoTime();
		if (busyFor > 0) {
			return busyFor;
		}
		long number = exchanges.position().number();
		List<ByteRecord> news = connection.streamCommands()
			.xRead(ONE_ENTRY, StreamOffset.create(key, ReadOffset.from(number + "-0")));
		if (news != null && !news.isEmpty() && exchanges.position().number() == number && !ended) {
			exchanges.read();
		}
		return 0;
	}

}
