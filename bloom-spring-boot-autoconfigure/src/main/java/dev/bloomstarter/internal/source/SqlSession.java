package dev.bloomstarter.internal.source;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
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

	private static final String DATA_EXCEPTION = "22";

	private static final String ROW_SECURITY = "row-level security";

	// A caller may be waiting on its own thread.
	private static final Duration QUESTION_TIMEOUT = Duration.ofSeconds(1);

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

	private @Nullable Duration lockWait;

	private String server = "";

	private volatile @Nullable Statement running;

	private boolean aborted;

	// That of the read which is under way.
	private @Nullable KeySink counter;

	// PostgreSQL's driver streams only inside a transaction. It is not marked read-only,
	// which could route it to a replica that lags.
	private SqlSession(Connection connection) throws SQLException {
		this.connection = connection;
		this.dialect = Dialect.of(connection.getMetaData());
		this.ownNetworkTimeout = dialect.hasNetworkTimeout() ? connection.getNetworkTimeout() : 0;
		limitSilence(SET_UP_TIMEOUT);
		this.ownAutoCommit = connection.getAutoCommit();
		connection.setAutoCommit(false);
		this.jdbc = new JdbcTemplate(new SingleConnectionDataSource(connection, true)) {
			@Override
			protected void applyStatementSettings(Statement statement) throws SQLException {
				statement.setFetchSize(dialect.fetchSize());
				running = statement;
				countStatement();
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
			counter = sink;
			result = queries.run(this);
			commit();
		}
		catch (DataAccessException ex) {
			throw translate(ex);
		}
		finally {
			counter = null;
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
			if (isRowSecurity(failure)) {
				return new SourceException(ROW_SECURITY
						+ " may hide rows from its connection. Set source.data-source to a DataSource whose role has BYPASSRLS or owns the table");
			}
			if (isLockTimeout(failure)) {
				connection.rollback();
				return new CannotAcquireLockException("The table is locked", cause);
			}
		}
		return failure;
	}

	static boolean isRowSecurity(DataAccessException failure) {
		return String.valueOf(failure.getMostSpecificCause().getMessage()).contains(ROW_SECURITY);
	}

	boolean isLockTimeout(DataAccessException failure) {
		return failure instanceof CannotAcquireLockException
				|| (failure.getCause() instanceof SQLException cause && dialect.isLockTimeout(cause));
	}

	/** Runs one statement that takes no lock, outside any transaction. */
	boolean ask(Queries<Boolean> question) throws SQLException {
		limitSilence(QUESTION_TIMEOUT);
		connection.setAutoCommit(true);
		boolean answer = question.run(this);
		connection.setAutoCommit(false);
		return answer;
	}

	Dialect dialect() {
		return dialect;
	}

	DatabaseMetaData metaData() throws SQLException {
		return connection.getMetaData();
	}

	JdbcTemplate jdbc() {
		return jdbc;
	}

	NamedParameterJdbcTemplate namedJdbc() {
		return namedJdbc;
	}

	/**
	 * Sets the transaction up.
	 * @param followedLockWait how long it waits for a locked table, or {@code null} if
	 * its filter is not followed. One that is refuses a replica, whose lag it could not
	 * see.
	 */
	void begin(@Nullable Duration followedLockWait) {
		lockWait = followedLockWait;
		Dialect.Server found = dialect.begin(jdbc, lockWait);
		if (lockWait != null && found.readOnly()) {
			throw new SourceException(
					"its database is read-only, as a replica is, and may lag. Set source.data-source to the primary's DataSource");
		}
		server = found.identity();
	}

	/** Goes on after a query that was refused, which ends PostgreSQL's transaction. */
	void beginAgain() throws SQLException {
		connection.rollback();
		begin(lockWait);
	}

	private void countStatement() {
		if (counter != null) {
			counter.countStatement();
		}
	}

	void commit() throws SQLException {
		countStatement();
		connection.commit();
	}

	/** Returns the identity of the server that runs the transaction. */
	String server() {
		return server;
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
			if (!connection.getAutoCommit()) {
				connection.rollback();
			}
			connection.setAutoCommit(ownAutoCommit);
			dialect.reset(jdbc);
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
