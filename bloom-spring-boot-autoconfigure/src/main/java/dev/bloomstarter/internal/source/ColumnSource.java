package dev.bloomstarter.internal.source;

import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

import dev.bloomstarter.internal.feed.KeySink;
import org.jspecify.annotations.Nullable;

/** Keys from the columns of entities, in any number of databases. Needs spring-jdbc. */
public final class ColumnSource implements CursorSource {

	// A database that is further behind shows its zone, and not the error of a clock.
	private static final Duration MAX_SKEW = Duration.ofMinutes(15);

	private final Supplier<List<KeyColumn>> columns;

	private final String fingerprint;

	private final boolean followed;

	private final Clock clock;

	private final Duration overlap;

	private volatile boolean stamped;

	private volatile Map<Database, List<ColumnReader>> readers = Map.of();

	/**
	 * Creates a source.
	 * @param columns is asked when the source is opened
	 * @param stamped whether every column is expected to have a stamp
	 */
	public ColumnSource(Supplier<List<KeyColumn>> columns, String fingerprint, boolean stamped, boolean followed, Clock clock, Duration overlap) {
		this.overlap = overlap;
		this.columns = columns;
		this.fingerprint = fingerprint;
		this.stamped = stamped;
		this.followed = followed;
		this.clock = clock;
	}

	@Override
	public void open() {
		List<KeyColumn> all = columns.get();
		Map<Database, List<ColumnReader>> byDatabase = new LinkedHashMap<>();
		all.forEach((column) -> byDatabase.computeIfAbsent(column.database(), (database) -> new ArrayList<>())
			.add(new ColumnReader(column, clock.getZone())));
		stamped = all.stream().allMatch((column) -> column.stamp() != null);
		readers = byDatabase;
	}

	@Override
	public Executor queue(Executor threads) {
		return readers.keySet().iterator().next().scans(threads);
	}

	@Override
	public String fingerprint() {
		return fingerprint;
	}

	@Override
	public String readAll(KeySink sink) throws SQLException {
		for (Map.Entry<Database, List<ColumnReader>> entry : readers.entrySet()) {
			entry.getKey().scan(followed, sink, (session) -> {
				entry.getValue().forEach((reader) -> reader.readAll(session, sink));
				return true;
			});
		}
		return fingerprint;
	}

	@Override
	public boolean canCatchUp() {
		return stamped;
	}

	@Override
	public void readSince(Instant since, KeySink sink) throws SQLException {
		readFrom(new Cursor(since), sink);
	}

	@Override
	public Cursor readFrom(@Nullable Cursor from, KeySink sink) throws SQLException {
		List<Instant> times = new ArrayList<>();
		for (Map.Entry<Database, List<ColumnReader>> entry : readers.entrySet()) {
			times.add(entry.getKey().scan(followed, sink, (session) -> read(session, entry.getValue(), from, sink)));
		}
		return new Cursor(Collections.min(times).minus(this.overlap));
	}

	@Override
	public Cursor poll(Cursor from, KeySink sink) throws SQLException, InterruptedException {
		List<Instant> times = new ArrayList<>();
		for (Map.Entry<Database, List<ColumnReader>> entry : readers.entrySet()) {
			times.add(entry.getKey().poll(sink, (session) -> {
				session.checkIsPrimary();
				return read(session, entry.getValue(), from, sink);
			}));
		}
		return new Cursor(Collections.min(times).minus(this.overlap));
	}

	@Override
	public Set<Leniency> leniencies(KeySink discard) throws SQLException {
		Set<Leniency> found = EnumSet.noneOf(Leniency.class);
		for (Map.Entry<Database, List<ColumnReader>> entry : readers.entrySet()) {
			for (ColumnReader reader : entry.getValue()) {
				found.addAll(entry.getKey().borrow(discard, reader::leniencies));
			}
		}
		return found;
	}

	@Override
	public void endReads() {
		readers.keySet().forEach(Database::releaseConnection);
	}

	/** Reads the recent keys, and returns when it began by the slowest writer's clock. */
	private Instant read(SqlSession session, List<ColumnReader> inDatabase, @Nullable Cursor from, KeySink sink)
			throws SQLException {
		Instant now = Instant.now();
		Instant began = Collections.min(List.of(now, clock.instant()));
		Timestamp databaseNow = session.time();
		// Any other cursor counts as ahead of the next, which brings a full scan.
		if (from != null && from.value() instanceof Instant since) {
			inDatabase.forEach((reader) -> reader.readSince(session, since, databaseNow, sink));
		}
		Instant byDatabase = databaseNow.toInstant();
		return (byDatabase.isBefore(began) && byDatabase.isAfter(now.minus(MAX_SKEW))) ? byDatabase : began;
	}

}
