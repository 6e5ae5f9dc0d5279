package dev.bloomstarter.internal.source;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.zone.ZoneRules;
import java.util.Collections;
import java.util.List;

import org.jspecify.annotations.Nullable;

/** Converts between cursors and the values of SQL. */
final class SqlCursors {

	private static final Duration ANOTHER_ZONE = Duration.ofMinutes(15);

	private static final Duration SUMMER_TIME = Duration.ofHours(1);

	private SqlCursors() {
	}

	/**
	 * Returns the earliest value that a column may hold for a time. One without a zone
	 * may hold the database's local time, the JVM's, or UTC, and a local time may have
	 * been put back since. Too early only repeats keys; too late would lose them.
	 */
	static Cursor earliestReading(Instant since, Instant now, Timestamp databaseNow) {
		ZoneRules zone = ZoneId.systemDefault().getRules();
		int offset = zone.getOffset(since).getTotalSeconds();
		int lowest = Math.min(0, Math.min(offset, zone.getOffset(now).getTotalSeconds()));
		Duration ahead = Duration.between(now, databaseNow.toInstant());
		Instant byDatabase = since.plus((ahead.abs().compareTo(ANOTHER_ZONE) > 0) ? ahead.minus(SUMMER_TIME) : ahead);
		return new Cursor(Collections.min(List.of(byDatabase, since.minusSeconds(offset - lowest))));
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
	static Object parameter(Cursor cursor) {
		if (cursor.value() instanceof BigDecimal number && number.scale() <= 0
				&& number.toBigInteger().bitLength() < Long.SIZE) {
			return number.longValue();
		}
		return (cursor.value() instanceof Instant time) ? Timestamp.from(time) : cursor.value();
	}

}
