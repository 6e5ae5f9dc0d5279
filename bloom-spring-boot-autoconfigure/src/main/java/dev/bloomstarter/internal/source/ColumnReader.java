package dev.bloomstarter.internal.source;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Objects;
import java.util.Set;

import dev.bloomstarter.internal.feed.KeySink;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

import org.springframework.jdbc.core.ResultSetExtractor;

/** Runs the queries for one column's keys. */
final class ColumnReader {

	private static final Log logger = LogFactory.getLog(ColumnReader.class);

	private final KeyColumn column;

	private final ZoneId clockZone;

	private volatile @Nullable Boolean zoned;

	private volatile boolean warned;

	ColumnReader(KeyColumn column, ZoneId clockZone) {
		this.column = column;
		this.clockZone = clockZone;
	}

	void readAll(SqlSession session, KeySink sink) {
		session.jdbc().query("select " + column.key() + ", 0 from " + column.table(), keysInto(sink));
	}

	Set<Leniency> leniencies(SqlSession session) {
		return ColumnProbe.run(session.jdbc(), "select " + column.key() + " from " + column.table());
	}

	// A row without a stamp may be of any age. With "or", not every database would use
	// the index.
	void readSince(SqlSession session, Instant since, Timestamp databaseNow, KeySink sink) {
		Stamp stamp = Objects.requireNonNull(column.stamp());
		String from = " from " + column.table() + stamp.join() + " where ";
		Object bound = stamp.lowerBound(since, isZoned(session, stamp), clockZone, Instant.now(), databaseNow);
		session.jdbc()
			.query("select " + column.key() + ", 0" + from + stamp.column() + " >= ? union all select " + column.key()
					+ ", 1" + from + stamp.isUnset(), (statement) -> statement.setObject(1, bound), keysInto(sink));
	}

	// The mapping does not say: the schema may be older than it.
	private boolean isZoned(SqlSession session, Stamp stamp) {
		Boolean known = zoned;
		if (known == null) {
			ResultSetExtractor<Boolean> type = (rows) -> hasZone(rows.getMetaData());
			known = Boolean.TRUE.equals(session.jdbc()
				.query("select " + stamp.column() + " from " + column.table() + stamp.join() + " where 1 = 0", type));
			zoned = known;
		}
		return known;
	}

	private static boolean hasZone(ResultSetMetaData columns) throws SQLException {
		return columns.getColumnType(1) == Types.TIMESTAMP_WITH_TIMEZONE
				|| "timestamptz".equals(columns.getColumnTypeName(1));
	}

	private ResultSetExtractor<Boolean> keysInto(KeySink sink) {
		return (ResultSet rows) -> {
			int type = rows.getMetaData().getColumnType(1);
			while (rows.next()) {
				column.passOn(rows, type, sink);
				if (!warned && rows.getInt(2) == 1) {
					warned = true;
					logger.warn("The table of " + column.label()
							+ " has rows without a time of their last change, which every read of recent keys has to include. Fill that column in; for @LastModifiedDate, add @EnableJpaAuditing and @EntityListeners(AuditingEntityListener.class).");
				}
			}
			return true;
		};
	}

}
