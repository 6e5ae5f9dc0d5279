package dev.bloomstarter.internal.source;

import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

import javax.sql.DataSource;

import dev.bloomstarter.internal.feed.KeySink;
import dev.bloomstarter.internal.support.LimitedExecutor;
import dev.bloomstarter.internal.support.SharedThreads;
import org.jspecify.annotations.Nullable;

import org.springframework.beans.BeanWrapper;
import org.springframework.beans.PropertyAccessorFactory;

/** A data source that filters read keys from, of whose pool they take a small share. */
public final class Database {

	// Hikari's, Tomcat's and DBCP's names for it.
	private static final List<String> POOL_SIZES = List.of("maximumPoolSize", "maxActive", "maxTotal");

	private static final int USUAL_POOL_SIZE = 10;

	private static final int SHARES = 5;

	private static final long POLL_TURN_MILLIS = 100;

	private final DataSource dataSource;

	// Callers may hold every pooled connection while they wait for a poll, so the polls
	// of all filters keep one.
	private final ReentrantLock keptLock = new ReentrantLock(true);

	private @Nullable SqlSession kept;

	// So that one slow poll does not hold up the other filters'.
	private final Semaphore spare = new Semaphore(1);

	private @Nullable LimitedExecutor scans;

	public Database(DataSource dataSource) {
		this.dataSource = dataSource;
	}

	/** Returns where the scans of all filters queue. */
	synchronized Executor scans(Executor threads) {
		if (scans == null) {
			scans = new LimitedExecutor(SharedThreads.withoutLimits(threads), Math.max(1, poolSize() / SHARES));
		}
		return scans;
	}

	/** Runs a long read. A source that is followed must be read from the primary. */
	<T> T scan(boolean followed, KeySink sink, SqlSession.Queries<T> queries) throws SQLException {
		if (followed) {
			keepConnection();
		}
		return borrow(sink, (session) -> {
			if (followed) {
				session.checkIsPrimary();
			}
			return queries.run(session);
		});
	}

	<T> T borrow(KeySink sink, SqlSession.Queries<T> queries) throws SQLException {
		try (SqlSession session = connect()) {
			return session.run(sink, queries);
		}
	}

	/** Runs queries on the kept connection, unless another poll keeps that for long. */
	<T> T poll(KeySink sink, SqlSession.Queries<T> queries) throws SQLException, InterruptedException {
		if (!keptLock.tryLock(POLL_TURN_MILLIS, TimeUnit.MILLISECONDS)) {
			if (spare.tryAcquire()) {
				try {
					return borrow(sink, queries);
				}
				finally {
					spare.release();
				}
			}
			keptLock.lockInterruptibly();
		}
		try {
			SqlSession session = keep();
			return (session != null) ? session.run(sink, queries) : borrow(sink, queries);
		}
		catch (SQLException | RuntimeException ex) {
			releaseConnection();
			throw ex;
		}
		finally {
			keptLock.unlock();
		}
	}

	/** Takes the connection for polls before there is a crowd. */
	void keepConnection() throws SQLException {
		if (keptLock.tryLock()) {
			try {
				keep();
			}
			finally {
				keptLock.unlock();
			}
		}
	}

	/** Gives that connection back, unless a poll is using it. */
	void releaseConnection() {
		if (keptLock.tryLock()) {
			try {
				if (kept != null) {
					kept.close();
				}
			}
			finally {
				kept = null;
				keptLock.unlock();
			}
		}
	}

	// A pool's only connection is the application's.
	private @Nullable SqlSession keep() throws SQLException {
		if (kept == null && poolSize() > 1) {
			kept = connect();
		}
		return kept;
	}

	private SqlSession connect() throws SQLException {
		return SqlSession.of(dataSource.getConnection());
	}

	private int poolSize() {
		BeanWrapper pool = PropertyAccessorFactory.forBeanPropertyAccess(dataSource);
		return POOL_SIZES.stream()
			.filter(pool::isReadableProperty)
			.map(pool::getPropertyValue)
			.mapToInt((size) -> (size instanceof Integer known && known > 0) ? known : USUAL_POOL_SIZE)
			.findFirst()
			.orElse(USUAL_POOL_SIZE);
	}

}
