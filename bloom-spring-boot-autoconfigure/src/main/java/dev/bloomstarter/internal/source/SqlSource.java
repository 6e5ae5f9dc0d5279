package dev.bloomstarter.internal.source;

import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.regex.Pattern;

import dev.bloomstarter.internal.feed.KeySink;
import org.jspecify.annotations.Nullable;

import org.springframework.jdbc.core.namedparam.MapSqlParameterSource;
import org.springframework.util.function.SingletonSupplier;

/** Keys from queries of one column. Needs spring-jdbc. */
public final class SqlSource implements CursorSource, SourceById {

	private static final Pattern ID = Pattern.compile("(?<!:):id\\b");

	private final SingletonSupplier<Database> database;

	private final SqlQueries queries;

	private final boolean followed;

	private final Duration overlap;

	private final @Nullable String id;

	// Shared by a template's filters, which all read one column.
	private final AtomicReference<@Nullable Set<Leniency>> leniencies;

	public SqlSource(Supplier<Database> database, SqlQueries queries, boolean followed, Duration overlap) {
		this.overlap = overlap;
		this.database = SingletonSupplier.of(database);
		this.queries = queries;
		this.followed = followed;
		this.id = null;
		this.leniencies = new AtomicReference<>();
	}

	private SqlSource(SqlSource template, String id) {
		this.database = template.database;
		this.queries = template.queries;
		this.followed = template.followed;
		this.overlap = template.overlap;
		this.id = id;
		this.leniencies = template.leniencies;
	}

	public static boolean usesId(String query) {
		return ID.matcher(query).find();
	}

	public SqlQueries queries() {
		return queries;
	}

	@Override
	public KeySource forId(String id) {
		return new SqlSource(this, id);
	}

	@Override
	public void open() {
		database.obtain();
	}

	@Override
	public Executor queue(Executor threads) {
		return database.obtain().scans(threads);
	}

	// A query for recent keys that was wrong has left keys out, so it counts too. A
	// cursor by the clock holds only in the zone where it was taken.
	@Override
	public String fingerprint() {
		return KeySource.fingerprintOf((id != null) ? "sql for " + id : "sql", queries.all(), queries.catchUp(),
				queries.cursor(), queries.dataSource(),
				(followed && queries.cursor() == null) ? ZoneId.systemDefault().normalized() : null);
	}

	@Override
	public String readAll(KeySink sink) throws SQLException {
		return scan(sink, (session) -> {
			if (id != null) {
				session.namedJdbc().query(queries.all(), parameters(), new SqlKeys(sink));
			}
			else {
				session.jdbc().query(queries.all(), new SqlKeys(sink));
			}
			return fingerprint();
		});
	}

	@Override
	public boolean canCatchUp() {
		return queries.catchUp() != null;
	}

	@Override
	public boolean hasOwnCursor() {
		return queries.cursor() != null;
	}

	@Override
	public void readSince(Instant since, KeySink sink) throws SQLException {
		scan(sink,
				(session) -> readKeys(session, SqlCursors.earliestReading(since, Instant.now(), session.time()), sink));
	}

	@Override
	public void checkCatchUp(KeySink discard) throws SQLException {
		if (hasOwnCursor()) {
			scan(discard, (session) -> readKeys(session, takeCursor(session), discard));
		}
		else if (canCatchUp()) {
			readSince(Instant.now().plus(Duration.ofDays(1)), discard);
		}
	}

	@Override
	public Set<Leniency> leniencies(KeySink discard) throws SQLException {
		Set<Leniency> known = leniencies.get();
		if (known == null) {
			// The probe reads no row, so it needs no id.
			String select = (id != null) ? ID.matcher(queries.all()).replaceAll("null") : queries.all();
			known = database.obtain().borrow(discard, (session) -> ColumnProbe.run(session.jdbc(), select));
			leniencies.set(known);
		}
		return known;
	}

	@Override
	public Cursor readFrom(@Nullable Cursor from, KeySink sink) throws SQLException {
		return scan(sink, (session) -> readFrom(session, from, sink));
	}

	@Override
	public Cursor poll(Cursor from, KeySink sink) throws SQLException, InterruptedException {
		return database.obtain().poll(sink, (session) -> {
			session.checkIsPrimary();
			return readFrom(session, from, sink);
		});
	}

	@Override
	public void endReads() {
		database.obtain().releaseConnection();
	}

	private <T> T scan(KeySink sink, SqlSession.Queries<T> work) throws SQLException {
		return database.obtain().scan(followed, sink, work);
	}

	private Cursor readFrom(SqlSession session, @Nullable Cursor from, KeySink sink)
			throws SQLException {
		Cursor next = takeCursor(session);
		if (from != null && !next.isBehind(from)) {
			readKeys(session, from, sink);
		}
		return next;
	}

	private Cursor takeCursor(SqlSession session) throws SQLException {
		String query = queries.cursor();
		if (query != null) {
			return Objects
				.requireNonNull((id != null) ? session.namedJdbc().query(query, parameters(), SqlCursors::read)
						: session.jdbc().query(query, SqlCursors::read));
		}
		Instant now = Instant.now();
		return SqlCursors.earliestReading(now.minus(this.overlap), now, session.time());
	}

	private boolean readKeys(SqlSession session, Cursor since, KeySink sink) {
		session.namedJdbc()
			.query(Objects.requireNonNull(queries.catchUp()),
					parameters().addValue("since", SqlCursors.parameter(since)), new SqlKeys(sink));
		return true;
	}

	private MapSqlParameterSource parameters() {
		return (id != null) ? new MapSqlParameterSource("id", id) : new MapSqlParameterSource();
	}

}
