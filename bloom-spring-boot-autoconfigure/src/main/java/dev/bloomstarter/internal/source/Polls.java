package dev.bloomstarter.internal.source;

import java.sql.SQLException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.IntSupplier;

import javax.sql.DataSource;

import dev.bloomstarter.internal.feed.Feed;
import dev.bloomstarter.internal.feed.KeySink;
import org.jspecify.annotations.Nullable;

import org.springframework.dao.CannotAcquireLockException;
import org.springframework.dao.DataAccessException;

/**
 * Runs the polls of all filters that follow one data source, on two connections at most.
 * <p>
 * One connection is reserved, because callers may hold the whole pool while they wait for
 * a poll. A spare one is borrowed while that is busy. So that one table's trouble does
 * not reach the filters of other tables, a poll waits for a locked table without a
 * connection, and a source whose query has hung gets only the spare until it works again.
 */
final class Polls {

	private static final long RESERVED_WAIT_MILLIS = 100;

	private static final long FIRST_RETRY_MILLIS = 25;

	private static final long LONGEST_RETRY_MILLIS = 1000;

	private static final long HUNG_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

	private final DataSource dataSource;

	private final IntSupplier allowedConnections;

	private final Set<Feed> sources = ConcurrentHashMap.newKeySet();

	private final Set<Feed> hung = ConcurrentHashMap.newKeySet();

	private final Semaphore spare = new Semaphore(1, true);

	private final ReentrantLock reservedLock = new ReentrantLock(true);

	private @Nullable SqlSession reserved;

	/**
	 * Creates the polls of a data source.
	 * @param allowedConnections how many connections they may hold now. With none, each
	 * poll borrows one in turn.
	 */
	Polls(DataSource dataSource, IntSupplier allowedConnections) {
		this.dataSource = dataSource;
		this.allowedConnections = allowedConnections;
	}

	/** Runs a poll. While its table is locked, it is repeated until it is given up. */
	<T> T run(Feed source, KeySink sink, SqlSession.Queries<T> queries) throws SQLException, InterruptedException {
		sources.add(source);
		for (long pause = FIRST_RETRY_MILLIS;; pause = Math.min(2 * pause, LONGEST_RETRY_MILLIS)) {
			try {
				return runOnFreeConnection(source, sink, (session) -> attempt(source, session, queries));
			}
			catch (CannotAcquireLockException ex) {
				CountDownLatch givenUp = new CountDownLatch(1);
				sink.onAbort(givenUp::countDown);
				if (givenUp.await(pause, TimeUnit.MILLISECONDS)) {
					throw ex;
				}
			}
		}
	}

	/**
	 * Asks a question of one statement on the reserved connection. The answer is no if
	 * that is not at hand, so the caller never waits for the pool.
	 */
	boolean ask(SqlSession.Queries<Boolean> question) {
		try {
			if (!reservedLock.tryLock(RESERVED_WAIT_MILLIS, TimeUnit.MILLISECONDS)) {
				return false;
			}
		}
		catch (InterruptedException ex) {
			Thread.currentThread().interrupt();
			return false;
		}
		try {
			return reserved != null && reserved.ask(question);
		}
		catch (SQLException | DataAccessException ex) {
			// The poll that follows reports what is wrong.
			releaseConnection();
			return false;
		}
		finally {
			fitIntoPool();
			reservedLock.unlock();
		}
	}

	private <T> T attempt(Feed source, SqlSession session, SqlSession.Queries<T> queries) throws SQLException {
		long start = System.nanoTime();
		try {
			session.begin(Duration.ZERO);
			T result = queries.run(session);
			hung.remove(source);
			return result;
		}
		catch (SQLException | RuntimeException ex) {
			if (System.nanoTime() - start > HUNG_NANOS && sources.size() > 1) {
				hung.add(source);
			}
			throw ex;
		}
	}

	private <T> T runOnFreeConnection(Feed source, KeySink sink, SqlSession.Queries<T> queries)
			throws SQLException, InterruptedException {
		boolean hasSpare = allowedConnections.getAsInt() > 1;
		if (hasSpare && hung.contains(source)) {
			spare.acquire();
			return runOnSpare(sink, queries);
		}
		if (!reservedLock.tryLock(RESERVED_WAIT_MILLIS, TimeUnit.MILLISECONDS)) {
			if (hasSpare && spare.tryAcquire()) {
				return runOnSpare(sink, queries);
			}
			reservedLock.lockInterruptibly();
		}
		try {
			return reserve().run(sink, queries);
		}
		catch (SQLException | RuntimeException ex) {
			// A connection that went back to a busy pool would be hard to get again.
			if (!(ex instanceof CannotAcquireLockException)) {
				releaseConnection();
			}
			throw ex;
		}
		finally {
			fitIntoPool();
			reservedLock.unlock();
		}
	}

	private <T> T runOnSpare(KeySink sink, SqlSession.Queries<T> queries) throws SQLException {
		try {
			return SqlSession.runOnce(dataSource, sink, queries);
		}
		finally {
			spare.release();
		}
	}

	/** Reserves the polling connection before requests can exhaust the pool. */
	void reserveConnection() throws SQLException {
		if (allowedConnections.getAsInt() > 0 && reservedLock.tryLock()) {
			try {
				reserve();
			}
			finally {
				reservedLock.unlock();
			}
		}
	}

	private SqlSession reserve() throws SQLException {
		if (reserved == null) {
			reserved = SqlSession.open(dataSource);
		}
		return reserved;
	}

	/** Gives the reserved connection back if the application would have none. */
	void fitIntoPool() {
		if (allowedConnections.getAsInt() < 1) {
			releaseConnection();
		}
	}

	/** Hears that a source is no longer polled. */
	void end(Feed source) {
		sources.remove(source);
		hung.remove(source);
		releaseConnection();
	}

	// Does nothing while another thread's poll is using the connection.
	private void releaseConnection() {
		if (reservedLock.tryLock()) {
			try {
				if (reserved != null) {
					reserved.close();
				}
			}
			finally {
				reserved = null;
				reservedLock.unlock();
			}
		}
	}

}
