package dev.bloomstarter.autoconfigure;

import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

import dev.bloomstarter.BloomFilterSource;

import static org.assertj.core.api.Assertions.assertThat;

/** A source that stands for a table, and whose scans a test can hold up or fail. */
final class TableSource implements BloomFilterSource {

	final Set<Object> rows = ConcurrentHashMap.newKeySet();

	final AtomicInteger scans = new AtomicInteger();

	volatile boolean failing;

	private volatile CountDownLatch gate = new CountDownLatch(0);

	private volatile CountDownLatch reached = new CountDownLatch(1);

	TableSource(Collection<?> rows) {
		this.rows.addAll(rows);
	}

	/** Makes scans wait after their last row. */
	TableSource hold() {
		reached = new CountDownLatch(1);
		gate = new CountDownLatch(1);
		return this;
	}

	void awaitScanPassed() throws InterruptedException {
		assertThat(reached.await(30, TimeUnit.SECONDS)).isTrue();
	}

	void release() {
		gate.countDown();
	}

	@Override
	public void forEachKey(Consumer<Object> sink) throws Exception {
		scans.incrementAndGet();
		List.copyOf(rows).forEach(sink);
		reached.countDown();
		gate.await();
		if (failing) {
			throw new IOException("the table is offline");
		}
	}

}
