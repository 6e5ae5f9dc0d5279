package dev.bloomstarter.internal.stream;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

import dev.bloomstarter.internal.support.Secrets;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.RedisConnectionFactory;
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

	private final RedisConnectionFactory connections;

	private final byte[] key;

	private final Exchanges exchanges;

	private volatile boolean ended;

	Watcher(RedisConnectionFactory connections, String key, Exchanges exchanges) {
		this.connections = connections;
		this.key = key.getBytes(StandardCharsets.UTF_8);
		this.exchanges = exchanges;
	}

	void end() {
		ended = true;
	}

	@Override
	public void run() {
		for (int failures = 0; !ended;) {
			try (RedisConnection connection = connections.getConnection()) {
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
