package dev.bloomstarter.autoconfigure;

import java.io.File;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.autoconfigure.FilterProperties.Backend;
import dev.bloomstarter.autoconfigure.FilterProperties.JournalStore;
import dev.bloomstarter.autoconfigure.SourceKind.Origin;
import dev.bloomstarter.internal.settings.Schedule;
import dev.bloomstarter.internal.support.Secrets;
import dev.bloomstarter.store.SnapshotSlot;
import org.jspecify.annotations.Nullable;

/**
 * One filter's properties, merged with the defaults as {@link Settings} says. Some
 * defaults depend on the kind of source and on the snapshot's slot, so it has those too.
 *
 * @param storedName what stands for the name in locations
 * @param overrides values that replace the properties; empty for one that is ignored
 * @param source {@code null} without a source, and until it is chosen
 * @param slot {@code null} without a snapshot, and until it is found
 */
record MergedProperties(String name, String storedName, FilterProperties properties, FilterProperties defaults,
		Map<String, Optional<?>> overrides, @Nullable ChosenSource source, @Nullable SnapshotSlot slot) {

	/** Turns a cron schedule off, as for {@code @Scheduled}. */
	static final String CRON_OFF = "-";

	MergedProperties(String name, FilterProperties properties, FilterProperties defaults) {
		this(name, name, properties, defaults, Map.of(), null, null);
	}

	MergedProperties storedAs(String other) {
		return new MergedProperties(name, other, properties, defaults, overrides, source, null);
	}

	MergedProperties withSource(SourceKind kind, Origin origin) {
		return new MergedProperties(name, storedName, properties, defaults, overrides, new ChosenSource(kind, origin),
				slot);
	}

	MergedProperties withSlot(SnapshotSlot found) {
		return new MergedProperties(name, storedName, properties, defaults, overrides, source, found);
	}

	/** Gives a setting a value, wherever else it is set. */
	<T> MergedProperties with(Setting<T> setting, T value) {
		return overriding(List.of(setting.name()), Optional.of(value));
	}

	/** Treats settings, or groups such as {@code journal}, as not given. */
	MergedProperties ignoring(String... settings) {
		return overriding(List.of(settings), Optional.empty());
	}

	private MergedProperties overriding(List<String> settings, Optional<?> value) {
		Map<String, Optional<?>> all = new HashMap<>(overrides);
		settings.forEach((setting) -> all.put(setting, value));
		return new MergedProperties(name, storedName, properties, defaults, all, source, slot);
	}

	/** Returns the value of a setting that is given or has a built-in default. */
	<T> T get(Setting<T> setting) {
		T value = find(setting);
		return (value != null) ? value : Objects.requireNonNull(setting.builtIn(), setting.name()).apply(this);
	}

	/**
	 * Returns the filter's own or inherited value, and refuses one outside its limits.
	 */
	<T> @Nullable T find(Setting<T> setting) {
		T value = merge(setting);
		if (value != null) {
			setting.check(value);
		}
		return value;
	}

	boolean has(Setting<?> setting) {
		return merge(setting) != null;
	}

	/** Returns whether the filter itself gives any of these. */
	boolean hasOwn(Setting<?>... settings) {
		return Stream.of(settings).anyMatch((setting) -> own(setting) != null);
	}

	<T> @Nullable T own(Setting<T> setting) {
		return isIgnored(setting) ? null : setting.getter().from(properties);
	}

	<T> @Nullable T fromDefaults(Setting<T> setting) {
		return isIgnored(setting) ? null : setting.getter().from(defaults);
	}

	@SuppressWarnings("unchecked")
	private <T> @Nullable T merge(Setting<T> setting) {
		Optional<?> override = overrides.get(setting.name());
		if (override != null) {
			return (T) override.orElse(null);
		}
		T own = own(setting);
		return (own == null && setting.inherits().test(this)) ? fromDefaults(setting) : own;
	}

	private boolean isIgnored(Setting<?> setting) {
		return overrides.entrySet()
			.stream()
			.anyMatch((entry) -> entry.getValue().isEmpty() && (setting.name() + ".").startsWith(entry.getKey() + "."));
	}

	@Nullable Schedule cron(Setting<String> setting, Clock clock) {
		String expression = find(setting);
		try {
			return (expression != null && !expression.equals(CRON_OFF)) ? Schedule.cron(expression, clock) : null;
		}
		catch (IllegalArgumentException ex) {
			throw new InvalidSettingException(setting.name(), "is not a usable cron expression: " + ex.getMessage(),
					"Give six fields, seconds first, such as \"0 0 3 * * *\".");
		}
	}

	String location(Setting<String> setting) {
		return get(setting).strip().replace("{name}", storedName);
	}

	/** Returns what a store makes of a location, or refuses the location. */
	<T> T locate(Setting<String> setting, Function<String, T> store) {
		String location = location(setting);
		try {
			return store.apply(location);
		}
		catch (IllegalArgumentException ex) {
			throw new InvalidSettingException(setting.name(),
					"is " + Secrets.mask(location) + ", and " + Secrets.mask(String.valueOf(ex.getMessage())),
					"Give a path, or a file: or classpath: location, or add the library that handles the scheme.");
		}
	}

	boolean isTemplate() {
		return get(Settings.TEMPLATE);
	}

	boolean hasRedisBackend() {
		return get(Settings.BACKEND) == Backend.REDIS;
	}

	boolean hasRedisJournal() {
		return get(Settings.JOURNAL_STORE) == JournalStore.REDIS;
	}

	// A test that turns snapshots off turns their journals off too.
	boolean hasFileJournal() {
		return get(Settings.JOURNAL_STORE) == JournalStore.FILE && get(Settings.SNAPSHOT_ENABLED);
	}

	/**
	 * Returns whether only a journal that nobody has asked for would keep its adds
	 * through a crash.
	 */
	boolean hasDefaultJournal() {
		return !has(Settings.JOURNAL_STORE) && !hasSource() && !hasRedisBackend() && writesFile();
	}

	boolean writesFile() {
		return slot != null && writesSnapshot()
				&& slot.canonicalLocation().map(File::new).filter(File::isAbsolute).isPresent();
	}

	boolean hasSource() {
		return source != null;
	}

	boolean hasOwnSource() {
		return source != null && (source.origin() == Origin.OWN_SETTING || source.origin() == Origin.BEAN_NAME);
	}

	boolean hasListSource() {
		return source != null && source.kind() instanceof ListSourceKind;
	}

	boolean hasTableSource() {
		return source != null && source.kind().isTable();
	}

	/** Returns whether it keeps reading its source's recent keys. */
	boolean followsRecentKeys() {
		return source != null && (has(Settings.FOLLOW) || needsFollowing()) && !source.kind().isReadWhole();
	}

	/**
	 * Returns whether nothing else keeps it true to its table, or excuses it from that.
	 */
	boolean needsFollowing() {
		return hasTableSource() && !get(Settings.TRUST_ADDS) && find(Settings.TYPE) != BloomFilterType.WINDOWED
				&& !isInRedis();
	}

	boolean isInRedis() {
		return hasRedisBackend() || hasRedisJournal();
	}

	/** Returns whether it is scalable, and starts at its source's size. */
	boolean isSizedBySource() {
		return hasSource() && !has(Settings.EXPECTED_INSERTIONS) && !has(Settings.MEMORY) && !isInRedis()
				&& (!has(Settings.TYPE) || get(Settings.TYPE) == BloomFilterType.SCALABLE);
	}

	boolean usesSnapshot() {
		return slot != null && get(Settings.SNAPSHOT_ENABLED);
	}

	/** Returns whether it has a snapshot that it never writes. */
	boolean isPrebuilt() {
		return slot != null && (slot.isReadOnly() || get(Settings.READ_ONLY));
	}

	boolean writesSnapshot() {
		return usesSnapshot() && !isPrebuilt();
	}

	record ChosenSource(SourceKind kind, Origin origin) {
	}

}
