package dev.bloomstarter.internal.source;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;

import org.jspecify.annotations.Nullable;

/** Converts between cursors and the values of SQL. */
final class SqlCursors {

	private SqlCursors() {
	}

	/** Reads the result of {@code source.cursor-sql}. */
	static Cursor read(ResultSet rows) throws SQLException {
		ResultSetMetaData columns = rows.getMetaData();
		Object value = (columns.getColumnCount() == 1 && rows.next()) ? value(rows, columns) : null;
		if (value == null || rows.next()) {
			throw new SourceException("source.cursor-sql must give one row with one value that is not NULL");
		}
		if (value instanceof String text && text.getBytes(StandardCharsets.UTF_8).length > Cursor.MAX_TEXT_LENGTH) {
			throw new SourceException(
					"source.cursor-sql must give at most " + Cursor.MAX_TEXT_LENGTH + " bytes of text");
		}
		return new Cursor(value);
	}

	// Not as a Timestamp, which would pass through the JVM's time zone.
	private static @Nullable Object value(ResultSet row, ResultSetMetaData columns) throws SQLException {
		return switch (ColumnTypes.hasTimeZone(columns) ? Types.TIMESTAMP_WITH_TIMEZONE : columns.getColumnType(1)) {
			case Types.TIMESTAMP_WITH_TIMEZONE -> row.getObject(1, OffsetDateTime.class);
			case Types.TIMESTAMP -> row.getObject(1, LocalDateTime.class);
			case Types.CHAR, Types.NCHAR, Types.VARCHAR, Types.NVARCHAR, Types.LONGVARCHAR, Types.OTHER ->
				row.getString(1);
			default -> number(row.getObject(1), columns.getColumnTypeName(1));
		};
	}

	private static @Nullable BigDecimal number(@Nullable Object value, String type) {
		if (value != null && !(value instanceof Number)) {
			throw new SourceException(
					"source.cursor-sql gives a " + type + ". Cast it to a timestamp, a number or text");
		}
		return (value != null) ? new BigDecimal(value.toString()) : null;
	}

	// A decimal would keep PostgreSQL from using the index of an integer column.
	static Object parameter(SqlSession session, Cursor cursor) {
		if (cursor.value() instanceof BigDecimal number && number.scale() <= 0
				&& number.toBigInteger().bitLength() < Long.SIZE) {
			return number.longValue();
		}
		return (cursor.value() instanceof Instant time) ? SqlTimes.parameter(session, time) : cursor.value();
	}

}
