package dev.bloomstarter.internal.source;

import java.sql.Timestamp;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

import dev.bloomstarter.internal.feed.KeySink;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

import org.springframework.jdbc.core.ResultSetExtractor;

/** Reads an entity's column, and its recent keys by the entity's timestamp. */
final class ColumnReader implements KeyReader {

	private static final Log logger = LogFactory.getLog(ColumnReader.class);

	// A database that is further behind shows its zone, and not the error of a clock.
	private static final Duration MAX_SKEW = Duration.ofMinutes(15);

	private final KeyColumn column;

	private final Clock clock;

	// How far a cursor lies in the past.
	private final Duration overlap;

	private volatile @Nullable Boolean zoned;

	private volatile boolean warned;

	ColumnReader(KeyColumn column, Clock clock, Duration overlap) {
		this.column = column;
		this.clock = clock;
		this.overlap = overlap;
	}

	@Override
	public Database database() {
		return column.database();
	}

	@Override
	public String keyQuery() {
		return "select " + column.key() + " from " + column.table();
	}

	@Override
	public void readAll(SqlSession session, KeySink sink) {
		session.jdbc().query(keyQuery(), keysInto(sink, false));
	}

	@Override
	public boolean canCatchUp() {
		return column.stamp() != null;
	}

	@Override
	public void readSince(SqlSession session, Instant since, KeySink sink) {
		readFrom(session, new Cursor(since), sink);
	}

	// The cursor is the time at which the read began, by the slowest writer's clock.
	@Override
	public Cursor readFrom(SqlSession session, @Nullable Cursor from, KeySink sink) {
		Stamp stamp = Objects.requireNonNull(column.stamp());
		Instant now = Instant.now();
		Instant began = Collections.min(List.of(now, clock.instant()));
		Timestamp databaseNow = session.time();
		// Any other cursor counts as ahead of the next, which brings a full scan.
		if (from != null && from.value() instanceof Instant since) {
			Object bound = stamp.lowerBound(since, isZoned(session, stamp), clock.getZone(), Instant.now(),
					databaseNow);
			session.jdbc()
				.query(recentQuery(stamp), (statement) -> statement.setObject(1, bound), keysInto(sink, true));
		}
		Instant byDatabase = databaseNow.toInstant();
		boolean databaseIsSlowest = byDatabase.isBefore(began) && byDatabase.isAfter(now.minus(MAX_SKEW));
		return new Cursor((databaseIsSlowest ? byDatabase : began).minus(overlap));
	}

	// A row without a stamp may be of any age. With "or", not every database would use
	// the index.
	private String recentQuery(Stamp stamp) {
		String from = " from " + column.table() + stamp.join() + " where ";
		return "select " + column.key() + ", 0" + from + stamp.column() + " >= ? union all select " + column.key()
				+ ", 1" + from + stamp.isUnset();
	}

	// The mapping does not say: the schema may be older than it.
	private boolean isZoned(SqlSession session, Stamp stamp) {
		Boolean known = zoned;
		if (known == null) {
			ResultSetExtractor<Boolean> type = (rows) -> ColumnTypes.hasTimeZone(rows.getMetaData());
			known = Boolean.TRUE.equals(session.jdbc()
				.query("select " + stamp.column() + " from " + column.table() + stamp.join() + " where 1 = 0", type));
			zoned = known;
		}
		return known;
	}

	private ResultSetExtractor<Boolean> keysInto(KeySink sink, boolean marksUnstamped) {
		return (rows) -> {
			int type = rows.getMetaData().getColumnType(1);
			while (rows.next()) {
				column.readKey(rows, type, sink);
				if (marksUnstamped && !warned && rows.getInt(2) == 1) {
					warned = true;
					logger.warn("The table of " + column.label()
							+ " has rows without a time of their last change, which every read of recent keys has to include. Fill that column in; for @LastModifiedDate, add @EnableJpaAuditing and @EntityListeners(AuditingEntityListener.class).");
				}
			}
			return true;
		};
	}

}
