package dev.bloomstarter.internal.source;

import java.sql.ResultSet;
import java.sql.SQLException;

import dev.bloomstarter.internal.feed.KeySink;
import dev.bloomstarter.internal.hash.KeyForm;
import org.jspecify.annotations.Nullable;

import org.springframework.jdbc.core.ResultSetExtractor;
import org.springframework.util.StringUtils;

/**
 * A column that holds keys. Its names are SQL, quoted where they have to be.
 *
 * @param table a table's name, perhaps with its schema, or a query in parentheses
 * @param key selects the key from the table, whose alias is {@code k}
 * @param field {@code null} unless the keys are an entity's
 */
public record KeyColumn(String table, String column, String key, @Nullable Field field) {

	String select() {
		return "select " + key + " from " + table + " k";
	}

	ResultSetExtractor<Boolean> keysInto(KeySink sink) {
		return (field == null) ? new SqlKeys(sink) : (rows) -> {
			boolean padded = ColumnTypes.isPadded(rows.getMetaData().getColumnType(1));
			while (rows.next()) {
				field.readKey(rows, padded, sink);
			}
			return true;
		};
	}

	/** Turns the first column of a row into a key. */
	public interface Reader {

		@Nullable Object read(ResultSet row) throws SQLException;

	}

	/**
	 * The field of an entity.
	 *
	 * @param form how its values spell a key, whatever the column stores
	 */
	public record Field(String label, KeyForm form, Reader reader) {

		private void readKey(ResultSet row, boolean padded, KeySink sink) {
			Object value;
			try {
				value = reader.read(row);
			}
			// Its message may quote the key.
			catch (SQLException | RuntimeException ex) {
				throw new SourceException("the column of " + label + " has a value that cannot be converted ("
						+ ex.getClass().getSimpleName() + "). Load the entities to see which");
			}
			if (value == null) {
				sink.skipNull();
				return;
			}
			sink.accept(value);
			// A loaded entity has the padding, and callers do not.
			if (padded && value instanceof String text && text.endsWith(" ")) {
				sink.accept(StringUtils.trimTrailingCharacter(text, ' '));
			}
		}

	}

}
