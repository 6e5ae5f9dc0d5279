package dev.bloomstarter.internal.source;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

import dev.bloomstarter.internal.support.Secrets;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.jdbc.support.JdbcUtils;

/** A connection on which queries stream, and which another thread can give up. */
final class SqlSession implements AutoCloseable {

	private static final Log logger = LogFactory.getLog(SqlSession.class);

	private static final int FETCH_SIZE = 5_000;

	private static final String DATA_EXCEPTION = "22";

	private final Connection connection;

	private final boolean autoCommit;

	private final JdbcTemplate jdbc;

	private volatile @Nullable Statement running;

	// Guarded by this object: a connection that is back in the pool is somebody else's.
	private boolean closed;

	// PostgreSQL's driver streams only inside a transaction. It is not marked read-only,
	// which could route it to a replica that lags.
	private SqlSession(Connection connection) throws SQLException {
		this.connection = connection;
		this.autoCommit = connection.getAutoCommit();
		connection.setAutoCommit(false);
		this.jdbc = new JdbcTemplate(new SingleConnectionDataSource(connection, true)) {
			@Override
			protected void applyStatementSettings(Statement statement) throws SQLException {
				statement.setFetchSize(FETCH_SIZE);
				running = statement;
			}
		};
	}

	static SqlSession of(Connection connection) throws SQLException {
		try {
			return new SqlSession(connection);
		}
		catch (SQLException | RuntimeException ex) {
			JdbcUtils.closeConnection(connection);
			throw ex;
		}
	}

	/** Runs queries in one transaction. */
	<T> T run(KeySink sink, Queries<T> queries) throws SQLException {
		sink.onAbort(this::abort);
		try {
			T result = queries.run(jdbc);
			connection.commit();
			return result;
		}
		catch (DataAccessException ex) {
			// A database quotes the value that it could not convert, and that may be a
			// key.
			if (ex.getCause() instanceof SQLException cause
					&& String.valueOf(cause.getSQLState()).startsWith(DATA_EXCEPTION)) {
				throw new IllegalStateException("The query met a value that the database could not convert (SQL state "
						+ cause.getSQLState() + "). Run it by hand to see which.");
			}
			throw ex;
		}
	}

	/**
	 * Returns the query for the time that the database writes into a column without a
	 * zone.
	 */
	String timeQuery() throws SQLException {
		return switch (JdbcUtils.commonDatabaseName(connection.getMetaData().getDatabaseProductName()) + "") {
			case "PostgreSQL" -> "select localtimestamp";
			case "Oracle" -> "select current_timestamp from dual";
			case "DB2", "Apache Derby", "HSQL Database Engine" -> "values current_timestamp";
			default -> "select current_timestamp";
		};
	}

	// A cancel frees the server of a query that waits for a lock. It misses later fetches
	// and a server that is silent, which the abort does not.
	private synchronized void abort() {
		Statement statement = running;
		if (!closed) {
			quietly(() -> {
				if (statement != null) {
					statement.cancel();
				}
			});
			quietly(() -> connection.abort(Runnable::run));
		}
	}

	@Override
	public synchronized void close() {
		closed = true;
		quietly(() -> {
			connection.rollback();
			connection.setAutoCommit(autoCommit);
		});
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

		T run(JdbcTemplate jdbc) throws SQLException;

	}

	private interface Step {

		void run() throws SQLException;

	}

}
