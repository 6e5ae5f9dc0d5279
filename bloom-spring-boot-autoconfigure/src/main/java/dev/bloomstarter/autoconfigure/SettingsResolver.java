package dev.bloomstarter.autoconfigure;

import java.time.Clock;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.hash.Fold;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.Schedule;
import dev.bloomstarter.internal.settings.ShapeSettings;
import dev.bloomstarter.internal.settings.SnapshotSettings;
import dev.bloomstarter.internal.settings.SnapshotSettings.OnInvalid;
import dev.bloomstarter.internal.settings.SourceSettings;
import dev.bloomstarter.internal.settings.WhenUnready;
import dev.bloomstarter.internal.support.Secrets;
import dev.bloomstarter.store.SnapshotSlot;
import dev.bloomstarter.store.SnapshotStore;
import org.jspecify.annotations.Nullable;

import org.springframework.util.NumberUtils;
import org.springframework.util.unit.DataSize;

/** Turns each filter's properties into its settings, and refuses those that conflict. */
final class SettingsResolver {

	private static final Duration DEFAULT_LOCK_TIMEOUT = Duration.ofSeconds(30);

	private final SnapshotStore store;

	private final boolean countCalls;

	private final Clock clock;

	private final Map<String, FilterSettings> byLocation = new HashMap<>();

	SettingsResolver(SnapshotStore store, boolean countCalls, Clock clock) {
		this.store = store;
		this.countCalls = countCalls;
		this.clock = clock;
	}

	/** Resolves a filter or a template, which then has its snapshot's place to itself. */
	FilterSettings resolve(LayeredProperties filter, @Nullable SourceSettings source) {
		FilterSettings settings = resolve(filter.name(), filter, source);
		SnapshotSettings snapshot = settings.snapshot();
		if (snapshot != null && snapshot.enabled()) {
			byLocation.putIfAbsent(place(filter), settings);
		}
		return settings;
	}

	/** Resolves under any name. Any thread may call it once start-up is over. */
	FilterSettings resolve(String name, LayeredProperties filter, @Nullable SourceSettings source) {
		SnapshotSettings snapshot = JournalResolver.isInRedis(filter) ? null : snapshot(filter, source != null);
		FilterSettings settings = new FilterSettings(name, shape(filter),
				Objects.requireNonNullElse(bytes("max-memory", filter.get(FilterProperties::maxMemory)),
						Long.MAX_VALUE),
				filter.get(FilterProperties::whenUnready, WhenUnready.MAYBE),
				filter.get(FilterProperties::whenUnready) != null, countCalls, auditRate(filter), snapshot, source,
				JournalResolver.resolve(filter, snapshot, source != null), clock);
		if (snapshot != null && snapshot.enabled()) {
			checkLocationIsFree(settings, snapshot, filter);
		}
		return settings;
	}

	private static double auditRate(LayeredProperties filter) {
		double rate = filter.get((p) -> p.audit().rate(), 0.0);
		if (!(rate >= 0 && rate <= 1)) {
			throw new InvalidSettingException("audit.rate", "is " + rate, "Give a share from 0 to 1, such as 0.01.");
		}
		return rate;
	}

	private static ShapeSettings shape(LayeredProperties filter) {
		LayeredProperties size = filter.choice(FilterProperties::falsePositiveProbability, FilterProperties::memory);
		Double rate = size.get(FilterProperties::falsePositiveProbability);
		Long memory = bytes("memory", size.get(FilterProperties::memory));
		if (rate != null && memory != null) {
			throw new InvalidSettingException("memory", "is set beside false-positive-probability",
					"Keep one of the two: each follows from the other.");
		}
		BloomFilterType type = filter.get(FilterProperties::type);
		checkApplies("window", filter.own().window(), type, BloomFilterType.WINDOWED);
		checkApplies("counter-bits", filter.own().counterBits(), type, BloomFilterType.COUNTING);
		return new ShapeSettings(type, filter.get(FilterProperties::hash), seed(filter.get(FilterProperties::hashSeed)),
				folds(filter), filter.get(FilterProperties::expectedInsertions), rate, memory,
				filter.get(FilterProperties::counterBits), filter.get(FilterProperties::window));
	}

	private static Map<Fold, Boolean> folds(LayeredProperties filter) {
		Map<Fold, Boolean> given = new EnumMap<>(Fold.class);
		for (Fold fold : Fold.values()) {
			Boolean on = switch (fold) {
				case ACCENTS -> filter.get(FilterProperties::ignoreAccents);
				case CASE -> filter.get(FilterProperties::ignoreCase);
				case TRAILING_SPACES -> filter.get(FilterProperties::ignoreTrailingSpaces);
			};
			if (on != null) {
				given.put(fold, on);
			}
		}
		return given;
	}

