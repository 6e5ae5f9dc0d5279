package dev.bloomstarter.internal.source;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;

import dev.bloomstarter.internal.feed.KeySink;
import dev.bloomstarter.internal.support.Secrets;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.namedparam.NamedParameterJdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.jdbc.support.JdbcUtils;

/** A connection on which queries stream, and which another thread can give up. */
final class SqlSession implements AutoCloseable {

	private static final Log logger = LogFactory.getLog(SqlSession.class);

	private static final int FETCH_SIZE = 5_000;

	private static final String DATA_EXCEPTION = "22";

	private static final long PRIMARY_CHECK_NANOS = TimeUnit.SECONDS.toNanos(10);

	private static final Set<String> NO = Set.of("f", "false", "0", "OFF");

	private final Connection connection;

	private final boolean autoCommit;

	private final JdbcTemplate jdbc;

	private final NamedParameterJdbcTemplate namedJdbc;

	private long nextPrimaryCheck = System.nanoTime();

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
		this.namedJdbc = new NamedParameterJdbcTemplate(jdbc);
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
			T result = queries.run(this);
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

	JdbcTemplate jdbc() {
		return jdbc;
	}

	NamedParameterJdbcTemplate namedJdbc() {
		return namedJdbc;
	}

	/** Returns the time that the database writes into a column without a zone. */
	Timestamp time() throws SQLException {
		return Objects.requireNonNull(jdbc.queryForObject(switch (product()) {
			case "PostgreSQL" -> "select localtimestamp";
			case "Oracle" -> "select current_timestamp from dual";
			case "DB2", "Apache Derby", "HSQL Database Engine" -> "values current_timestamp";
			default -> "select current_timestamp";
		}, Timestamp.class));
	}

	/**
	 * Refuses a replica, whose lag a filter could not see. A switch-over may leave a
	 * connection open, so it is asked again now and then.
	 */
	void checkIsPrimary() throws SQLException {
		if (System.nanoTime() - nextPrimaryCheck < 0) {
			return;
		}
		String isReplica = switch (product()) {
			case "PostgreSQL" -> "select pg_is_in_recovery()";
			case "MariaDB", "MySQL" -> "select @@global.read_only";
			default -> null;
		};
		if (isReplica != null && !NO.contains(String.valueOf(jdbc.queryForObject(isReplica, String.class)))) {
			throw new SourceException(
					"its database is read-only, as a replica is, and may lag. Set source.data-source to the primary's DataSource");
		}
		nextPrimaryCheck = System.nanoTime() + PRIMARY_CHECK_NANOS;
	}

	String product() throws SQLException {
		return String.valueOf(JdbcUtils.commonDatabaseName(connection.getMetaData().getDatabaseProductName()));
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

		T run(SqlSession session) throws SQLException;

	}

	private interface Step {

		void run() throws SQLException;

	}

}
