package dev.bloomstarter.internal.source;

import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;

import dev.bloomstarter.internal.feed.KeySink;
import org.jspecify.annotations.Nullable;

/** Reads a table's column, and its recent keys by the change marker if that counts. */
final class TableReader implements KeyReader {

	private static final String NO_MARKER = "Set source.catch-up-sql, since this database has no change marker";

	private final Database database;

	private final SqlSession.Queries<KeyColumn> findColumn;

	private final Duration overlap;

	private volatile @Nullable KeyColumn column;

	private volatile ChangeMarker.@Nullable Survey survey;

	private volatile @Nullable Idle idle;

	private volatile KeySource.Exactness exactness = KeySource.Exactness.UNKNOWN;

	TableReader(Database database, SqlSession.Queries<KeyColumn> findColumn, Duration overlap) {
		this.database = database;
		this.findColumn = findColumn;
		this.overlap = overlap;
	}

	@Override
	public Database database() {
		return database;
	}

	private KeyColumn column(SqlSession session) throws SQLException {
		KeyColumn known = column;
		if (known == null) {
			known = findColumn.run(session);
			column = known;
		}
		return known;
	}

	@Override
	public void readAll(SqlSession session, KeySink sink) throws SQLException {
		KeyColumn keys = column(session);
		session.jdbc().query(keys.select(), keys.keysInto(sink));
	}

	@Override
	public long count(SqlSession session, KeySink discard) throws SQLException {
		KeyColumn keys = column(session);
		return Objects.requireNonNull(session.jdbc()
			.queryForObject("select count(k." + keys.column() + ") from " + keys.table() + " k", Long.class));
	}

	@Override
	public void readUncommitted(KeySink sink) throws SQLException {
		ChangeMarker.Survey latest = survey;
		if (latest != null && latest.cursor() != null && !latest.exact()) {
			database.scan(true, sink, (session) -> {
				Objects.requireNonNull(session.dialect().marker()).readUncommitted(session, column(session), sink);
				return true;
			});
		}
	}

	@Override
	public ColumnRules rules(SqlSession session) throws SQLException {
		KeyColumn keys = column(session);
		ColumnRules rules = ColumnProbe.run(session.jdbc(), keys.select());
		KeyColumn.Field field = keys.field();
		return (field != null) ? new ColumnRules(rules.folds(), field.form(), rules.joinsMore()) : rules;
	}

	@Override
	public String tableIdentity(SqlSession session) throws SQLException {
		ChangeMarker.Survey found = survey(session);
		return (found != null) ? found.identity() : "";
	}

	private ChangeMarker.@Nullable Survey survey(SqlSession session) throws SQLException {
		ChangeMarker marker = session.dialect().marker();
		KeyColumn keys = column(session);
		return (marker != null && !keys.table().startsWith("(")) ? marker.survey(session, keys, overlap) : null;
	}

	@Override
	public @Nullable String readFrom(SqlSession session, @Nullable String from, KeySink sink) throws SQLException {
		ChangeMarker.Survey found = survey(session);
		survey = found;
		idle = null;
		String cursor = (found != null) ? found.cursor() : null;
		exactness = (found == null || !found.exact()) ? KeySource.Exactness.INEXACT
				: (cursor != null) ? KeySource.Exactness.EXACT : KeySource.Exactness.AFTER_MIGRATION;
		if (found == null || cursor == null) {
			// After a change of the table, a load asks the column again how it compares.
			String position = new History("", (found != null) ? found.identity() : "").positionOf(ALL_KEYS);
			if (position.equals(from)) {
				readAll(session, sink);
			}
			return (from == null || position.equals(from)) ? position : null;
		}
		History history = new History(session.server(), found.identity());
		if (from != null) {
			String since = history.cursorOf(from);
			if (since == null || !Objects.requireNonNull(session.dialect().marker())
				.readBetween(session, column(session), since, cursor, sink)) {
				return null;
			}
		}
		String position = history.positionOf(cursor);
		idle = found.exact() ? new Idle(position, new Dialect.Commits(session.server(), cursor)) : null;
		return position;
	}

	// A change of the table or its marker is a commit too.
	@Override
	public boolean isUnchangedSince(String position) {
		Idle known = idle;
		if (known == null || !known.position().equals(position)) {
			return false;
		}
		boolean unchanged = database.polls()
			.ask((session) -> known.commits().equals(session.dialect().commits(session.jdbc())));
		if (!unchanged) {
			idle = null;
		}
		return unchanged;
	}

	@Override
	public @Nullable String migration() {
		ChangeMarker.Survey latest = survey;
		return (latest != null) ? latest.migration() : null;
	}

	@Override
	public KeySource.Exactness exactness() {
		return exactness;
	}

	@Override
	public String cure() {
		ChangeMarker.Survey latest = survey;
		return (latest != null) ? latest.cure() : NO_MARKER;
	}

	/** A position, and what the server had committed by then. */
	private record Idle(String position, Dialect.Commits commits) {
	}

}
