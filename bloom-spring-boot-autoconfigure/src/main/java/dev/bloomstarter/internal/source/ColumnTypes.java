package dev.bloomstarter.internal.source;

import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Set;

import dev.bloomstarter.internal.hash.KeyForm;

/**
 * Classifies the first column of a result where JDBC's type codes fall short. It goes by
 * the type's name and not by a {@link Dialect}, since related databases share these
 * types.
 */
final class ColumnTypes {

	private static final Set<Integer> TEXT = Set.of(Types.CHAR, Types.VARCHAR, Types.LONGVARCHAR, Types.NCHAR,
			Types.NVARCHAR, Types.LONGNVARCHAR);

	private ColumnTypes() {
	}

	/** Returns whether it is text with a collation, which a UUID is not. */
	static boolean isText(ResultSetMetaData columns) throws SQLException {
		String name = String.valueOf(columns.getColumnTypeName(1));
		return name.contains("citext")
				|| (TEXT.contains(columns.getColumnType(1)) && form(columns) != KeyForm.UUID_TEXT);
	}

	static KeyForm form(ResultSetMetaData columns) throws SQLException {
		String name = columns.getColumnTypeName(1);
		if ("uuid".equalsIgnoreCase(name) || "uniqueidentifier".equalsIgnoreCase(name)) {
			return KeyForm.UUID_TEXT;
		}
		return switch (columns.getColumnType(1)) {
			case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT, Types.NUMERIC, Types.DECIMAL ->
				KeyForm.NUMBER;
			case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY -> KeyForm.BYTES;
			default -> KeyForm.AS_GIVEN;
		};
	}

	static boolean hasTimeZone(ResultSetMetaData columns) throws SQLException {
		return columns.getColumnType(1) == Types.TIMESTAMP_WITH_TIMEZONE
				|| "timestamptz".equals(columns.getColumnTypeName(1));
	}

	/** Returns whether the database pads values of this type with spaces. */
	static boolean isPadded(int type) {
		return type == Types.CHAR || type == Types.NCHAR;
	}

}
