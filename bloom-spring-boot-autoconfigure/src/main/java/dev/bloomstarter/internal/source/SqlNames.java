package dev.bloomstarter.internal.source;

import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.util.CollectionUtils;

/** Finds the table and the column that a user has named, and quotes their names. */
public final class SqlNames {

	private static final String PART = "\"(?:[^\"]|\"\")++\"|`(?:[^`]|``)++`|[^.]++";

	private static final Pattern QUALIFIED = Pattern.compile("(?:(" + PART + ")\\.)?(" + PART + ")");

	private static final int MAX_LENGTH = 300;

	private SqlNames() {
	}

	/**
	 * Returns a name's one or two parts without their quotes, or none if it is no name.
	 */
	public static List<String> parts(String name) {
		Matcher parts = QUALIFIED.matcher(name.strip());
		if (name.length() > MAX_LENGTH || name.strip().chars().anyMatch(Character::isISOControl) || !parts.matches()) {
			return List.of();
		}
		return Stream.of(parts.group(1), parts.group(2)).filter(Objects::nonNull).map(SqlNames::unquote).toList();
	}

	private static String unquote(String part) {
		String quote = part.substring(0, 1);
		boolean quoted = "\"`".contains(quote) && part.length() > 2 && part.endsWith(quote);
		return quoted ? part.substring(1, part.length() - 1).replace(quote + quote, quote) : part;
	}

	/** Returns whether two names may mean one table. A schema counts if both have one. */
	public static boolean mayBeSame(String one, String other) {
		List<String> first = parts(one.toLowerCase(Locale.ROOT));
		List<String> second = parts(other.toLowerCase(Locale.ROOT));
		return (first.size() == second.size()) ? first.equals(second)
				: Objects.equals(CollectionUtils.lastElement(first), CollectionUtils.lastElement(second));
	}

	static KeyColumn find(SqlSession session, String table, String column) throws SQLException {
		String foundTable = spell(session, table, (name) -> "select 1 from " + name,
				"source.table is " + table + ", and no table of that name exists, or it may not be read");
		String foundColumn = spell(session, column, (name) -> "select k." + name + " from " + foundTable + " k",
				"source.column is " + column + ", and no column of that name exists in " + table
						+ ", or it may not be read. For an expression, use source.sql");
		return new KeyColumn(foundTable, foundColumn, "k." + foundColumn, null);
	}

	// As it was typed, or else in the letter case that the database gives unquoted names.
	// A query finds what the application's own would: by the search path, or a synonym.
	private static String spell(SqlSession session, String name, UnaryOperator<String> query, String problem)
			throws SQLException {
		DatabaseMetaData database = session.metaData();
		String quote = database.getIdentifierQuoteString().strip();
		String typed = parts(name).stream()
			.map((part) -> quote + part.replace(quote, quote + quote) + quote)
			.collect(Collectors.joining("."));
		String folded = database.storesUpperCaseIdentifiers() ? typed.toUpperCase(Locale.ROOT)
				: typed.toLowerCase(Locale.ROOT);
		BadSqlGrammarException refusal = null;
		for (String spelling : new LinkedHashSet<>(List.of(typed, folded))) {
			try {
				session.jdbc().query(query.apply(spelling) + " where 1 = 0", (row) -> {
				});
				return spelling;
			}
			catch (BadSqlGrammarException ex) {
				if (SqlSession.isRowSecurity(ex)) {
					throw ex;
				}
				refusal = ex;
				session.beginAgain();
			}
		}
		throw new SourceException(
				problem + " (" + Objects.requireNonNull(refusal).getMostSpecificCause().getMessage() + ")");
	}

}
