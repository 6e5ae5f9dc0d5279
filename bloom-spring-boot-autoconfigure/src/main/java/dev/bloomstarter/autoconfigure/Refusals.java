package dev.bloomstarter.autoconfigure;

import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.settings.SnapshotSettings.OnInvalid;
import dev.bloomstarter.internal.settings.SourceSettings.OnRestore;
import dev.bloomstarter.internal.support.Secrets;
import dev.bloomstarter.store.SnapshotSlot;

import static dev.bloomstarter.autoconfigure.Refusal.any;
import static dev.bloomstarter.autoconfigure.Refusal.given;
import static dev.bloomstarter.autoconfigure.Refusal.missing;
import static dev.bloomstarter.autoconfigure.Refusal.own;
import static dev.bloomstarter.autoconfigure.Settings.*;

/**
 * The settings that stop start-up: when, why, and the cure. The first row that applies is
 * reported. A {@link SourceKind} has the rows that concern it alone.
 */
final class Refusals {

	private static final Predicate<MergedProperties> IS_TEMPLATE = MergedProperties::isTemplate;

	private static final Predicate<MergedProperties> HAS_SOURCE = MergedProperties::hasSource;

	private static final Predicate<MergedProperties> FOLLOWS = MergedProperties::followsRecentKeys;

	private static final Predicate<MergedProperties> USES_SNAPSHOT = MergedProperties::usesSnapshot;

	private static final Predicate<MergedProperties> REDIS_BACKEND = MergedProperties::hasRedisBackend;

	private static final Predicate<MergedProperties> REDIS_JOURNAL = MergedProperties::hasRedisJournal;

	private static final Predicate<MergedProperties> FILE_JOURNAL = MergedProperties::hasFileJournal;

	private static final Pattern NAME_IN_LAST_PART = Pattern.compile("(?:(?!\\{name}).)*\\{name}[^/\\\\]*");

	private static final String TEMPLATES_CANNOT = "is set for a template, whose filters cannot ";

	private static final String NOT_ON_TEMPLATES = "Set it only on the filters that are no templates.";

	private static final String BESIDE_REDIS_JOURNAL = "is set for a filter with journal.store: redis";

	private static final String ADD_TABLE = "Add the query for all keys, or source.table and source.column.";

	private static final Predicate<MergedProperties> HAS_TABLE = MergedProperties::hasTableSource;

	private static final String TRUST = "Set it to true if every key passes through the filter's adds";

	// Whether a default applies is known only once the snapshot's slot is.
	private static final Refusal REFRESHED_TEMPLATE = given(REFRESH, IS_TEMPLATE, TEMPLATES_CANNOT + "watch a snapshot",
			NOT_ON_TEMPLATES);

	/**
	 * Mostly what would cost a connection, an open file or a poll for each of a
	 * template's filters. Checked before a test's changes, so that a test does not hide
	 * it.
	 */
	static final List<Refusal> OF_TEMPLATES = List.of(
			own(MAX_FILTERS, IS_TEMPLATE.negate(), "is set for a filter that is no template",
					"Set template to true, or remove the setting."),
			given(BACKEND, IS_TEMPLATE.and(REDIS_BACKEND), TEMPLATES_CANNOT + "live in Redis",
					"Set backend to memory for the template."),
			given(JOURNAL_STORE, IS_TEMPLATE.and(REDIS_JOURNAL), TEMPLATES_CANNOT + "keep a journal in Redis",
					"Set journal.store to file or none for the template."),
			given(FOLLOW, IS_TEMPLATE, TEMPLATES_CANNOT + "follow a source", NOT_ON_TEMPLATES),
			own(MAX_STALENESS, IS_TEMPLATE, TEMPLATES_CANNOT + "follow a source", NOT_ON_TEMPLATES), REFRESHED_TEMPLATE,
			idIn(SNAPSHOT_LOCATION), idIn(SOURCE_LOCATION));

