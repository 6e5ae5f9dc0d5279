package dev.bloomstarter.internal.source;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import dev.bloomstarter.internal.feed.KeySink;

import org.springframework.util.StringUtils;

/**
 * The change marker of PostgreSQL 13 and later: a trigger writes the id of the
 * transaction. The cursor is the server's snapshot, which says exactly which ids had
 * ended, so each row is read once, however late it is committed.
 */
final class PostgresMarker implements ChangeMarker {

	private static final Pattern SNAPSHOT = Pattern.compile("\\d{1,18}:(\\d{1,18}):([\\d,]*)");

	// One row for the table, and one for each partition or child. A trigger for one
	// column
	// does not fire when another trigger sets that column, so then it has to cover all.
	// Disabling a trigger for a while gives its row a new xmin. The subquery on the table
	// only takes its lock.
	private static final String SURVEY = """
			with recursive tree(id) as (
			  select cast(cast(? as text) as regclass)::oid
			  union select inhrelid from pg_inherits join tree on inhparent = id)
			select c.oid::regclass::text, c.relkind in ('r', 'p'), c.relispartition and c.oid <> (select id from tree limit 1),
			  quote_ident(a.attname), quote_ident('bloom_changed_' || a.attname), quote_ident('bloom_changed_' || c.relname),
			  indirect, marks is not null and m.attnum is not null,
			  concat_ws(' ', c.oid, c.relfilenode, a.attnum, a.atttypid, a.attcollation, m.attnum, marks),
			  pg_current_snapshot()::text, (select 1 from %s limit 0)
			from tree join pg_class c on c.oid = id
			join pg_attribute a on a.attrelid = id and a.attname = (parse_ident(?))[1]::name
			left join pg_attribute m on m.attrelid = id and m.attname = 'bloom_changed' and m.atttypid = 'xid8'::regtype,
			lateral (select a.attgenerated <> '' or exists(select from pg_trigger t join pg_proc p on p.oid = tgfoid
			  where tgrelid = id and tgtype & 19 = 19 and proname <> 'bloom_mark_changed') as indirect) i,
			lateral (select string_agg(t.oid || '.' || t.xmin, ',' order by t.oid) as marks
			  from pg_trigger t join pg_proc p on p.oid = tgfoid
			  where tgrelid = id and tgtype & 23 = 23 and tgenabled = 'A' and tgqual is null
			  and proname = 'bloom_mark_changed' and prosrc ~* '^\\s*begin\\s+new.bloom_changed\\s*:?=\\s*pg_current_xact_id'
			  and (tgattr::text = '' or (a.attnum = any(tgattr) and not indirect))) t
			order by c.oid <> (select id from tree limit 1), c.oid""";

	@Override
	public Survey survey(SqlSession session, KeyColumn column, Duration overlap) {
		List<Relation> tree = session.jdbc()
			.query(SURVEY.formatted(column.table()),
					(row, index) -> new Relation(row.getString(1), row.getBoolean(2), row.getBoolean(3),
							row.getString(4), row.getString(5), row.getString(6), row.getBoolean(7), row.getBoolean(8),
							row.getString(9), row.getString(10)),
					column.table(), column.column());
		String identity = tree.stream().map(Relation::identity).collect(Collectors.joining(";"));
		if (tree.isEmpty() || !tree.stream().allMatch(Relation::isTable)) {
			return Survey.unmarkable(identity, "rows come from a view or a foreign table");
		}
		return tree.stream().allMatch(Relation::marked) ? Survey.marked(identity, tree.get(0).snapshot(), true)
				: Survey.unmarked(identity, true, migration(tree));
	}

	// A partition gets its parent's index and trigger, and an inheriting table does not.
	// "Always" makes the trigger fire for logical replication too.
	private static Stream<String> migration(List<Relation> tree) {
		Relation root = tree.get(0);
		String columns = tree.stream().anyMatch(Relation::setIndirectly) ? "" : " of " + root.column();
		return Stream.concat(
				Stream.of("alter table " + root.name() + " add column if not exists bloom_changed xid8",
						"create or replace function bloom_mark_changed() returns trigger language plpgsql as"
								+ " 'begin new.bloom_changed := pg_current_xact_id(); return new; end'"),
				tree.stream()
					.filter((table) -> !table.isPartition())
					.flatMap((table) -> Stream.of(
							"create index if not exists " + table.index() + " on " + table.name()
									+ " (bloom_changed) where bloom_changed is not null",
							"drop trigger if exists " + table.trigger() + " on " + table.name(),
							"create trigger " + table.trigger() + " before insert or update" + columns + " on "
									+ table.name() + " for each row execute function bloom_mark_changed()",
							"alter table " + table.name() + " enable always trigger " + table.trigger())));
	}

	// The query bounds itself by its own snapshot, since a row may have got a later mark
	// by
	// now. That leaves out marks which a dump has brought, and the rows of open
	// transactions. The ids are literals: after a bulk change, a plan that is kept for
	// any
	// parameters would scan the table.
	@Override
	public boolean readBetween(SqlSession session, KeyColumn column, String from, String to, KeySink sink) {
		Matcher before = SNAPSHOT.matcher(from);
		Matcher now = SNAPSHOT.matcher(to);
		if (!before.matches() || !now.matches() || Long.parseLong(now.group(1)) < Long.parseLong(before.group(1))) {
			return false;
		}
		List<String> conditions = new ArrayList<>();
		conditions.add(">= '" + before.group(1) + "' and k.bloom_changed < pg_snapshot_xmax(pg_current_snapshot())");
		Set<String> ended = StringUtils.commaDelimitedListToSet(before.group(2));
		for (String open : StringUtils.commaDelimitedListToSet(now.group(2))) {
			if (ended.remove(open)) {
				conditions.add("= '" + open + "' and pg_visible_in_snapshot('" + open + "', pg_current_snapshot())");
			}
		}
		if (!ended.isEmpty()) {
			conditions.add("= any('{" + String.join(",", ended) + "}')");
		}
		session.jdbc()
			.query(conditions.stream()
				.map((condition) -> column.select() + " where k.bloom_changed " + condition)
				.collect(Collectors.joining(" union all ")), column.keysInto(sink));
		return true;
	}

	private record Relation(String name, boolean isTable, boolean isPartition, String column, String trigger,
			String index, boolean setIndirectly, boolean marked, String identity, String snapshot) {
	}

}
