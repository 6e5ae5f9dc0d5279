package dev.bloomstarter.internal.source;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

import javax.sql.DataSource;

import dev.bloomstarter.internal.feed.KeySink;
import dev.bloomstarter.internal.support.Secrets;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

import org.springframework.dao.CannotAcquireLockException;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.namedparam.NamedParameterJdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.jdbc.support.JdbcUtils;

/** A connection on which queries stream, and which another thread can abort. */
final class SqlSession implements AutoCloseable {

	private static final Log logger = LogFactory.getLog(SqlSession.class);

	private static final int FETCH_SIZE = 5_000;

	private static final String DATA_EXCEPTION = "22";

	private static final long PRIMARY_CHECK_NANOS = TimeUnit.SECONDS.toNanos(10);

	// For the statements that set the connection up, and put it back as it was.
	private static final Duration SET_UP_TIMEOUT = Duration.ofSeconds(5);

	// Lets the abort come first, which also ends the query in the server.
	private static final Duration TIME_TO_ABORT = Duration.ofSeconds(1);

	private final Connection connection;

	private final Dialect dialect;

	private final int ownNetworkTimeout;

	private final boolean ownAutoCommit;

	private final JdbcTemplate jdbc;

	private final NamedParameterJdbcTemplate namedJdbc;

	private long nextPrimaryCheck = System.nanoTime();

	private @Nullable String undoLockWait;

	private volatile @Nullable Statement running;

	private boolean aborted;

	// PostgreSQL's driver streams only inside a transaction. It is not marked read-only,
	// which could route it to a replica that lags.
	private SqlSession(Connection connection) throws SQLException {
		this.connection = connection;
		this.dialect = Dialect.of(connection.getMetaData().getDatabaseProductName());
		this.ownNetworkTimeout = dialect.hasNetworkTimeout() ? connection.getNetworkTimeout() : 0;
		limitSilence(SET_UP_TIMEOUT);
		this.ownAutoCommit = connection.getAutoCommit();
		connection.setAutoCommit(false);
		this.jdbc = new JdbcTemplate(new SingleConnectionDataSource(connection, true)) {
			@Override
			protected void applyStatementSettings(Statement statement) throws SQLException {
				statement.setFetchSize(FETCH_SIZE);
				running = statement;
			}
		};
		this.namedJdbc = new NamedParameterJdbcTemplate(jdbc);
	}

	static SqlSession open(DataSource dataSource) throws SQLException {
		Connection connection = dataSource.getConnection();
		try {
			return new SqlSession(connection);
		}
		catch (SQLException | RuntimeException ex) {
			JdbcUtils.closeConnection(connection);
			throw ex;
		}
	}

	/** Borrows a connection for one transaction. */
	static <T> T runOnce(DataSource dataSource, KeySink sink, Queries<T> queries) throws SQLException {
		try (SqlSession session = open(dataSource)) {
			return session.run(sink, queries);
		}
	}

	/**
	 * Runs queries in one transaction.
	 * @throws CannotAcquireLockException if a table was locked for too long. After any
	 * other failure the session must be closed.
	 */
	<T> T run(KeySink sink, Queries<T> queries) throws SQLException {
		// Whoever clears it first decides: an abort that comes late must not hit the
		// connection's next user.
		AtomicBoolean active = new AtomicBoolean(true);
		T result;
		try {
			sink.onAbort(() -> {
				if (active.getAndSet(false)) {
					abort();
				}
			});
			limitSilence(sink.timeout().isZero() ? Duration.ZERO : sink.timeout().plus(TIME_TO_ABORT));
			result = queries.run(this);
			connection.commit();
		}
		catch (DataAccessException ex) {
			throw translate(ex);
		}
		finally {
			aborted |= !active.getAndSet(false);
		}
		if (aborted) {
			throw new SQLException("The read was given up");
		}
		return result;
	}

	private RuntimeException translate(DataAccessException failure) throws SQLException {
		if (failure.getCause() instanceof SQLException cause) {
			// A database quotes the value that it could not convert, which may be a key.
			if (String.valueOf(cause.getSQLState()).startsWith(DATA_EXCEPTION)) {
				return new IllegalStateException("The query met a value that the database could not convert (SQL state "
						+ cause.getSQLState() + "). Run it by hand to see which.");
			}
			if (dialect.isLockTimeout(cause) || failure instanceof CannotAcquireLockException) {
				connection.rollback();
				return new CannotAcquireLockException("The table is locked", cause);
			}
		}
		return failure;
	}

	JdbcTemplate jdbc() {
		return jdbc;
	}

	NamedParameterJdbcTemplate namedJdbc() {
		return namedJdbc;
	}

	/** Returns the time that the database writes into a column without a zone. */
	Timestamp time() {
		return Objects.requireNonNull(jdbc.queryForObject(dialect.timeQuery(), Timestamp.class));
	}

	/**
	 * Refuses a replica, whose lag a filter could not see. A switch-over may leave a
	 * connection open, so the server is asked again now and then.
	 */
	void checkIsPrimary() {
		if (System.nanoTime() - nextPrimaryCheck < 0) {
			return;
		}
		if (dialect.isReplica(jdbc)) {
			throw new SourceException(
					"its database is read-only, as a replica is, and may lag. Set source.data-source to the primary's DataSource");
		}
		nextPrimaryCheck = System.nanoTime() + PRIMARY_CHECK_NANOS;
	}

	/**
	 * Limits the wait for a locked table. A session's transactions all take one limit.
	 */
	void limitLockWait(Duration limit) {
		if (undoLockWait == null) {
			undoLockWait = dialect.limitLockWait(jdbc, limit);
		}
	}

	// Only this frees a reader from a silent server: MySQL's and MariaDB's drivers cancel
	// through a new connection, and once that has failed Hikari ignores an abort. Zero
	// means the connection's own time-out, which also holds if it is shorter.
	private void limitSilence(Duration limit) throws SQLException {
		if (dialect.hasNetworkTimeout()) {
			int millis = (int) Math.min(Integer.MAX_VALUE, TimeUnit.MILLISECONDS.convert(limit));
			boolean own = millis == 0 || (ownNetworkTimeout > 0 && ownNetworkTimeout < millis);
			connection.setNetworkTimeout(Runnable::run, own ? ownNetworkTimeout : millis);
		}
	}

	// A cancel frees the server of a query that waits for a lock. It misses later
	// fetches, which the abort does not. Both may hang, so close() waits for neither.
	private void abort() {
		Statement statement = running;
		if (statement != null) {
			quietly(statement::cancel);
		}
		quietly(() -> connection.abort(Runnable::run));
	}

	@Override
	public void close() {
		// A cancel may still be on its way, so nobody else may get this connection.
		if (aborted) {
			quietly(() -> connection.abort(Runnable::run));
		}
		quietly(() -> limitSilence(SET_UP_TIMEOUT));
		quietly(() -> {
			connection.rollback();
			connection.setAutoCommit(ownAutoCommit);
			if (undoLockWait != null) {
				jdbc.execute(undoLockWait);
			}
		});
		quietly(() -> limitSilence(Duration.ZERO));
		JdbcUtils.closeConnection(connection);
	}

	private static void quietly(Step step) {
		try {
			step.run();
		}
		catch (SQLException | RuntimeException ex) {
			logger.trace("The connection is being given up in any case: " + Secrets.describe(ex));
		}
	}

	interface Queries<T> {

		T run(SqlSession session) throws SQLException;

	}

	private interface Step {

		void run() throws SQLException;

	}

}