	/** Checked before the source is made. */
	static final List<Refusal> OF_SOURCES = List.of(
			own(List.of(FORMAT, DELIMITER, COMMENT, MIN_COUNT, MAX_BAD_LINES, HEADERS), (f) -> !f.has(SOURCE_LOCATION),
					"is set, but the filter reads no list", "Set source.location, or remove the setting."),
			own(COLUMN, (f) -> !f.has(SOURCE_LOCATION) && !f.has(TABLE),
					"is set, but the filter reads no list and names no table",
					"Set source.table or source.location, or remove the setting."),
			missing(COLUMN, (f) -> f.hasOwn(TABLE) && (!f.hasTableSource() || f.hasOwn(SQL)),
					"is missing, though source.table is given",
					"Name the column that has the keys, or put @BloomKey on its entity's field. Leave source.sql out."),
			missing(SQL, HAS_TABLE.negate().and((f) -> f.has(CATCH_UP_SQL)),
					"is missing, though source.catch-up-sql is given", ADD_TABLE),
			missing(SQL, HAS_TABLE.negate().and((f) -> f.hasOwn(CURSOR_SQL)),
					"is missing, though source.cursor-sql is given", ADD_TABLE),
			missing(SQL, HAS_TABLE.negate().and((f) -> f.hasOwn(DATA_SOURCE)),
					"is missing, though source.data-source is given", ADD_TABLE),
			// Most likely a source was meant, and is not found.
			own(List.of(FOLLOW, ON_RESTORE, TIMEOUT, OVERLAP, VERIFY, CHARSET, TRIM, REBUILD_CRON, GRACE),
					HAS_SOURCE.negate(), "is set, but the filter has no source",
					"Set source.table, source.sql or source.location, declare a BloomFilterSource bean, or put @BloomKey on an entity's field."),
			own(MAX_STALENESS, (f) -> !f.has(FOLLOW) && !f.followsRecentKeys() && !f.hasRedisJournal(),
					"is set, but the filter follows nothing",
					"Give it a source and set source.follow, such as 1s, or set journal.store to redis."),
			given(FOLLOW, FOLLOWS.and(isOfType(BloomFilterType.COUNTING).or(isOfType(BloomFilterType.WINDOWED))),
					"is set for a %s filter, which would take a row that is read again for a new add",
					"Set type to standard or scalable, and drop old keys with rebuild.cron.")
				.showing((f) -> FilterSpec.name(f.get(TYPE))),
			given(FOLLOW, FOLLOWS.and(REDIS_BACKEND), "is set for a filter in Redis",
					"Set backend to memory: instances that each follow the source need no Redis."),
			given(ON_RESTORE, FOLLOWS.and((f) -> f.has(FOLLOW) && f.get(ON_RESTORE) != OnRestore.ALWAYS),
					"would skip the catch-up with which a followed filter starts", "Set it to always, or remove it."));

