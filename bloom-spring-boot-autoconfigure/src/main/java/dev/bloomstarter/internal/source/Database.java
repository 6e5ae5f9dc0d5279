package dev.bloomstarter.internal.source;

import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;

import javax.sql.DataSource;

import dev.bloomstarter.internal.feed.KeySink;
import dev.bloomstarter.internal.support.LimitedExecutor;
import dev.bloomstarter.internal.support.SharedThreads;
import org.jspecify.annotations.Nullable;

import org.springframework.dao.CannotAcquireLockException;

/** A data source that filters read keys from. They take a small share of its pool. */
public final class Database {

	private static final int CONNECTIONS_PER_SCAN = 5;

	private static final Duration LOCK_WAIT = Duration.ofSeconds(2);

	private final DataSource dataSource;

	private final int poolSize;

	private final AtomicInteger queuedScans = new AtomicInteger();

	private final AtomicInteger runningScans = new AtomicInteger();

	private final Polls polls;

	private final ReadBudget budget = new ReadBudget();

	private @Nullable LimitedExecutor scans;

	public Database(DataSource dataSource) {
		int size = PoolSize.of(dataSource);
		this.dataSource = dataSource;
		this.poolSize = size;
		// The last connection is the application's.
		this.polls = new Polls(dataSource, () -> size - this.runningScans.get() - 1);
	}

	ReadBudget budget() {
		return budget;
	}

	Polls polls() {
		return polls;
	}

	/** Returns where the scans of all filters queue. */
	synchronized Executor scanQueue(Executor threads) {
		if (scans == null) {
			scans = new LimitedExecutor(SharedThreads.withoutLimits(threads),
					Math.max(1, poolSize / CONNECTIONS_PER_SCAN));
		}
		Executor queue = scans;
		return (scan) -> {
			queuedScans.incrementAndGet();
			queue.execute(() -> {
				queuedScans.decrementAndGet();
				scan.run();
			});
		};
	}

	/** Runs a long read. A source that is followed must be read from the primary. */
	<T> T scan(boolean followed, KeySink sink, SqlSession.Queries<T> queries) throws SQLException {
		T result;
		runningScans.incrementAndGet();
		try {
			polls.fitIntoPool();
			result = followed ? scanFollowed(sink, queries) : runOnce(null, sink, queries);
		}
		finally {
			runningScans.decrementAndGet();
		}
		if (followed) {
			reserveAfterScan();
		}
		return result;
	}

	// It waits for a locked table only while no other scan is queued. A query that fails
	// without waiting, as with NOWAIT, is not repeated.
	private <T> T scanFollowed(KeySink sink, SqlSession.Queries<T> queries) throws SQLException {
		polls.reserveConnection();
		while (true) {
			long start = System.nanoTime();
			try {
				return runOnce(LOCK_WAIT, sink, queries);
			}
			catch (CannotAcquireLockException ex) {
				if (queuedScans.get() > 0 || System.nanoTime() - start < LOCK_WAIT.toNanos() / 2) {
					throw ex;
				}
			}
		}
	}

	// A pool of two has room for the polling connection only now.
	private void reserveAfterScan() {
		try {
			polls.reserveConnection();
		}
		catch (SQLException ignored) {
			// The scan stands. The first poll tries again, and reports a failure.
		}
	}

	private <T> T runOnce(@Nullable Duration followedLockWait, KeySink sink, SqlSession.Queries<T> queries)
			throws SQLException {
		return SqlSession.runOnce(dataSource, sink, (session) -> {
			session.begin(followedLockWait);
			return queries.run(session);
		});
	}

}
