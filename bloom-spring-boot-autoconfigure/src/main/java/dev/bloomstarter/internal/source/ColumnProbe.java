package dev.bloomstarter.internal.source;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * Asks a database how it compares a column, without reading a row. A letter in a union
 * with none of the column's rows takes on the column's type and collation, and is then
 * compared with its variants.
 */
final class ColumnProbe {

	// Several accents, because a language may count one of them as a letter of its own.
	// They come last, because a character set that lacks them ends the probe.
	private static final List<Variant> VARIANTS = List.of(new Variant("E", Leniency.CASE),
			new Variant("e ", Leniency.TRAILING_SPACES), new Variant("é", Leniency.ACCENTS),
			new Variant("è", Leniency.ACCENTS));

	private ColumnProbe() {
	}

	/**
	 * Returns the differences that the database ignores.
	 * @param select a query of one column, without parameters
	 */
	static Set<Leniency> run(JdbcTemplate jdbc, String select) {
		// On a line of its own, since it may end in a comment.
		String noRows = "select * from (\n" + withoutSemicolon(select) + "\n) bloom_keys where 1 = 0";
		Set<Leniency> found = EnumSet.noneOf(Leniency.class);
		if (!Boolean.TRUE.equals(jdbc.query(noRows, ColumnProbe::isText))) {
			return found;
		}
		String equals = "select count(*) from (select 'e' as probe union all " + noRows
				+ ") bloom_probe where probe = ";
		try {
			for (Variant variant : VARIANTS) {
				if (!found.contains(variant.leniency()) && Long.valueOf(1)
					.equals(jdbc.queryForObject(equals + "'" + variant.text() + "'", Long.class))) {
					found.add(variant.leniency());
				}
			}
		}
		catch (DataAccessException ex) {
			if (found.isEmpty()) {
				throw ex;
			}
		}
		return found;
	}

	private static String withoutSemicolon(String select) {
		String text = select.strip();
		return text.endsWith(";") ? text.substring(0, text.length() - 1) : text;
	}

	// A union would turn a number or a UUID into text of the connection's collation.
	private static boolean isText(ResultSet rows) throws SQLException {
		return ColumnTypes.isText(rows.getMetaData());
	}

	private record Variant(String text, Leniency leniency) {
	}

}