	/** Checked once the snapshot's slot is known. */
	static final List<Refusal> OF_FILTERS = List.of(any(TRUST_ADDS,
			isOfType(BloomFilterType.COUNTING).and(MergedProperties::needsFollowing),
			"is not true for a counting filter, which cannot follow its table, and would call other writers' rows absent",
			TRUST + ". Otherwise remove type, and drop old keys with rebuild.cron."),
			any(TRUST_ADDS, IS_TEMPLATE.and(MergedProperties::needsFollowing),
					"is not true for a template, whose filters cannot follow their table, and would call other writers' rows absent",
					TRUST + ". Otherwise use one filter for all ids, with the id in its keys."),
			given(MEMORY, (f) -> f.has(RATE), "is set beside false-positive-probability",
					"Keep one of the two: each follows from the other."),
			onlyFor(WINDOW, BloomFilterType.WINDOWED), onlyFor(COUNTER_BITS, BloomFilterType.COUNTING),

			given(SNAPSHOT_CRON, REDIS_JOURNAL.negate()
				.and((f) -> f.has(SNAPSHOT_INTERVAL) && !f.get(SNAPSHOT_CRON).equals(MergedProperties.CRON_OFF)),
					"is set beside snapshot.interval", "Keep one of the two."),
			missing(SNAPSHOT_LOCATION, REDIS_JOURNAL.negate().and(Refusals::asksForSnapshot),
					"is missing, though other snapshot settings are given", "Name a file, such as data/{name}.bloom."),
			given(SNAPSHOT_LOCATION, Refusals::asksToSaveToReadOnlySlot,
					"is %s, which can never be written, yet the filter is set to be saved",
					"Name a file, or remove the settings that ask for saves.")
				.showing((f) -> Secrets.mask(f.location(SNAPSHOT_LOCATION))),
			given(SNAPSHOT_LOCATION,
					IS_TEMPLATE.and((f) -> f.writesSnapshot()
							&& !NAME_IN_LAST_PART.matcher(f.get(SNAPSHOT_LOCATION).strip()).matches()),
					"is %s, but a template's filters need a file each, in one directory",
					"Put {name} in the file's name alone, as in data/{name}.bloom.")
				.showing((f) -> Secrets.mask(f.get(SNAPSHOT_LOCATION).strip())),
			given(ON_INVALID, (f) -> f.slot() != null && !f.hasSource() && f.get(ON_INVALID) == OnInvalid.REBUILD,
					"is rebuild, but filter '%s' has no source", "Give it a source, or choose fail or empty.")
				.showing(MergedProperties::name),
			REFRESHED_TEMPLATE,
			given(REFRESH, USES_SNAPSHOT.and(REDIS_BACKEND), "is set for a filter in Redis", "Set backend to memory."),
			given(REFRESH, USES_SNAPSHOT.and(HAS_SOURCE), "is set beside a source, whose keys a snapshot may lack",
					"Remove the source, or use source.follow instead."),
			given(REFRESH, MergedProperties::writesSnapshot, "is set for a filter that writes its own snapshot",
					"Set snapshot.read-only to true."),

			missing(JOURNAL_STORE,
					(f) -> f.hasOwn(JOURNAL_SYNC, JOURNAL_MAX_SIZE) && f.fromDefaults(JOURNAL_STORE) == null
							&& !f.hasDefaultJournal(),
					"is missing, though other journal settings are given", "Set it to file or redis."),
			given(JOURNAL_STORE, FILE_JOURNAL.and(REDIS_BACKEND), "is file for a filter in Redis",
					"Set it to none for this filter, or set backend to memory."),
			given(JOURNAL_STORE, FILE_JOURNAL.and((f) -> !f.writesFile()),
					"is file, but the filter has no snapshot file to keep it beside",
					"Set snapshot.location to a path that is not read-only, such as data/{name}.bloom."),
			given(JOURNAL_STORE, REDIS_JOURNAL.and(REDIS_BACKEND), "is redis beside backend: redis",
					"Keep one of the two: the journal answers from memory, and the back end keeps the bits in Redis alone."),
			given(JOURNAL_STORE, REDIS_JOURNAL.and(HAS_SOURCE).and(isOfType(BloomFilterType.COUNTING)),
					"is redis for a counting filter with a source, whose scan cannot tell which of the other instances' removes it has seen",
					"Remove the source, or set type to standard and drop old keys with rebuild.cron."),
			own(JOURNAL_SYNC, REDIS_JOURNAL, BESIDE_REDIS_JOURNAL, "Remove it: Redis's own appendfsync decides."),
			given(FOLLOW, REDIS_JOURNAL, BESIDE_REDIS_JOURNAL,
					"Keep one of the two: instances that each follow the source need no Redis."),
			own(List.of(SNAPSHOT_LOCATION, SNAPSHOT_INTERVAL, SNAPSHOT_CRON, REFRESH), REDIS_JOURNAL,
					BESIDE_REDIS_JOURNAL,
					"Remove it: the snapshot is kept in Redis too, and saved as journal.max-size says."),
			given(MAX_STALENESS, REDIS_JOURNAL.and(
					(f) -> !f.get(MAX_STALENESS).isZero() && f.get(MAX_STALENESS).compareTo(Duration.ofMillis(10)) < 0),
					"is %s", "Give at least 10ms, or 0 to have every \"absent\" wait for a read.")
				.showing((f) -> f.get(MAX_STALENESS)));

	private Refusals() {
	}

	private static Refusal idIn(Setting<String> location) {
		return given(location, IS_TEMPLATE.and((f) -> f.get(location).contains("{id}")),
				"has {id}, which stands for nothing", "Write {name}, which stands for <template>.<id>.");
	}

	private static Refusal onlyFor(Setting<?> setting, BloomFilterType type) {
		return own(setting, isOfType(type).negate(), "has no effect on this type of filter",
				"Set type to " + FilterSpec.name(type) + ", or remove the setting.");
	}

	private static Predicate<MergedProperties> isOfType(BloomFilterType type) {
		return (filter) -> filter.find(TYPE) == type;
	}

	private static boolean asksForSnapshot(MergedProperties filter) {
		return filter.get(SNAPSHOT_ENABLED) && (filter.hasOwn(SNAPSHOT_INTERVAL, SNAPSHOT_CRON, REFRESH)
				|| Boolean.TRUE.equals(filter.own(REQUIRED)) || Boolean.TRUE.equals(filter.own(READ_ONLY)));
	}

	private static boolean asksToSaveToReadOnlySlot(MergedProperties filter) {
		SnapshotSlot slot = filter.slot();
		return slot != null && slot.isReadOnly() && (filter.hasOwn(READ_ONLY) ? !filter.get(READ_ONLY)
				: filter.hasOwn(SNAPSHOT_INTERVAL, SNAPSHOT_CRON) || Boolean.TRUE.equals(filter.own(ON_SHUTDOWN)));
	}

}
