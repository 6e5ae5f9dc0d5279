package dev.bloomstarter.internal.source;

import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import dev.bloomstarter.internal.feed.KeySink;
import org.jspecify.annotations.Nullable;

import org.springframework.jdbc.BadSqlGrammarException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.ResultSetExtractor;

/**
 * The change marker of MySQL and MariaDB: the time at which a row's latest statement
 * began. A transaction may commit long after that, so a second read takes the rows that
 * are not committed yet. It cannot replace the first, since it hides the old key of an
 * update that may still be rolled back.
 */
final class MySqlMarker implements ChangeMarker {

	// The hints keep the comparison out of any zone, whose hours may come twice.
	static final MySqlMarker MYSQL = new MySqlMarker("select /*+ set_var(time_zone = '+00:00') */ ",
			"select space from information_schema.innodb_tablespaces_brief");

	static final MySqlMarker MARIADB = new MySqlMarker("set statement time_zone = '+00:00' for select ",
			"select table_id from information_schema.innodb_sys_tables");

	// The cursor of an empty table. A dump may be about to fill that, with old marks.
	private static final long ALL_ROWS = 0;

	private static final String MARKER = "bloom_changed timestamp(6) null";

	private static final Pattern MARKED = Pattern.compile(
			"(?im)^\\s*[`\"]?bloom_changed[`\"]? timestamp.* default current_timestamp\\S* on update current_timestamp");

	private static final Pattern HAS_COLUMN = Pattern.compile("(?im)^\\s*[`\"]?bloom_changed[`\"]? ");

	private static final Pattern CASCADE = Pattern
		.compile("(?im)FOREIGN KEY (\\(.*?\\)) REFERENCES .* ON UPDATE CASCADE");

	private final String selectInUtc;

	private final String selectIds;

	private MySqlMarker(String selectInUtc, String selectIds) {
		this.selectInUtc = selectInUtc;
		this.selectIds = selectIds;
	}

	@Override
	public Survey survey(SqlSession session, KeyColumn column, Duration overlap) {
		JdbcTemplate jdbc = session.jdbc();
		List<String> name = SqlNames.parts(column.table());
		String schema = (name.size() > 1) ? name.get(0) : null;
		String table = name.get(name.size() - 1);
		List<Facts> found = jdbc
			.query("select table_schema, table_type, unix_timestamp(create_time), unix_timestamp(), exists(select 1 from "
					+ column.table()
					+ ") from information_schema.tables where table_schema = coalesce(?, database()) and table_name = ?",
					(row, index) -> new Facts(row.getString(1), row.getString(2), row.getLong(3), row.getLong(4),
							row.getBoolean(5)),
					schema, table);
		if (found.size() != 1 || !"BASE TABLE".equals(found.get(0).type())) {
			return Survey.unmarkable("", "rows come from a view or a versioned table");
		}
		Facts facts = found.get(0);
		String definition = String
			.join("",
					ifPermitted(
							() -> jdbc.query("show create table " + column.table(), (row, index) -> row.getString(2))))
			.replaceFirst(" AUTO_INCREMENT=\\d+", "");
		// Two tables of one second have one time of creation, but not one id.
		String path = facts.schema() + "/" + table;
		List<String> ids = ifPermitted(() -> jdbc.query(selectIds + " where name = ? or name like ? order by 1",
				(row, index) -> row.getString(1), path, path + "#%"));
		String identity = facts.created() + definition + ids;
		String obstacle = obstacle(definition, SqlNames.parts(column.column()).get(0), !ids.isEmpty());
		if (obstacle != null) {
			return Survey.unmarkable(identity, obstacle);
		}
		if (!MARKED.matcher(definition).find()) {
			return Survey.unmarked(identity, false, migration(column.table(), HAS_COLUMN.matcher(definition).find()));
		}
		return Survey.marked(identity,
				Long.toString(facts.hasRows() ? Math.max(ALL_ROWS, facts.now() - overlap.toSeconds() - 1) : ALL_ROWS),
				false);
	}

	private static List<String> ifPermitted(Supplier<List<String>> query) {
		try {
			return query.get();
		}
		catch (BadSqlGrammarException denied) {
			return List.of();
		}
	}

	private static @Nullable String obstacle(String definition, String column, boolean hasIds) {
		if (definition.isEmpty()) {
			return "the table's definition may not be read";
		}
		if (definition.contains("PARTITION BY") && !hasIds) {
			return "partitions can be exchanged unseen, for lack of the PROCESS privilege";
		}
		String key = "(?i)(?<!\\w)" + Pattern.quote(column) + "(?!\\w)";
		boolean generated = Pattern.compile(key + ".* GENERATED ALWAYS ").matcher(definition).find();
		boolean cascades = CASCADE.matcher(definition)
			.results()
			.anyMatch((foreignKey) -> generated || Pattern.compile(key).matcher(foreignKey.group(1)).find());
		return cascades ? "ON UPDATE CASCADE changes the key" : null;
	}

	// In two steps, or all rows would get this time and count as recent.
	private static Stream<String> migration(String table, boolean hasColumn) {
		String alter = "alter table " + table;
		return Stream
			.of(alter + " add column " + MARKER + " invisible, add index bloom_changed (bloom_changed)",
					alter + " modify " + MARKER
							+ " default current_timestamp(6) on update current_timestamp(6) invisible")
			.skip(hasColumn ? 1 : 0);
	}

	@Override
	public boolean readBetween(SqlSession session, KeyColumn column, String from, String to, KeySink sink)
			throws SQLException {
		if (!from.matches("\\d{1,18}")
				|| (Long.parseLong(to) != ALL_ROWS && Long.parseLong(to) < Long.parseLong(from))) {
			return false;
		}
		String query = select(column)
				+ ((Long.parseLong(from) == ALL_ROWS) ? "" : " where k.bloom_changed >= from_unixtime(" + from + ")");
		session.jdbc().query(query, column.keysInto(sink));
		readDirty(session, query, column.keysInto(sink));
		return true;
	}

	@Override
	public void readUncommitted(SqlSession session, KeyColumn column, KeySink sink) throws SQLException {
		readDirty(session, select(column) + " where k.bloom_changed is not null", column.keysInto(sink));
	}

	private String select(KeyColumn column) {
		return selectInUtc + column.key() + " from " + column.table() + " k";
	}

	// The level holds for the next transaction alone.
	private static void readDirty(SqlSession session, String query, ResultSetExtractor<Boolean> keys)
			throws SQLException {
		session.commit();
		session.jdbc().execute("set transaction isolation level read uncommitted");
		session.jdbc().query(query, keys);
	}

	private record Facts(String schema, String type, long created, long now, boolean hasRows) {
	}

}
