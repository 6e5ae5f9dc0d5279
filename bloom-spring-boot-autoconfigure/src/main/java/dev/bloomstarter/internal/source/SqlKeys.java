package dev.bloomstarter.internal.source;

import java.sql.Clob;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Locale;
import java.util.UUID;

import dev.bloomstarter.internal.feed.KeySink;
import dev.bloomstarter.internal.hash.KeyForm;
import org.jspecify.annotations.Nullable;

import org.springframework.jdbc.core.ResultSetExtractor;
import org.springframework.util.StringUtils;

/** Turns the rows of a query into the keys that Java callers use. */
record SqlKeys(KeySink sink) implements ResultSetExtractor<Boolean> {

	@Override
	public Boolean extractData(ResultSet rows) throws SQLException {
		ResultSetMetaData columns = rows.getMetaData();
		if (columns.getColumnCount() != 1) {
			throw new IllegalArgumentException(
					"The query returns " + columns.getColumnCount() + " columns. Select the key alone.");
		}
		int type = columns.getColumnType(1);
		boolean uuid = ColumnTypes.form(columns) == KeyForm.UUID_TEXT;
		while (rows.next()) {
			Object key = key(rows, type);
			if (key == null) {
				sink.skipNull();
				continue;
			}
			// SQL Server gives a UUID as text in upper case.
			sink.accept((uuid && key instanceof String text) ? text.toLowerCase(Locale.ROOT) : key);
		}
		return true;
	}

	private static @Nullable Object key(ResultSet row, int type) throws SQLException {
		Object value = row.getObject(1);
		if (value instanceof String text && ColumnTypes.isPadded(type)) {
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
