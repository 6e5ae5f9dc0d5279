package dev.bloomstarter.internal.source;

import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;

import dev.bloomstarter.internal.feed.Feed;
import dev.bloomstarter.internal.feed.KeySink;
import org.jspecify.annotations.Nullable;

/**
 * A table source: the keys of a query, of a named column, or of entities in any number of
 * databases. Needs spring-jdbc.
 */
public final class JdbcSource implements KeySource {

	private static final String ENTITIES = "entities-";

	private final Supplier<List<KeyReader>> findColumns;

	private final SqlOptions options;

	private final String fingerprint;

	// Set for a source of queries, which a template's filters give an id each.
	private final @Nullable Function<String, JdbcSource> forId;

	private final @Nullable String id;

	// Shared by a template's filters, which all read one column.
	private final AtomicReference<@Nullable ColumnRules> rulesOfTemplate;

	private volatile List<KeyReader> columns = List.of();

	private volatile @Nullable TableFeed feed;

	private JdbcSource(Supplier<List<KeyReader>> findColumns, SqlOptions options, String fingerprint,
			@Nullable Function<String, JdbcSource> forId, @Nullable String id,
			AtomicReference<@Nullable ColumnRules> rulesOfTemplate) {
		this.findColumns = findColumns;
		this.options = options;
		this.fingerprint = fingerprint;
		this.forId = forId;
		this.id = id;
		this.rulesOfTemplate = rulesOfTemplate;
	}

	/**
	 * Returns the source of {@code source.sql}. The database is asked for when it is
	 * opened.
	 */
	public static JdbcSource ofQuery(Supplier<Database> database, String sql, SqlOptions options) {
		return ofQuery(database, sql, options, null, new AtomicReference<>());
	}

	private static JdbcSource ofQuery(Supplier<Database> database, String sql, SqlOptions options, @Nullable String id,
			AtomicReference<@Nullable ColumnRules> rules) {
		return new JdbcSource(() -> List.of(new QueryReader(database.get(), new UserQuery(sql, id))), options,
				options.fingerprint((id != null) ? "sql for " + id : "sql", sql),
				(other) -> ofQuery(database, sql, options, other, rules), id, rules);
	}

	/** Returns the source of {@code source.table} and {@code source.column}. */
	public static JdbcSource ofTable(Supplier<Database> database, String table, String column, SqlOptions options) {
		return new JdbcSource(
				() -> List.of(new TableReader(database.get(), (session) -> SqlNames.find(session, table, column),
						options.overlap())),
				options, options.fingerprint("table", table + " " + column), null, null, new AtomicReference<>());
	}

	/**
	 * Returns the source of entities' fields, which the description tells from others.
	 */
	public static JdbcSource ofEntities(Supplier<Map<KeyColumn, Database>> columns, String description,
			SqlOptions options) {
		return new JdbcSource(
				() -> columns.get()
					.entrySet()
					.stream()
					.<KeyReader>map((column) -> new TableReader(column.getValue(), (session) -> column.getKey(),
							options.overlap()))
					.toList(),
				options, ENTITIES + options.fingerprint("entities", description), null, null, new AtomicReference<>());
	}

	@Override
	public @Nullable KeySource forId(String other) {
		return (forId != null) ? forId.apply(other) : null;
	}

	@Override
	public void open() {
		if (feed == null) {
			columns = findColumns.get();
			feed = new TableFeed((options.catchUp() != null) ? List.of(catchUpQuery()) : columns, options.pace());
		}
	}

	private CatchUpQuery catchUpQuery() {
		return new CatchUpQuery(columns, new UserQuery(Objects.requireNonNull(options.catchUp()), id),
				(options.cursor() != null) ? new UserQuery(options.cursor(), id) : null, options.overlap());
	}

	private List<KeyReader> columns() {
		open();
		return columns;
	}

	@Override
	public Feed polled() {
		return feed();
	}

	private TableFeed feed() {
		open();
		return Objects.requireNonNull(feed);
	}

	private Database database() {
		return columns().get(0).database();
	}

	@Override
	public Executor queue(Executor threads) {
		return database().scanQueue(threads);
	}

	@Override
	public @Nullable ReadBudget budget() {
		return (feed != null) ? database().budget() : null;
	}

	@Override
	public String fingerprint() {
		return fingerprint;
	}

	// Release 0.2.0 described entities in a way that cannot be repeated.
	@Override
	public boolean mayHaveGiven(String stored) {
		return fingerprint.startsWith(ENTITIES) && !stored.startsWith(ENTITIES);
	}

	@Override
	public String readAll(KeySink sink) throws SQLException {
		long start = System.nanoTime();
		for (KeyReader column : columns()) {
			scan(column.database(), sink, (session) -> {
				column.readAll(session, sink);
				return true;
			});
		}
		feed().scanned(System.nanoTime() - start, sink.rows());
		return fingerprint;
	}

	@Override
	public long count(KeySink discard) throws SQLException {
		long keys = 0;
		for (KeyReader column : columns()) {
			keys += scan(column.database(), discard, (session) -> column.count(session, discard));
		}
		return keys;
	}

	private <T> T scan(Database database, KeySink sink, SqlSession.Queries<T> queries) throws SQLException {
		return database.scan(options.pace() != null, sink, queries);
	}

	@Override
	public void readUncommitted(KeySink sink) throws SQLException {
		for (KeyReader column : columns()) {
			column.readUncommitted(sink);
		}
	}

	@Override
	public boolean canCatchUp() {
		return options.catchUp() != null || options.pace() != null;
	}

	@Override
	public boolean hasOwnCursor() {
		return options.cursor() != null;
	}

	@Override
	public void readSince(Instant since, KeySink sink) throws SQLException {
		scan(database(), sink, (session) -> {
			catchUpQuery().readSince(session, new Cursor(since), sink);
			return true;
		});
	}

	@Override
	public void checkCatchUp(KeySink discard) throws SQLException {
		if (options.catchUp() != null) {
			scan(database(), discard, (session) -> {
				catchUpQuery().rehearse(session, discard);
				return true;
			});
		}
	}

	@Override
	public String position(KeySink discard) throws Exception {
		return feed().position(discard);
	}

	@Override
	public Result catchUp(String from, KeySink sink) throws Exception {
		return feed().catchUp(from, sink);
	}

	@Override
	public boolean listsRecentKeysFrom(String position) {
		return feed().isNarrow(position);
	}

	@Override
	public Exactness exactness() {
		TableFeed opened = feed;
		return (opened != null) ? opened.exactness() : Exactness.UNKNOWN;
	}

	@Override
	public @Nullable String migration() {
		TableFeed opened = feed;
		return (opened != null) ? opened.migration() : null;
	}

	@Override
	public ColumnRules columnRules(KeySink discard) throws SQLException {
		ColumnRules found = (id != null) ? rulesOfTemplate.get() : null;
		if (found == null) {
			found = ColumnRules.EXACT;
			for (KeyReader column : columns()) {
				found = found.and(scan(column.database(), discard, column::rules));
			}
			rulesOfTemplate.set(found);
		}
		return found;
	}

}