	private static void checkApplies(String setting, @Nullable Object value, @Nullable BloomFilterType type,
			BloomFilterType needed) {
		if (value != null && type != needed) {
			throw new InvalidSettingException(setting, "has no effect on this type of filter",
					"Set type to " + FilterSpec.name(needed) + ", or remove the setting.");
		}
	}

	// Bound as text, because the binder's own error would print the value.
	private static @Nullable Long seed(@Nullable String text) {
		try {
			return (text != null) ? NumberUtils.parseNumber(text, Long.class) : null;
		}
		catch (IllegalArgumentException ex) {
			throw new InvalidSettingException("hash-seed", "is not a number",
					"Give a whole number that fits in a long.");
		}
	}

	private static @Nullable Long bytes(String setting, @Nullable DataSize size) {
		if (size != null && size.toBytes() < 1) {
			throw new InvalidSettingException(setting, "is " + size, "Give a size above 0, such as 64MB.");
		}
		return (size != null) ? Long.valueOf(size.toBytes()) : null;
	}

	private @Nullable SnapshotSettings snapshot(LayeredProperties filter, boolean hasSource) {
		String location = filter.location((p) -> p.snapshot().location());
		Schedule schedule = schedule(filter.choice((p) -> p.snapshot().interval(), (p) -> p.snapshot().cron()));
		boolean enabled = filter.get((p) -> p.snapshot().enabled(), true);
		if (location == null) {
			FilterProperties.Snapshot own = filter.own().snapshot();
			if (enabled && (own.interval() != null || own.cron() != null || own.refresh() != null
					|| Boolean.TRUE.equals(own.required()) || Boolean.TRUE.equals(own.readOnly()))) {
				throw new InvalidSettingException("snapshot.location",
						"is missing, though other snapshot settings are given",
						"Name a file, such as data/{name}.bloom.");
			}
			return null;
		}
		if (!enabled && filter.get(FilterProperties::expectedInsertions) != null) {
			return null;
		}
		SnapshotSlot slot = LayeredProperties.slot("snapshot.location", location, store::slot);
		boolean readOnly = slot.isReadOnly() || filter.get((p) -> p.snapshot().readOnly(), false);
		if (slot.isReadOnly()) {
			checkAsksForNoSave(filter.own().snapshot(), location);
		}
		OnInvalid onInvalid = filter.get((p) -> p.snapshot().onInvalid(),
				hasSource ? OnInvalid.REBUILD : OnInvalid.FAIL);
		if (onInvalid == OnInvalid.REBUILD && !hasSource) {
			throw new InvalidSettingException("snapshot.on-invalid",
					"is rebuild, but filter '" + filter.name() + "' has no source",
					"Give it a source, or choose fail or empty.");
		}
		return new SnapshotSettings(slot,
				Secrets.mask(slot.canonicalLocation().orElse(location)), enabled, schedule,
				filter.get((p) -> p.snapshot().onShutdown(), true), readOnly,
				filter.get((p) -> p.snapshot().required(), readOnly), onInvalid,
				filter.duration("snapshot.lock-timeout", (p) -> p.snapshot().lockTimeout(), DEFAULT_LOCK_TIMEOUT),
				ListResolver.refresh(filter, readOnly, hasSource));
	}

	private static void checkAsksForNoSave(FilterProperties.Snapshot own, String location) {
		boolean asksForSaves = own.interval() != null || own.cron() != null || Boolean.TRUE.equals(own.onShutdown());
		if ((own.readOnly() != null) ? !own.readOnly() : asksForSaves) {
			throw new InvalidSettingException("snapshot.location",
					"is " + Secrets.mask(location) + ", which can never be written, yet the filter is set to be saved",
					"Name a file, or remove the settings that ask for saves.");
		}
	}

	private @Nullable Schedule schedule(LayeredProperties filter) {
		Schedule cron = filter.cron("snapshot.cron", (p) -> p.snapshot().cron(), clock);
		if (filter.get((p) -> p.snapshot().interval()) == null) {
			return cron;
		}
		if (cron != null) {
			throw new InvalidSettingException("snapshot.cron", "is set beside snapshot.interval",
					"Keep one of the two.");
		}
		return Schedule
			.every(filter.positiveDuration("snapshot.interval", (p) -> p.snapshot().interval(), Duration.ZERO));
	}

	private String place(LayeredProperties filter) {
		String location = Objects.requireNonNull(filter.location((p) -> p.snapshot().location()));
		return store.slot(location).canonicalLocation().orElse(location);
	}

	private void checkLocationIsFree(FilterSettings settings, SnapshotSettings snapshot, LayeredProperties filter) {
		FilterSettings other = byLocation.get(place(filter));
		if (other != null && (snapshot.isWritten() || Objects.requireNonNull(other.snapshot()).isWritten())) {
			throw new InvalidSettingException("snapshot.location",
					"is " + snapshot.location() + " for both '" + other.name() + "' and '" + settings.name() + "'",
					"Give each filter its own, for example with {name} in it.");
		}
	}

}
