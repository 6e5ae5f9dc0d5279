package dev.bloomstarter.internal.feed;

import java.time.Duration;
import java.util.concurrent.atomic.LongAdder;

/** What a filter's reads of its source have cost: loads, following and self-checks. */
public final class ReadTally {

	private final LongAdder reads = new LongAdder();

	private final LongAdder statements = new LongAdder();

	private final LongAdder rows = new LongAdder();

	private final LongAdder nanos = new LongAdder();

	void add(long rowsRead, long statementsSent, long startNanos) {
		statements.add(statementsSent);
		reads.increment();
		rows.add(rowsRead);
		nanos.add(System.nanoTime() - startNanos);
	}

	public long reads() {
		return reads.sum();
	}

	public long statements() {
		return statements.sum();
	}

	public long rows() {
		return rows.sum();
	}

	public Duration time() {
		return Duration.ofNanos(nanos.sum());
	}

}
