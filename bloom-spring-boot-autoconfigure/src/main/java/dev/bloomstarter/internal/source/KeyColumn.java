package dev.bloomstarter.internal.source;

import java.sql.ResultSet;
import java.sql.SQLException;

import dev.bloomstarter.internal.feed.KeySink;
import org.jspecify.annotations.Nullable;

import org.springframework.util.StringUtils;

/**
 * A column that holds keys.
 *
 * @param label the field that it belongs to
 * @param key the SQL that selects it
 * @param table the SQL for its table
 * @param stamp {@code null} if nothing tells when a row was written
 */
public record KeyColumn(String label, Database database, String key, String table, Reader reader,
		@Nullable Stamp stamp) {

	void readKey(ResultSet row, int type, KeySink sink) {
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
		// The database pads these. A loaded entity has the padding, and callers do not.
		if (ColumnTypes.isPadded(type) && value instanceof String text && text.endsWith(" ")) {
			sink.accept(StringUtils.trimTrailingCharacter(text, ' '));
		}
	}

	/** Turns the first column of a row into a key. */
	public interface Reader {

		@Nullable Object read(ResultSet row) throws SQLException;

	}

}
