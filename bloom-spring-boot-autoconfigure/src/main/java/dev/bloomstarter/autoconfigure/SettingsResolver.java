package dev.bloomstarter.autoconfigure;

import java.time.Clock;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.internal.hash.Fold;
import dev.bloomstarter.internal.list.ListFormat;
import dev.bloomstarter.internal.settings.FilterIds;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.GuardSettings;
import dev.bloomstarter.internal.settings.JournalSettings;
import dev.bloomstarter.internal.settings.Schedule;
import dev.bloomstarter.internal.settings.ShapeSettings;
import dev.bloomstarter.internal.settings.SnapshotSettings;
import dev.bloomstarter.internal.settings.SourceSettings;
import dev.bloomstarter.internal.settings.TemplateSettings;
import dev.bloomstarter.internal.source.KeySource;
import dev.bloomstarter.internal.support.Secrets;
import dev.bloomstarter.store.SnapshotSlot;
import dev.bloomstarter.store.SnapshotStore;
import org.jspecify.annotations.Nullable;

import org.springframework.util.NumberUtils;
import org.springframework.util.unit.DataSize;

import static dev.bloomstarter.autoconfigure.Settings.*;

/**
 * Turns each filter's properties into its settings, unless {@link Refusals} has a row.
 */
final class SettingsResolver {

	private final Sources sources;

	private final SnapshotStore store;

	private final boolean countCalls;

	private final Clock clock;

	private final Set<String> eventFilters;

	private final Map<String, FilterSettings> byLocation = new HashMap<>();

	SettingsResolver(Sources sources, SnapshotStore store, boolean countCalls, Clock clock, Set<String> eventFilters) {
		this.eventFilters = eventFilters;
		this.sources = sources;
		this.store = store;
		this.countCalls = countCalls;
		this.clock = clock;
	}

	/** Resolves a filter, and reserves its snapshot's location. */
	FilterSettings resolve(MergedProperties given) {
		SourceSettings source = sources.resolve(given);
		MergedProperties filter = withSlot(given);
		FilterSettings settings = resolve(filter.name(), filter, source);
		if (filter.usesSnapshot()) {
			byLocation.putIfAbsent(canonicalLocation(filter), settings);
		}
		return settings;
	}

	TemplateSettings resolveTemplate(MergedProperties template) {
		FilterSettings common = resolve(template.storedAs(FilterIds.unusedStoredName(template.name(), "")));
		TemplateSettings resolved = new TemplateSettings(common, template.get(MAX_FILTERS),
				(id) -> resolveForId(template, common.source(), id));
		// Refuses an impossible size now, and not at the first use.
		resolved.bytesEach();
		return resolved;
	}

	// Any thread may call this once start-up is over.
	private FilterSettings resolveForId(MergedProperties template, @Nullable SourceSettings common, String id) {
		MergedProperties filter = template.storedAs(FilterIds.storedName(template.name(), id));
		KeySource keys = (common != null) ? common.keys().forId(id) : null;
		// A source that takes no id differs by its location alone.
		SourceSettings source = (keys != null) ? sources.resolve(filter, keys) : sources.resolve(filter);
		return resolve(template.name() + FilterIds.SEPARATOR + id, withSlot(filter), source);
	}

	// A snapshot that is turned off may still give a prebuilt filter its size.
	private MergedProperties withSlot(MergedProperties filter) {
		boolean needed = filter.has(SNAPSHOT_LOCATION) && !filter.hasRedisJournal()
				&& (filter.get(SNAPSHOT_ENABLED) || !(filter.has(EXPECTED_INSERTIONS) || filter.isSizedBySource()));
		return needed ? filter.withSlot(filter.locate(SNAPSHOT_LOCATION, store::slot)) : filter;
	}

	private FilterSettings resolve(String name, MergedProperties filter, @Nullable SourceSettings source) {
		Refusal.check(Refusals.OF_FILTERS, filter);
		if (filter.usesSnapshot()) {
			checkLocationIsFree(name, filter);
		}
		return new FilterSettings(name, shape(filter), filter.get(MAX_MEMORY).toBytes(), filter.get(WHEN_UNREADY),
				filter.has(WHEN_UNREADY), countCalls, guards(filter), snapshot(filter), source, journal(filter), clock);
	}

