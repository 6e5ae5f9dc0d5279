package dev.bloomstarter.scenario;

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
public final class TableSource implements BloomFilterSource {

	public final Set<Object> rows = ConcurrentHashMap.newKeySet();

	public final AtomicInteger scans = new AtomicInteger();

	public volatile boolean failing;

	private volatile CountDownLatch gate = new CountDownLatch(0);

	private volatile CountDownLatch reached = new CountDownLatch(1);

	public TableSource(Collection<?> rows) {
		this.rows.addAll(rows);
	}

	/** Makes scans wait after their last row. */
	public TableSource hold() {
		reached = new CountDownLatch(1);
		gate = new CountDownLatch(1);
		return this;
	}

	public void awaitScanPassed() throws InterruptedException {
		assertThat(reached.await(30, TimeUnit.SECONDS)).isTrue();
	}

	public void release() {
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
