package dev.bloomstarter.autoconfigure;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

import dev.bloomstarter.IncrementalBloomFilterSource;

/**
 * An incremental source whose reads of recent keys a test can count, hold up and fail.
 */
final class RecentRows implements IncrementalBloomFilterSource {

	final Map<Object, Instant> rows = new ConcurrentHashMap<>();

	final AtomicInteger scans = new AtomicInteger();

	final AtomicInteger polls = new AtomicInteger();

	final AtomicInteger pollsRunning = new AtomicInteger();

	/** Runs after a poll has given its keys. */
	volatile Step afterPoll = () -> {
	};

	/** Runs after a full scan has given its keys. */
	volatile Step afterScan = () -> {
	};

	RecentRows() {
		insertUnstamped("old");
	}

	void insert(Object key) {
		rows.put(key, Instant.now());
	}

	/** As a writer does that leaves the cursor's column alone. */
	void insertUnstamped(Object key) {
		rows.put(key, Instant.EPOCH);
	}

	@Override
	public void forEachKey(Consumer<Object> sink) throws Exception {
		List.copyOf(rows.keySet()).forEach(sink);
		scans.incrementAndGet();
		afterScan.run();
	}

	@Override
	public void forEachKeySince(Instant since, Consumer<Object> sink) throws Exception {
		Step after = afterPoll;
		pollsRunning.incrementAndGet();
		try {
			Map.copyOf(rows).forEach((key, time) -> {
				if (!time.isBefore(since)) {
					sink.accept(key);
				}
			});
			polls.incrementAndGet();
			after.run();
		}
		finally {
			pollsRunning.decrementAndGet();
		}
	}

	void awaitAWholePoll() {
		int before = polls.get();
		FilterContexts.until(() -> polls.get() >= before + 3);
	}

}