	private static GuardSettings guards(MergedProperties filter) {
		boolean holdsList = (filter.source() != null) ? filter.source().kind().isReadWhole()
				: filter.usesSnapshot() && filter.isPrebuilt();
		return new GuardSettings(filter.get(AUDIT_RATE), filter.get(TRUST_ADDS), filter.has(MAX_STALENESS), holdsList);
	}

	private ShapeSettings shape(MergedProperties filter) {
		Long seed = filter.has(HASH_SEED) ? NumberUtils.parseNumber(filter.get(HASH_SEED), Long.class) : null;
		return new ShapeSettings(filter.find(TYPE), filter.find(HASH), seed, folds(filter),
				filter.find(EXPECTED_INSERTIONS), filter.find(RATE), bytes(filter.find(MEMORY)),
				filter.find(COUNTER_BITS), filter.find(WINDOW), filter.isSizedBySource(),
				filter.hasTableSource() && !filter.isInRedis(), eventFilters.contains(filter.name()));
	}

	private static Map<Fold, Boolean> folds(MergedProperties filter) {
		Map<Fold, Boolean> given = new EnumMap<>(Fold.class);
		for (Fold fold : Fold.values()) {
			Boolean on = filter.find(switch (fold) {
				case ACCENTS -> IGNORE_ACCENTS;
				case CASE -> IGNORE_CASE;
				case TRAILING_SPACES -> IGNORE_TRAILING_SPACES;
			});
			if (on != null) {
				given.put(fold, on);
			}
		}
		// A hash is the same in either case, and applications spell it in both.
		if (filter.hasListSource() && filter.find(FORMAT) == ListFormat.Kind.PWNED) {
			given.put(Fold.CASE, true);
		}
		return given;
	}

	private @Nullable SnapshotSettings snapshot(MergedProperties filter) {
		SnapshotSlot slot = filter.slot();
		if (slot == null) {
			return null;
		}
		Schedule schedule = filter.has(SNAPSHOT_INTERVAL) ? Schedule.every(filter.get(SNAPSHOT_INTERVAL))
				: filter.cron(SNAPSHOT_CRON, clock);
		return new SnapshotSettings(slot, Secrets.mask(canonicalLocation(filter)), filter.usesSnapshot(), schedule,
				filter.get(ON_SHUTDOWN), filter.isPrebuilt(), filter.get(REQUIRED), filter.get(ON_INVALID),
				filter.get(LOCK_TIMEOUT), filter.usesSnapshot() ? filter.find(REFRESH) : null);
	}

	private static @Nullable JournalSettings journal(MergedProperties filter) {
		if (filter.hasRedisJournal()) {
			return new JournalSettings(Duration.ZERO, bytes(filter.find(JOURNAL_MAX_SIZE)), filter.get(MAX_STALENESS),
					false);
		}
		return (filter.hasFileJournal() || filter.hasDefaultJournal()) ? new JournalSettings(filter.get(JOURNAL_SYNC),
				bytes(filter.find(JOURNAL_MAX_SIZE)), null, !filter.has(JOURNAL_STORE) && !filter.has(JOURNAL_SYNC))
				: null;
	}

	private static @Nullable Long bytes(@Nullable DataSize size) {
		return (size != null) ? Long.valueOf(size.toBytes()) : null;
	}

	private static String canonicalLocation(MergedProperties filter) {
		return Objects.requireNonNull(filter.slot()).canonicalLocation().orElse(filter.location(SNAPSHOT_LOCATION));
	}

	private void checkLocationIsFree(String name, MergedProperties filter) {
		String location = canonicalLocation(filter);
		FilterSettings other = byLocation.get(location);
		if (other != null && (filter.writesSnapshot() || Objects.requireNonNull(other.snapshot()).isWritten())) {
			throw new InvalidSettingException(SNAPSHOT_LOCATION.name(),
					"is " + Secrets.mask(location) + " for both '" + other.name() + "' and '" + name + "'",
					"Give each filter its own, for example with {name} in it.");
		}
	}

}
