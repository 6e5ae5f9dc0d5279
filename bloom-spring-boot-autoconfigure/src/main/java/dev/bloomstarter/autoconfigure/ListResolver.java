package dev.bloomstarter.autoconfigure;

import java.nio.charset.StandardCharsets;
import java.time.Duration;

import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.internal.list.FollowedList;
import dev.bloomstarter.internal.list.ListFormat;
import dev.bloomstarter.internal.list.ListLocation;
import dev.bloomstarter.internal.list.TextFileSource;
import dev.bloomstarter.internal.source.KeySource;
import org.jspecify.annotations.Nullable;

import org.springframework.core.io.ResourceLoader;
import org.springframework.util.StringUtils;

/** Finds the settings of a list of keys, and of the files that are kept fresh. */
final class ListResolver {

	private static final String FOLLOW = "source.follow";

	private static final String REFRESH = "snapshot.refresh";

	private ListResolver() {
	}

	static KeySource source(LayeredProperties filter, String location, ResourceLoader resources) {
		ListLocation place = LayeredProperties.slot("source.location", location,
				(text) -> new ListLocation(text, resources));
		if (filter.get((p) -> p.source().follow()) == null) {
			return new TextFileSource(place, format(filter), false);
		}
		checkCanFollow(filter);
		return new FollowedList(place, format(filter),
				filter.positiveDuration(FOLLOW, (p) -> p.source().follow(), Duration.ZERO));
	}

	private static ListFormat format(LayeredProperties filter) {
		FilterProperties.Source own = filter.own().source();
		// A filter that is no table inherits no column, and one with a column no format.
		boolean ownTable = StringUtils.hasText(own.column()) || StringUtils.hasLength(own.delimiter());
		ListFormat.Kind kind = ownTable ? own.format() : filter.get((p) -> p.source().format());
		FilterProperties.Source inherited = (own.format() == null || own.format() == ListFormat.Kind.CSV)
				? filter.defaults().source() : own;
		// Not through the layers, to which a tab or a space is no value.
		return ListFormat.of(kind, StringUtils.hasText(own.column()) ? own.column() : inherited.column(),
				StringUtils.hasLength(own.delimiter()) ? own.delimiter() : inherited.delimiter(),
				filter.get((p) -> p.source().comment()),
				filter.get((p) -> p.source().charset(), StandardCharsets.UTF_8),
				filter.get((p) -> p.source().trim(), true));
	}

	/** Refuses a list's settings on a filter that reads none. */
	static void checkExpectsNoList(FilterProperties.Source own) {
		String setting = (own.format() != null) ? "format"
				: StringUtils.hasText(own.column()) ? "column" : StringUtils.hasLength(own.delimiter()) ? "delimiter"
						: StringUtils.hasText(own.comment()) ? "comment" : null;
		if (setting != null) {
			throw new InvalidSettingException("source." + setting, "is set, but the filter reads no list",
					"Set source.location, or remove the setting.");
		}
	}

	private static void checkCanFollow(LayeredProperties filter) {
		if (filter.get(FilterProperties::type) == BloomFilterType.WINDOWED) {
			throw new InvalidSettingException(FOLLOW,
					"is set for a windowed filter, which would forget the keys of a list that does not change",
					"Choose another type.");
		}
		if (filter.hasRedisBackend()) {
			throw new InvalidSettingException(FOLLOW, "is set for a filter in Redis",
					"Set backend to memory, or read the list again with rebuild.cron.");
		}
		if (filter.own().maxStaleness() != null) {
			throw new InvalidSettingException("max-staleness",
					"has no effect on a list, whose last good edition keeps serving", "Remove it.");
		}
	}

	/**
	 * Returns how often to look for a newer snapshot. A default skips filters that
	 * cannot.
	 */
	static @Nullable Duration refresh(LayeredProperties filter, boolean readOnly, boolean hasSource) {
		if (filter.get((p) -> p.snapshot().refresh()) == null || !filter.get((p) -> p.snapshot().enabled(), true)) {
			return null;
		}
		boolean inRedis = filter.hasRedisBackend();
		if (readOnly && !hasSource && !inRedis) {
			return filter.positiveDuration(REFRESH, (p) -> p.snapshot().refresh(), Duration.ZERO);
		}
		if (filter.own().snapshot().refresh() == null) {
			return null;
		}
		if (inRedis) {
			throw new InvalidSettingException(REFRESH, "is set for a filter in Redis", "Set backend to memory.");
		}
		if (hasSource) {
			throw new InvalidSettingException(REFRESH, "is set beside a source, whose keys a snapshot may lack",
					"Remove the source, or use source.follow instead.");
		}
		throw new InvalidSettingException(REFRESH, "is set for a filter that writes its own snapshot",
				"Set snapshot.read-only to true.");
	}

}
