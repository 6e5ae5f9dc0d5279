package dev.bloomstarter.autoconfigure;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import java.util.function.Predicate;

import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.HashAlgorithm;
import dev.bloomstarter.autoconfigure.FilterProperties.Backend;
import dev.bloomstarter.autoconfigure.FilterProperties.JournalStore;
import dev.bloomstarter.autoconfigure.Setting.Getter;
import dev.bloomstarter.internal.list.ListFormat;
import dev.bloomstarter.internal.settings.FollowSettings;
import dev.bloomstarter.internal.settings.GuardSettings;
import dev.bloomstarter.internal.settings.SnapshotSettings.OnInvalid;
import dev.bloomstarter.internal.settings.SourceSettings.OnRestore;
import dev.bloomstarter.internal.settings.WhenUnready;

import org.springframework.util.NumberUtils;
import org.springframework.util.StringUtils;
import org.springframework.util.unit.DataSize;

/**
 * Every setting of a filter: its limits, its built-in default, and which filters inherit
 * it from {@code bloom.defaults}. {@link Refusals} has the settings that conflict.
 */
final class Settings {

	private static final Predicate<MergedProperties> NO_OWN_SOURCE = (f) -> !f.hasOwnSource();

	// The shape has no built-in defaults here, since a prebuilt snapshot may fill its
	// gaps.

	static final Setting<BloomFilterType> TYPE = Setting.of("type", FilterProperties::type);

	static final Setting<Long> EXPECTED_INSERTIONS = Setting.of("expected-insertions",
			FilterProperties::expectedInsertions);

	static final Setting<Double> RATE = Setting
		.of("false-positive-probability", FilterProperties::falsePositiveProbability)
		.inheritedIf((f) -> !f.hasOwn(Settings.MEMORY));

	static final Setting<DataSize> MEMORY = size("memory", FilterProperties::memory)
		.inheritedIf((f) -> !f.hasOwn(RATE));

	static final Setting<HashAlgorithm> HASH = Setting.of("hash", FilterProperties::hash);

	// Bound as text, because the binder's own error would print the value.
	static final Setting<String> HASH_SEED = text("hash-seed", FilterProperties::hashSeed)
		.refusing((seed) -> !isLong(seed), "is not a number", "Give a whole number that fits in a long.");

	static final Setting<Boolean> IGNORE_CASE = Setting.of("ignore-case", FilterProperties::ignoreCase);

	static final Setting<Boolean> IGNORE_ACCENTS = Setting.of("ignore-accents", FilterProperties::ignoreAccents);

	static final Setting<Boolean> IGNORE_TRAILING_SPACES = Setting.of("ignore-trailing-spaces",
			FilterProperties::ignoreTrailingSpaces);

	static final Setting<Integer> COUNTER_BITS = Setting.of("counter-bits", FilterProperties::counterBits);

	static final Setting<Duration> WINDOW = Setting.of("window", FilterProperties::window);

	// General

	static final Setting<DataSize> MAX_MEMORY = size("max-memory", FilterProperties::maxMemory)
		.orElse(DataSize.ofBytes(Long.MAX_VALUE));

	static final Setting<Backend> BACKEND = Setting.of("backend", FilterProperties::backend).orElse(Backend.MEMORY);

	static final Setting<WhenUnready> WHEN_UNREADY = Setting.of("when-unready", FilterProperties::whenUnready)
		.orElseGet((f) -> f.hasListSource() ? WhenUnready.FAIL : WhenUnready.MAYBE);

	static final Setting<Duration> MAX_STALENESS = time("max-staleness", FilterProperties::maxStaleness)
		.orElseGet(Settings::usualStaleness);

	static final Setting<Boolean> TRUST_ADDS = Setting.of("trust-adds", FilterProperties::trustAdds).orElse(false);

	static final Setting<Boolean> TEMPLATE = Setting.of("template", FilterProperties::template).orElse(false);

	static final Setting<Integer> MAX_FILTERS = Setting.of("max-filters", FilterProperties::maxFilters)
		.orElse(10_000)
		.refusing((count) -> count < 1, "is %s", "Give a number from 1.");

	static final Setting<Double> AUDIT_RATE = Setting.of("audit.rate", (p) -> p.audit().rate())
		.orElse(GuardSettings.USUAL_AUDIT_RATE)
		.refusing((rate) -> !(rate >= 0 && rate <= 1), "is %s", "Give a share from 0 to 1, such as 0.01.");

