package dev.bloomstarter.autoconfigure;

import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.internal.settings.FilterIds;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.SnapshotSettings;
import dev.bloomstarter.internal.settings.SourceSettings;
import dev.bloomstarter.internal.settings.TemplateSettings;
import dev.bloomstarter.internal.source.JdbcSource;
import dev.bloomstarter.internal.source.KeySource;
import dev.bloomstarter.internal.source.SourceById;
import dev.bloomstarter.internal.source.SqlQueries;
import dev.bloomstarter.internal.support.Secrets;
import org.jspecify.annotations.Nullable;

/** Turns a template's properties into its settings, and refuses what it cannot have. */
final class TemplateResolver {

	private static final int DEFAULT_MAX_FILTERS = 10_000;

	private static final Pattern NAME_IN_LAST_PART = Pattern.compile("(?:(?!\\{name}).)*\\{name}[^/\\\\]*");

	private static final String ONLY_ELSEWHERE = "Set it only on the filters that are no templates.";

	private final SettingsResolver settings;

	private final Function<LayeredProperties, @Nullable SourceSettings> sources;

	TemplateResolver(SettingsResolver settings, Function<LayeredProperties, @Nullable SourceSettings> sources) {
		this.settings = settings;
		this.sources = sources;
	}

	/** Refuses what costs a connection, an open file or a poll for each filter. */
	static void checkSupported(LayeredProperties filter) {
		if (!filter.isTemplate()) {
			if (filter.own().maxFilters() != null) {
				throw new InvalidSettingException("max-filters", "is set for a filter that is no template",
						"Set template to true, or remove the setting.");
			}
			return;
		}
		refuseIf(filter.hasRedisBackend(), "backend", "live in Redis", "Set backend to memory for the template.");
		refuseIf(
				filter.get((p) -> p.journal().store(),
						FilterProperties.JournalStore.NONE) != FilterProperties.JournalStore.NONE,
				"journal.store", "keep a journal", "Set journal.store to none for the template.");
		refuseIf(filter.own().source().follow() != null, "source.follow", "follow a source", ONLY_ELSEWHERE);
		refuseIf(filter.own().maxStaleness() != null, "max-staleness", "follow a source", ONLY_ELSEWHERE);
		refuseIf(filter.own().snapshot().refresh() != null, "snapshot.refresh", "watch a snapshot", ONLY_ELSEWHERE);
		checkInherited(filter,
				Stream
					.of(filter.get((p) -> p.source().sql()), filter.get((p) -> p.source().location()),
							filter.get((p) -> p.source().bean()))
					.anyMatch(Objects::nonNull),
				false);
	}

	// A default is refused only where an ordinary filter would heed it.
	private static void checkInherited(LayeredProperties template, boolean hasSource, boolean prebuilt) {
		refuseIf(hasSource && template.get((p) -> p.source().follow()) != null, "source.follow", "follow a source",
				ONLY_ELSEWHERE);
		refuseIf(prebuilt && template.get((p) -> p.snapshot().refresh()) != null, "snapshot.refresh",
				"watch a snapshot", ONLY_ELSEWHERE);
	}

	private static void refuseIf(boolean given, String setting, String what, String cure) {
		if (given) {
			throw new InvalidSettingException(setting, "is set for a template, whose filters cannot " + what, cure);
		}
	}

	TemplateSettings resolve(LayeredProperties template) {
		int maxFilters = template.get(FilterProperties::maxFilters, DEFAULT_MAX_FILTERS);
		if (maxFilters < 1) {
			throw new InvalidSettingException("max-filters", "is " + maxFilters, "Give a number from 1.");
		}
		checkHasNoId("snapshot.location", template.get((p) -> p.snapshot().location(), ""));
		checkHasNoId("source.location", template.get((p) -> p.source().location(), ""));
		LayeredProperties unused = template.storedAs(FilterIds.unusedStoredName(template.name(), ""));
		SourceSettings source = sources.apply(unused);
		if (source != null && source.keys() instanceof JdbcSource jdbc && jdbc.queries() == null) {
			throw new InvalidSettingException("template",
					"is true for a filter that @BloomKey feeds, which knows no id",
					"Remove the annotation, set source.sql with :id, and add the keys yourself.");
		}
		if (source != null && source.keys() instanceof JdbcSource sql && sql.queries() != null) {
			checkUsesId("source.sql", sql.queries().all());
			checkUsesId("source.catch-up-sql", sql.queries().catchUp());
		}
		FilterSettings common = settings.resolve(unused, source);
		SnapshotSettings snapshot = common.snapshot();
		checkInherited(template, source != null,
				source == null && snapshot != null && snapshot.enabled() && snapshot.readOnly());
		checkPlacesDiffer(template, snapshot);
		TemplateSettings resolved = new TemplateSettings(common, maxFilters, (id) -> made(template, source, id));
		// Refuses an impossible size now, and not at the first use.
		resolved.bytesEach();
		return resolved;
	}

	// A load runs on a thread that knows no tenant, so a DataSource that routes by one
	// would fill every filter from its default, and each would miss its own keys.
	private static void checkUsesId(String setting, @Nullable String query) {
		if (query != null && !SqlQueries.usesId(query)) {
			throw new InvalidSettingException(setting, "does not use the parameter :id",
					"Add a condition such as 'where tenant = :id'. If each id has a database or a schema of its own, declare a TemplateBloomFilterSource bean instead.");
		}
	}

	private static void checkHasNoId(String setting, String location) {
		if (location.contains("{id}")) {
			throw new InvalidSettingException(setting, "has {id}, which stands for nothing",
					"Write {name}, which stands for <template>.<id>.");
		}
	}

	private static void checkPlacesDiffer(LayeredProperties template, @Nullable SnapshotSettings snapshot) {
		String location = template.get((p) -> p.snapshot().location(), "").strip();
		if (snapshot != null && snapshot.isWritten() && !NAME_IN_LAST_PART.matcher(location).matches()) {
			throw new InvalidSettingException("snapshot.location",
					"is " + Secrets.mask(location) + ", but a template's filters need a file each, in one directory",
					"Put {name} in the file's name alone, as in data/{name}.bloom.");
		}
	}

	private FilterSettings made(LayeredProperties template, @Nullable SourceSettings common, String id) {
		LayeredProperties filter = template.storedAs(FilterIds.storedName(template.name(), id));
		SourceSettings source = common;
		if (common != null) {
			// A file differs by its location alone.
			source = (common.keys() instanceof SourceById byId) ? withKeys(common, byId.forId(id))
					: sources.apply(filter);
		}
		return settings.resolve(template.name() + FilterIds.SEPARATOR + id, filter, source);
	}

	private static SourceSettings withKeys(SourceSettings source, KeySource keys) {
		return new SourceSettings(keys, source.onRestore(), source.timeout(), source.overlap(),
				source.rebuildSchedule(), source.grace(), source.follow());
	}

}
