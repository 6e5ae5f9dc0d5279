package dev.bloomstarter.internal.source;

import java.sql.ResultSet;
import java.sql.Timestamp;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

import dev.bloomstarter.internal.feed.KeySink;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

import org.springframework.jdbc.core.ResultSetExtractor;

/** Reads a column's recent keys by its entity's timestamp. */
final class StampReader {

	private static final Log logger = LogFactory.getLog(StampReader.class);

	// A database that is further behind shows its zone, and not the error of a clock.
	private static final Duration MAX_SKEW = Duration.ofMinutes(15);

	private final KeyColumn column;

	private final Stamp stamp;

	private final Clock clock;

	private volatile @Nullable Boolean zoned;

	private volatile boolean warned;

	private StampReader(KeyColumn column, Stamp stamp, Clock clock) {
		this.column = column;
		this.stamp = stamp;
		this.clock = clock;
	}

	static @Nullable StampReader of(KeyColumn column, Clock clock) {
		Stamp stamp = column.stamp();
		return (stamp != null) ? new StampReader(column, stamp, clock) : null;
	}

	/** Reads the recent keys, and returns when it began by the slowest writer's clock. */
	Instant read(SqlSession session, @Nullable Cursor from, KeySink sink) {
		Instant now = Instant.now();
		Instant began = Collections.min(List.of(now, clock.instant()));
		Timestamp databaseNow = session.time();
		// Any other cursor counts as ahead of the next, which brings a full scan.
		if (from != null && from.value() instanceof Instant since) {
			readSince(session, since, databaseNow, sink);
		}
		Instant byDatabase = databaseNow.toInstant();
		return (byDatabase.isBefore(began) && byDatabase.isAfter(now.minus(MAX_SKEW))) ? byDatabase : began;
	}

	// A row without a stamp may be of any age. With "or", not every database would use
	// the index.
	private void readSince(SqlSession session, Instant since, Timestamp databaseNow, KeySink sink) {
		String from = " from " + column.table() + stamp.join() + " where ";
		Object bound = stamp.lowerBound(since, isZoned(session), clock.getZone(), Instant.now(), databaseNow);
		session.jdbc()
			.query("select " + column.key() + ", 0" + from + stamp.column() + " >= ? union all select " + column.key()
					+ ", 1" + from + stamp.isUnset(), (statement) -> statement.setObject(1, bound), keysInto(sink));
	}

	// The mapping does not say: the schema may be older than it.
	private boolean isZoned(SqlSession session) {
		Boolean known = zoned;
		if (known == null) {
			ResultSetExtractor<Boolean> type = (rows) -> ColumnTypes.hasTimeZone(rows.getMetaData());
			known = Boolean.TRUE.equals(session.jdbc()
				.query("select " + stamp.column() + " from " + column.table() + stamp.join() + " where 1 = 0", type));
			zoned = known;
		}
		return known;
	}

	private ResultSetExtractor<Boolean> keysInto(KeySink sink) {
		return (ResultSet rows) -> {
			int type = rows.getMetaData().getColumnType(1);
			while (rows.next()) {
				column.readKey(rows, type, sink);
				if (!warned && rows.getInt(2) == 1) {
					warned = true;
					logger.warn("The table of " + column.label()
							+ " has rows without a time of their last change, which every read of recent keys has to include. Fill that column in; for @LastModifiedDate, add @EnableJpaAuditing and @EntityListeners(AuditingEntityListener.class).");
				}
			}
			return true;
		};
	}

}