	// Snapshots

	static final Setting<String> SNAPSHOT_LOCATION = text("snapshot.location", (p) -> p.snapshot().location());

	static final Setting<Boolean> SNAPSHOT_ENABLED = Setting.of("snapshot.enabled", (p) -> p.snapshot().enabled())
		.orElse(true);

	static final Setting<Duration> SNAPSHOT_INTERVAL = positiveTime("snapshot.interval", (p) -> p.snapshot().interval())
		.inheritedIf((f) -> !f.hasOwn(Settings.SNAPSHOT_CRON));

	static final Setting<String> SNAPSHOT_CRON = text("snapshot.cron", (p) -> p.snapshot().cron())
		.inheritedIf((f) -> !f.hasOwn(SNAPSHOT_INTERVAL));

	static final Setting<Boolean> ON_SHUTDOWN = Setting.of("snapshot.on-shutdown", (p) -> p.snapshot().onShutdown())
		.orElse(true);

	static final Setting<Boolean> READ_ONLY = Setting.of("snapshot.read-only", (p) -> p.snapshot().readOnly())
		.orElse(false);

	static final Setting<Boolean> REQUIRED = Setting.of("snapshot.required", (p) -> p.snapshot().required())
		.orElseGet(MergedProperties::isPrebuilt);

	static final Setting<OnInvalid> ON_INVALID = Setting.of("snapshot.on-invalid", (p) -> p.snapshot().onInvalid())
		.orElseGet((f) -> f.hasSource() ? OnInvalid.REBUILD : OnInvalid.FAIL);

	static final Setting<Duration> LOCK_TIMEOUT = time("snapshot.lock-timeout", (p) -> p.snapshot().lockTimeout())
		.orElse(Duration.ofSeconds(30));

	static final Setting<Duration> REFRESH = positiveTime("snapshot.refresh", (p) -> p.snapshot().refresh())
		.inheritedIf((f) -> f.usesSnapshot() && f.isPrebuilt() && !f.hasSource() && !f.hasRedisBackend());

	// Sources

	static final Setting<String> SOURCE_BEAN = text("source.bean", (p) -> p.source().bean()).inheritedIf(NO_OWN_SOURCE);

	static final Setting<String> SOURCE_LOCATION = text("source.location", (p) -> p.source().location())
		.inheritedIf(NO_OWN_SOURCE);

	static final Setting<String> TABLE = text("source.table", (p) -> p.source().table()).inheritedIf(NO_OWN_SOURCE);

	static final Setting<String> SQL = text("source.sql", (p) -> p.source().sql()).inheritedIf(NO_OWN_SOURCE);

	static final Setting<String> CATCH_UP_SQL = text("source.catch-up-sql", (p) -> p.source().catchUpSql())
		.inheritedIf(NO_OWN_SOURCE);

	// One cursor query suits many filters, so it is inherited beside their own queries
	// too.
	static final Setting<String> CURSOR_SQL = text("source.cursor-sql", (p) -> p.source().cursorSql())
		.inheritedIf(NO_OWN_SOURCE.or((f) -> f.has(CATCH_UP_SQL)));

	static final Setting<String> DATA_SOURCE = text("source.data-source", (p) -> p.source().dataSource());

	static final Setting<Duration> FOLLOW = positiveTime("source.follow", (p) -> p.source().follow())
		.orElse(Duration.ofSeconds(1))
		.inheritedIf(MergedProperties::hasSource);

	static final Setting<Boolean> VERIFY = Setting.of("source.verify", (p) -> p.source().verify()).orElse(true);

	static final Setting<OnRestore> ON_RESTORE = Setting.of("source.on-restore", (p) -> p.source().onRestore());

	static final Setting<Duration> TIMEOUT = positiveTime("source.timeout", (p) -> p.source().timeout())
		.orElse(Duration.ofMinutes(10));

	static final Setting<Duration> OVERLAP = time("source.overlap", (p) -> p.source().overlap())
		.orElse(Duration.ofMinutes(5));

	static final Setting<String> REBUILD_CRON = text("rebuild.cron", (p) -> p.rebuild().cron());

