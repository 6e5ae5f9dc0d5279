package dev.bloomstarter.internal.source;

import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

import dev.bloomstarter.internal.feed.Feed;
import dev.bloomstarter.internal.feed.KeySink;
import org.jspecify.annotations.Nullable;

import org.springframework.dao.DataAccessException;
import org.springframework.util.StringUtils;

/**
 * The recent keys of a table source, at the pace that its budget allows. Its position has
 * one part for each column.
 */
final class TableFeed implements Feed {

	private static final String SEPARATOR = "|";

	// How often a filter that rests looks for the marker that it has asked for.
	private static final Duration MARKER_CHECK = Duration.ofSeconds(2);

	private final List<? extends RecentKeys> parts;

	private final @Nullable Pace pace;

	private volatile boolean narrow = true;

	private final AtomicInteger lostInARow = new AtomicInteger();

	TableFeed(List<? extends RecentKeys> parts, @Nullable Pace pace) {
		this.parts = parts;
		this.pace = pace;
	}

	String position(KeySink discard) throws SQLException, InterruptedException {
		String position = Objects.requireNonNull(readEach(null, (part, from) -> scan(part, null, discard)));
		narrow = isNarrow(position);
		return position;
	}

	/** As {@link #read}, for the read of a load. */
	Result catchUp(String from, KeySink sink) throws SQLException, InterruptedException {
		return outcome(readEach(from, (part, since) -> scan(part, since, sink)));
	}

	private Optional<String> scan(RecentKeys part, @Nullable String from, KeySink sink) throws SQLException {
		return part.database()
			.scan(pace != null, sink, (session) -> Optional.ofNullable(part.readFrom(session, from, sink)));
	}

	/** Hears of a full scan, which counts as a read if those keep coming to that. */
	void scanned(long nanos, long rows) {
		if (pace != null && ((!pace.hasRead() && !narrow) || lostInARow.get() > 1)) {
			pace.spent(budget(), nanos, rows);
		}
	}

	@Override
	public Result read(String from, KeySink sink) throws SQLException, InterruptedException {
		Pace followed = Objects.requireNonNull(pace);
		if (!followed.mayRead()) {
			readEach(null, (part, none) -> poll(part, null, sink, new AtomicLong()));
			if (migration() != null) {
				return new Unsettled(MARKER_CHECK);
			}
			// Its reads will be small from now on.
			followed.spent(budget(), 1, 0);
			return new PositionLost();
		}
		long start = System.nanoTime();
		if (isUnchangedSince(from)) {
			parts.forEach((part) -> sink.countStatement());
			followed.spent(budget(), System.nanoTime() - start, 0);
			return new CaughtUp(from);
		}
		AtomicLong nanos = new AtomicLong();
		try {
			String position = readEach(from, (part, since) -> poll(part, since, sink, nanos));
			lostInARow.updateAndGet((count) -> (position != null) ? 0 : count + 1);
			if (position == null) {
				// A kept connection may remember another identity than the load's will
				// find.
				releaseConnections();
			}
			return outcome(position);
		}
		finally {
			if (nanos.get() > 0) {
				followed.spent(budget(), nanos.get(), sink.rows());
			}
		}
	}

	// The time of a query that is given up counts too, but not that of waiting for a
	// connection or a lock.
	private Optional<String> poll(RecentKeys part, @Nullable String from, KeySink sink, AtomicLong nanos)
			throws SQLException, InterruptedException {
		return part.database().polls().run(this, sink, (session) -> {
			long start = System.nanoTime();
			boolean locked = false;
			try {
				return Optional.ofNullable(part.readFrom(session, from, sink));
			}
			catch (DataAccessException ex) {
				locked = session.isLockTimeout(ex);
				throw ex;
			}
			finally {
				nanos.addAndGet(locked ? 0 : System.nanoTime() - start);
			}
		});
	}

	private @Nullable String readEach(@Nullable String from, Read read) throws SQLException, InterruptedException {
		List<String> before = (from != null) ? split(from) : null;
		if (before != null && before.size() != parts.size()) {
			return null;
		}
		List<String> after = new ArrayList<>();
		for (RecentKeys part : parts) {
			Optional<String> position = read.from(part, (before != null) ? before.get(after.size()) : null);
			if (position.isEmpty()) {
				return null;
			}
			after.add(position.get());
		}
		return String.join(SEPARATOR, after);
	}

	private static List<String> split(String position) {
		return List.of(StringUtils.delimitedListToStringArray(position, SEPARATOR));
	}

	private static Result outcome(@Nullable String position) {
		return (position != null) ? new CaughtUp(position) : new PositionLost();
	}

	boolean isNarrow(String position) {
		return split(position).stream().noneMatch((part) -> part.startsWith(RecentKeys.ALL_KEYS));
	}

	@Override
	public boolean isUnchangedSince(String position) {
		List<String> each = split(position);
		return each.size() == parts.size()
				&& IntStream.range(0, each.size()).allMatch((i) -> parts.get(i).isUnchangedSince(each.get(i)));
	}

	@Override
	public boolean isDue() {
		return Objects.requireNonNull(pace).mayRead() || (overload() != null && migration() != null);
	}

	@Override
	public Duration rest() {
		Duration rest = Objects.requireNonNull(pace).rest();
		return (overload() != null && migration() != null) ? Collections.min(List.of(rest, MARKER_CHECK)) : rest;
	}

	@Override
	public @Nullable String overload() {
		Duration cost = Objects.requireNonNull(pace).overload();
		return (cost == null) ? null
				: "a read of its source takes " + cost.toMillis()
						+ " ms, which is too long to stay within max-staleness on a tenth of one connection's time. "
						+ parts.stream().map(RecentKeys::cure).distinct().collect(Collectors.joining(". "))
						+ ". Or raise max-staleness, or set trust-adds if every key passes through this filter's adds";
	}

	KeySource.Exactness exactness() {
		KeySource.Exactness least = KeySource.Exactness.EXACT;
		// No stream, since every guarded call asks.
		for (RecentKeys part : parts) {
			least = (part.exactness().compareTo(least) < 0) ? part.exactness() : least;
		}
		return least;
	}

	@Nullable String migration() {
		String statements = parts.stream()
			.map(RecentKeys::migration)
			.filter(Objects::nonNull)
			.distinct()
			.collect(Collectors.joining());
		return statements.isEmpty() ? null : statements;
	}

	private ReadBudget budget() {
		return parts.get(0).database().budget();
	}

	@Override
	public void endReads() {
		budget().leave(Objects.requireNonNull(pace));
		releaseConnections();
	}

	private void releaseConnections() {
		parts.forEach((part) -> part.database().polls().end(this));
	}

	private interface Read {

		Optional<String> from(RecentKeys part, @Nullable String position) throws SQLException, InterruptedException;

	}

}
