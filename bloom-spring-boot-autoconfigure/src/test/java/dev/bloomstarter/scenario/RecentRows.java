package dev.bloomstarter.scenario;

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
public final class RecentRows implements IncrementalBloomFilterSource {

	public final Map<Object, Instant> rows = new ConcurrentHashMap<>();

	public final AtomicInteger scans = new AtomicInteger();

	public final AtomicInteger polls = new AtomicInteger();

	public final AtomicInteger pollsRunning = new AtomicInteger();

	/** Runs after a poll has given its keys. */
	public volatile Step afterPoll = () -> {
	};

	/** Runs after a full scan has given its keys. */
	public volatile Step afterScan = () -> {
	};

	public RecentRows() {
		insertUnstamped("old");
	}

	public void insert(Object key) {
		rows.put(key, Instant.now());
	}

	/** As a writer does that leaves the cursor's column alone. */
	public void insertUnstamped(Object key) {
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

	public void awaitAWholePoll() {
		int before = polls.get();
		FilterContexts.until(() -> polls.get() >= before + 3);
	}

}