	static final Setting<Duration> GRACE = time("rebuild.grace", (p) -> p.rebuild().grace())
		.orElse(Duration.ofSeconds(30));

	// Lists

	static final Setting<ListFormat.Kind> FORMAT = Setting.of("source.format", (p) -> p.source().format())
		.inheritedIf((f) -> !f.hasOwn(Settings.COLUMN, Settings.DELIMITER));

	static final Setting<String> COLUMN = text("source.column", (p) -> p.source().column())
		.inheritedIf(Settings::mayBeCsv);

	// A tab or a space is a value here.
	static final Setting<String> DELIMITER = Setting
		.<String>of("source.delimiter",
				(p) -> StringUtils.hasLength(p.source().delimiter()) ? p.source().delimiter() : null)
		.inheritedIf(Settings::mayBeCsv);

	static final Setting<String> COMMENT = text("source.comment", (p) -> p.source().comment());

	static final Setting<Charset> CHARSET = Setting.of("source.charset", (p) -> p.source().charset())
		.orElse(StandardCharsets.UTF_8);

	static final Setting<Boolean> TRIM = Setting.of("source.trim", (p) -> p.source().trim()).orElse(true);

	static final Setting<Long> MIN_COUNT = Setting.of("source.min-count", (p) -> p.source().minCount())
		.inheritedIf((f) -> f.find(FORMAT) == ListFormat.Kind.PWNED);

	static final Setting<String> MAX_BAD_LINES = text("source.max-bad-lines", (p) -> p.source().maxBadLines());

	static final Setting<Map<String, String>> HEADERS = Setting.of("source.headers", (p) -> p.source().headers());

	// Journals

	static final Setting<JournalStore> JOURNAL_STORE = Setting.of("journal.store", (p) -> p.journal().store())
		.orElse(JournalStore.NONE)
		.inheritedIf(Settings::inheritsJournal);

	static final Setting<Duration> JOURNAL_SYNC = time("journal.sync", (p) -> p.journal().sync())
		.orElse(Duration.ofSeconds(1));

	static final Setting<DataSize> JOURNAL_MAX_SIZE = Setting.of("journal.max-size", (p) -> p.journal().maxSize())
		.refusing((size) -> size.toKilobytes() < 64 || size.compareTo(DataSize.ofTerabytes(1)) > 0, "is %s",
				"Give a size from 64KB to 1TB.");

	private Settings() {
	}

	private static Duration usualStaleness(MergedProperties filter) {
		return filter.followsRecentKeys() ? filter.get(FOLLOW).multipliedBy(FollowSettings.USUAL_INTERVALS)
				: Duration.ofSeconds(1);
	}

	private static boolean mayBeCsv(MergedProperties filter) {
		return !filter.hasOwn(FORMAT) || filter.own(FORMAT) == ListFormat.Kind.CSV;
	}

	// A read-only filter has no use for a journal, nor one in Redis for a journal there.
	// A template inherits that one, to be refused rather than go unshared.
	private static boolean inheritsJournal(MergedProperties filter) {
		return (filter.fromDefaults(JOURNAL_STORE) == JournalStore.REDIS)
				? filter.isTemplate() || !(filter.get(READ_ONLY) || filter.hasRedisBackend()) : !filter.isPrebuilt();
	}

	private static boolean isLong(String text) {
		try {
			NumberUtils.parseNumber(text, Long.class);
			return true;
		}
		catch (IllegalArgumentException ex) {
			return false;
		}
	}

	private static Setting<String> text(String name, Getter<String> getter) {
		return Setting.of(name, (p) -> StringUtils.hasText(getter.from(p)) ? getter.from(p) : null);
	}

	private static Setting<DataSize> size(String name, Getter<DataSize> getter) {
		return Setting.of(name, getter)
			.refusing((size) -> size.toBytes() < 1, "is %s", "Give a size above 0, such as 64MB.");
	}

	private static Setting<Duration> time(String name, Getter<Duration> getter) {
		return Setting.of(name, getter)
			.refusing((time) -> time.isNegative() || time.toDays() > 36_500, "is %s",
					"Give a time from 0 to 100 years, such as 30s.");
	}

	private static Setting<Duration> positiveTime(String name, Getter<Duration> getter) {
		return time(name, getter).refusing(Duration::isZero, "is 0", "Give a time such as 1m, or remove the setting.");
	}

}
