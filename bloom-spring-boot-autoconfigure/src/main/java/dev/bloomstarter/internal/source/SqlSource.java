package dev.bloomstarter.internal.source;

import java.sql.Clob;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneRules;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;

import javax.sql.DataSource;

import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.ResultSetExtractor;
import org.springframework.jdbc.core.namedparam.NamedParameterJdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.StringUtils;
import org.springframework.util.function.SingletonSupplier;

/** Keys from queries of one column. Needs spring-jdbc. */
public final class SqlSource implements KeySource {

	private static final int FETCH_SIZE = 5_000;

	private static final String DATA_EXCEPTION = "22";

	private final SingletonSupplier<DataSource> dataSource;

	private final String sql;

	private final @Nullable String catchUpSql;

	public SqlSource(Supplier<DataSource> dataSource, String sql, @Nullable String catchUpSql) {
		this.dataSource = SingletonSupplier.of(dataSource);
		this.sql = sql;
		this.catchUpSql = catchUpSql;
	}

	@Override
	public void open() {
		dataSource.obtain();
	}

	@Override
	public void readAll(KeySink sink) {
		run((jdbc) -> jdbc.query(sql, into(sink)));
	}

	@Override
	public boolean canCatchUp() {
		return catchUpSql != null;
	}

	@Override
	public void readSince(Instant since, KeySink sink) {
		run((jdbc) -> new NamedParameterJdbcTemplate(jdbc).query(Objects.requireNonNull(catchUpSql),
				Map.of("since", earliestReading(since)), into(sink)));
	}

	// A column without a zone may hold UTC or the JVM's local time, and local time may
	// have been put back since. Too early only repeats keys; too late would lose them.
	private static Timestamp earliestReading(Instant since) {
		ZoneRules zone = ZoneId.systemDefault().getRules();
		int offset = zone.getOffset(since).getTotalSeconds();
		int lowest = Math.min(0, Math.min(offset, zone.getOffset(Instant.now()).getTotalSeconds()));
		return Timestamp.from(since.minusSeconds(offset - lowest));
	}

	// PostgreSQL's driver streams only inside a transaction. It is not marked read-only,
	// which could route it to a replica that lags.
	private void run(Consumer<JdbcTemplate> query) {
		JdbcTemplate jdbc = new JdbcTemplate(dataSource.obtain());
		jdbc.setFetchSize(FETCH_SIZE);
		try {
			new TransactionTemplate(new DataSourceTransactionManager(dataSource.obtain()))
				.executeWithoutResult((status) -> query.accept(jdbc));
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

	private static ResultSetExtractor<Boolean> into(KeySink sink) {
		return (rows) -> {
			ResultSetMetaData columns = rows.getMetaData();
			if (columns.getColumnCount() != 1) {
				throw new IllegalArgumentException(
						"The query returns " + columns.getColumnCount() + " columns. Select the key alone.");
			}
			int type = columns.getColumnType(1);
			while (rows.next()) {
				Object key = key(rows, type);
				if (key != null) {
					sink.accept(key);
				}
			}
			return true;
		};
	}

	private static @Nullable Object key(ResultSet row, int type) throws SQLException {
		Object value = row.getObject(1);
		if (value instanceof String text && (type == Types.CHAR || type == Types.NCHAR)) {
			// The database pads these, and callers do not.
			return StringUtils.trimTrailingCharacter(text, ' ');
		}
		// A driver's own class for a kind of text, such as PostgreSQL's citext.
		if (value instanceof Clob || (type == Types.OTHER && !(value instanceof UUID))) {
			return row.getString(1);
		}
		return value;
	}

}
