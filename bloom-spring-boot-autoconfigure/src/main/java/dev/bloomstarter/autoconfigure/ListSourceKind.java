package dev.bloomstarter.autoconfigure;

import java.util.List;
import java.util.Map;
import java.util.Objects;

import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.internal.http.RequestHeaders;
import dev.bloomstarter.internal.list.FollowedList;
import dev.bloomstarter.internal.list.ListFormat;
import dev.bloomstarter.internal.list.ListLocation;
import dev.bloomstarter.internal.list.TextFileSource;
import dev.bloomstarter.internal.source.KeySource;

import org.springframework.core.io.ResourceLoader;

import static dev.bloomstarter.autoconfigure.Refusal.given;
import static dev.bloomstarter.autoconfigure.Refusal.own;
import static dev.bloomstarter.autoconfigure.Settings.*;

/** The list of keys at {@code source.location}. */
record ListSourceKind(ResourceLoader resources) implements SourceKind {

	private static final List<Refusal> REFUSALS = List.of(
			given(FOLLOW, (f) -> f.find(TYPE) == BloomFilterType.WINDOWED,
					"is set for a windowed filter, which would forget the keys of a list that does not change",
					"Choose another type."),
			given(FOLLOW, MergedProperties::hasRedisBackend, "is set for a filter in Redis",
					"Set backend to memory, or read the list again with rebuild.cron."),
			own(MAX_STALENESS, (f) -> f.has(FOLLOW), "has no effect on a list, whose last good edition keeps serving",
					"Remove it."));

	@Override
	public boolean isNamed(MergedProperties filter, Origin origin) {
		return origin.gives(filter, SOURCE_LOCATION);
	}

	@Override
	public boolean isReadWhole() {
		return true;
	}

	@Override
	public KeySource create(MergedProperties filter) {
		Refusal.check(REFUSALS, filter);
		Map<String, String> headers = RequestHeaders
			.checked(Objects.requireNonNullElse(filter.find(HEADERS), Map.of()));
		ListLocation place = filter.locate(SOURCE_LOCATION, (text) -> new ListLocation(text, headers, resources));
		if (filter.hasOwn(HEADERS) && !place.isHttp()) {
			throw new InvalidSettingException(HEADERS.name(), "is set, but the list is not at an http or https URL",
					"Remove it.");
		}
		if (!filter.has(FOLLOW)) {
			return new TextFileSource(place, format(filter));
		}
		return new FollowedList(place, format(filter), filter.get(FOLLOW));
	}

	private static ListFormat format(MergedProperties filter) {
		return ListFormat.of(filter.find(FORMAT), filter.find(COLUMN), filter.find(DELIMITER), filter.find(COMMENT),
				filter.get(CHARSET), filter.get(TRIM), filter.find(MIN_COUNT), filter.find(MAX_BAD_LINES));
	}

}
