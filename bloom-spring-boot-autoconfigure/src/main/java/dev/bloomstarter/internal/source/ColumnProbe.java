package dev.bloomstarter.internal.source;

import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Set;

import dev.bloomstarter.internal.hash.Fold;
import dev.bloomstarter.internal.hash.KeyForm;
import org.jspecify.annotations.Nullable;

import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.UncategorizedSQLException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.ResultSetExtractor;
import org.springframework.util.StringUtils;

/**
 * Asks a database how it compares a column, without reading a row. A text in a union with
 * none of the column's rows takes on the column's type and collation, and is then
 * compared with its variants.
 */
final class ColumnProbe {

	// Several accents, because a language may count one of them as a letter of its own.
	// The pairs without a fold are those of languages' own rules, and of ICU's options
	// for punctuation and numbers. A character set that lacks a character ends the probe,
	// so they are in the order ASCII, Latin-1, Unicode.
	private static final List<Pair> PAIRS = List.of(new Pair("e", "E", Fold.CASE),
			new Pair("e", "e ", Fold.TRAILING_SPACES), new Pair("ab", "a-b", null), new Pair("a1", "a01", null),
			new Pair("v", "w", null), new Pair("i", "j", null), new Pair("i", "y", null),
			new Pair("e", "é", Fold.ACCENTS), new Pair("e", "è", Fold.ACCENTS), new Pair("ue", "ü", null),
			new Pair("aa", "å", null), new Pair("y", "ü", null), new Pair("ä", "æ", null),
			new Pair("é", "e\u0301", Fold.ACCENTS));

	// Only latin1_swedish_ci joins these. It was MySQL's default for so long that it says
	// nothing about a column's language, and is accepted.
	private static final Pair OLD_DEFAULT = new Pair("[", "å", null);

	private static final int MYSQL_MIXED_COLLATIONS = 1267;

	private static final int MYSQL_DENIED = 1142;

	private final JdbcTemplate jdbc;

	private final String noRows;

	private ColumnProbe(JdbcTemplate jdbc, String select) {
		this.jdbc = jdbc;
		// On a line of its own, since it may end in a comment.
		this.noRows = "select * from (\n" + StringUtils.trimTrailingCharacter(select.strip(), ';')
				+ "\n) bloom_keys where 1 = 0";
	}

	/**
	 * Returns what the database tells, which is nothing about a query that cannot stand
	 * in a subquery.
	 * @param select a query of one column, without parameters
	 */
	static ColumnRules run(JdbcTemplate jdbc, String select) {
		return new ColumnProbe(jdbc, select).run();
	}

	private ColumnRules run() {
		ColumnRules found = ColumnRules.EXACT;
		try {
			ResultSetExtractor<Boolean> isText = (rows) -> ColumnTypes.isText(rows.getMetaData());
			// A union would turn a number or a UUID into text of the connection's
			// collation.
			if (!Boolean.TRUE.equals(jdbc.query(noRows, isText))) {
				ResultSetExtractor<KeyForm> form = (rows) -> ColumnTypes.form(rows.getMetaData());
				return new ColumnRules(Set.of(), Objects.requireNonNull(jdbc.query(noRows, form)), null);
			}
			for (Pair pair : PAIRS) {
				if (joins(pair) && (pair.fold() != null || !joins(OLD_DEFAULT))) {
					found = found.and(pair.rules());
				}
			}
		}
		catch (BadSqlGrammarException | DataIntegrityViolationException | UncategorizedSQLException ex) {
			// A lock, or a connection that has failed, is no answer.
			if (!(ex.getCause() instanceof SQLException cause) || !isRefusal(cause)) {
				throw ex;
			}
		}
		return found;
	}

	// SQL's classes for features, data and syntax, H2's and SQL Server's, and MySQL's
	// illegal mix of collations. A table or a permission that is missing may yet come.
	private static boolean isRefusal(SQLException failure) {
		String state = String.valueOf(failure.getSQLState());
		return (state.matches("(0A|22|42|90|S0).*") || failure.getErrorCode() == MYSQL_MIXED_COLLATIONS)
				&& !state.matches("42P01|42703|42501|42S.*|S0002") && failure.getErrorCode() != MYSQL_DENIED;
	}

	// Not in a where clause, which MariaDB moves into the union, away from the collation.
	private boolean joins(Pair pair) {
		return Long.valueOf(1)
			.equals(jdbc.queryForObject("select count(case when probe = '" + pair.other()
					+ "' then 1 end) from (select '" + pair.one() + "' as probe union all " + noRows + ") bloom_probe",
					Long.class));
	}

	private record Pair(String one, String other, @Nullable Fold fold) {

		ColumnRules rules() {
			return (fold != null) ? new ColumnRules(Set.of(fold), KeyForm.AS_GIVEN, null)
					: new ColumnRules(Set.of(), KeyForm.AS_GIVEN, "'" + one + "' for '" + other + "'");
		}

	}

}
