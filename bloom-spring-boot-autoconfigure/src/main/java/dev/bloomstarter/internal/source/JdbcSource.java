package dev.bloomstarter.internal.source;

import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;

import dev.bloomstarter.internal.feed.KeySink;
import org.jspecify.annotations.Nullable;

/**
 * Keys from database columns: those that the user's queries give, or those of entities,
 * in any number of databases. Needs spring-jdbc.
 */
public final class JdbcSource implements CursorSource {

	// Takes the id of a template's filter.
	private final Function<@Nullable String, List<? extends KeyReader>> findReaders;

	private final @Nullable SqlQueries queries;

	private final String fingerprint;

	private final boolean followed;

	// Shared by a template's filters, which all read one column.
	private final AtomicReference<@Nullable Set<Leniency>> leniencies;

	private volatile boolean canCatchUp;

	private volatile List<? extends KeyReader> readers = List.of();

	private JdbcSource(Function<@Nullable String, List<? extends KeyReader>> findReaders, @Nullable SqlQueries queries,
			String fingerprint, boolean canCatchUp, boolean followed,
			AtomicReference<@Nullable Set<Leniency>> leniencies) {
		this.findReaders = findReaders;
		this.queries = queries;
		this.fingerprint = fingerprint;
		this.canCatchUp = canCatchUp;
		this.followed = followed;
		this.leniencies = leniencies;
	}

	/**
	 * Returns a source that runs the user's queries.
	 * @param database is asked when the source is opened
	 */
	public static JdbcSource ofQueries(Supplier<Database> database, SqlQueries queries, boolean followed,
			Duration overlap) {
		return new JdbcSource((id) -> List.of(new SqlReader(database.get(), queries, overlap, id)), queries,
				fingerprint("sql", queries, followed), queries.catchUp() != null, followed, new AtomicReference<>());
	}

	/**
	 * Returns a source that reads columns.
	 * @param columns is asked when the source is opened
	 * @param stamped whether every column is expected to have a timestamp
	 */
	public static JdbcSource ofColumns(Supplier<List<KeyColumn>> columns, String fingerprint, boolean stamped,
			boolean followed, Clock clock, Duration overlap) {
		return new JdbcSource(
				(id) -> columns.get().stream().map((column) -> new ColumnReader(column, clock, overlap)).toList(), null,
				fingerprint, stamped, followed, new AtomicReference<>());
	}

	// A wrong query for recent keys has left keys out, so it counts too. A cursor by the
	// clock holds only in the zone where it was taken.
	private static String fingerprint(String kind, SqlQueries queries, boolean followed) {
		return KeySource.fingerprintOf(kind, queries.all(), queries.catchUp(), queries.cursor(), queries.dataSource(),
				(followed && queries.cursor() == null) ? ZoneId.systemDefault().normalized() : null);
	}

	@Override
	public KeySource forId(String id) {
		return new JdbcSource((none) -> findReaders.apply(id), queries,
				fingerprint("sql for " + id, Objects.requireNonNull(queries), followed), canCatchUp, followed,
				leniencies);
	}

	@Override
	public void open() {
		if (readers.isEmpty()) {
			List<? extends KeyReader> found = findReaders.apply(null);
			canCatchUp = found.stream().allMatch(KeyReader::canCatchUp);
			readers = found;
		}
	}

	private List<? extends KeyReader> readers() {
		open();
		return readers;
	}

	@Override
	public Executor queue(Executor threads) {
		return readers().get(0).database().scanQueue(threads);
	}

	@Override
	public String fingerprint() {
		return fingerprint;
	}

	@Override
	public String readAll(KeySink sink) throws SQLException {
		scanEach(sink, (reader, session) -> reader.readAll(session, sink));
		return fingerprint;
	}

	private void scanEach(KeySink sink, BiConsumer<KeyReader, SqlSession> read) throws SQLException {
		for (KeyReader reader : readers()) {
			reader.database().scan(followed, sink, (session) -> {
				read.accept(reader, session);
				return true;
			});
		}
	}

	@Override
	public boolean canCatchUp() {
		return canCatchUp;
	}

	@Override
	public boolean hasOwnCursor() {
		return queries != null && queries.cursor() != null;
	}

	@Override
	public void readSince(Instant since, KeySink sink) throws SQLException {
		scanEach(sink, (reader, session) -> reader.readSince(session, since, sink));
	}

	@Override
	public Cursor readFrom(@Nullable Cursor from, KeySink sink) throws SQLException {
		Cursor next = null;
		for (KeyReader reader : readers()) {
			next = earlier(next,
					reader.database().scan(followed, sink, (session) -> reader.readFrom(session, from, sink)));
		}
		return Objects.requireNonNull(next);
	}

	@Override
	public Cursor poll(Cursor from, KeySink sink) throws SQLException, InterruptedException {
		Cursor next = null;
		for (KeyReader reader : readers()) {
			next = earlier(next,
					reader.database().polls().run(this, sink, (session) -> reader.readFrom(session, from, sink)));
		}
		return Objects.requireNonNull(next);
	}

	private static Cursor earlier(@Nullable Cursor one, Cursor other) {
		return (one != null && one.isBehind(other)) ? one : other;
	}

	@Override
	public void endReads() {
		readers.forEach((reader) -> reader.database().polls().end(this));
	}

	// Only the user's queries can hold a mistake.
	@Override
	public void checkCatchUp(KeySink discard) throws SQLException {
		if (hasOwnCursor()) {
			readFrom(readFrom(null, discard), discard);
		}
		else if (queries != null && canCatchUp) {
			readSince(Instant.now().plus(Duration.ofDays(1)), discard);
		}
	}

	@Override
	public Set<Leniency> leniencies(KeySink discard) throws SQLException {
		Set<Leniency> found = leniencies.get();
		if (found == null) {
			found = EnumSet.noneOf(Leniency.class);
			for (KeyReader reader : readers()) {
				found.addAll(reader.database()
					.probe(followed, discard, (session) -> ColumnProbe.run(session.jdbc(), reader.keyQuery())));
			}
			leniencies.set(found);
		}
		return found;
	}

}
