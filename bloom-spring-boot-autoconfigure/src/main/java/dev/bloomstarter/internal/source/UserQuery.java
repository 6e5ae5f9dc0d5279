package dev.bloomstarter.internal.source;

import java.util.Objects;
import java.util.regex.Pattern;

import org.jspecify.annotations.Nullable;

import org.springframework.jdbc.core.ResultSetExtractor;
import org.springframework.jdbc.core.namedparam.MapSqlParameterSource;

/**
 * A query that the user wrote.
 *
 * @param id the value of {@code :id}, for a template's filter
 */
public record UserQuery(String sql, @Nullable String id) {

	private static final Pattern ID = Pattern.compile("(?<!:):id\\b");

	/** Returns whether a query has the parameter for the id of a template's filter. */
	public static boolean usesId(String query) {
		return ID.matcher(query).find();
	}

	/** Returns it for a probe, which reads no row and so needs no id. */
	String withoutId() {
		return (id != null) ? ID.matcher(sql).replaceAll("null") : sql;
	}

	// A query without parameters is not parsed, so it may contain ':' and '?'.
	<T> T run(SqlSession session, @Nullable Object since, ResultSetExtractor<T> rows) {
		return Objects.requireNonNull((id == null && since == null) ? session.jdbc().query(sql, rows)
				: session.namedJdbc().query(sql, new MapSqlParameterSource("id", id).addValue("since", since), rows));
	}

}
