package dev.bloomstarter.autoconfigure;

import java.time.Duration;

import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.settings.FollowSettings;
import dev.bloomstarter.internal.settings.SourceSettings.OnRestore;
import dev.bloomstarter.internal.source.KeySource;
import org.jspecify.annotations.Nullable;

/** Finds how a filter follows its source, and refuses one that cannot. */
final class FollowResolver {

	private static final String FOLLOW = "source.follow";

	private FollowResolver() {
	}

	static @Nullable FollowSettings resolve(LayeredProperties filter, @Nullable KeySource source) {
		// A list is watched and read whole, so none of this applies.
		if (source != null && source.editionInterval() != null) {
			return null;
		}
		if (source == null || filter.get((p) -> p.source().follow()) == null) {
			if (filter.own().maxStaleness() != null && !JournalResolver.isInRedis(filter)) {
				throw new InvalidSettingException("max-staleness", "is set, but the filter follows nothing",
						"Give it a source and set source.follow, such as 1s, or set journal.store to redis.");
			}
			return null;
		}
		checkCanFollow(filter, source);
		Duration interval = filter.positiveDuration(FOLLOW, (p) -> p.source().follow(), Duration.ZERO);
		Duration usual = interval.multipliedBy(FollowSettings.USUAL_INTERVALS);
		Duration maxStaleness = filter.duration("max-staleness", FilterProperties::maxStaleness, usual);
		if (!maxStaleness.isZero() && maxStaleness.compareTo(interval) <= 0) {
			throw new InvalidSettingException("max-staleness",
					"is no longer than source.follow, so the filter would turn unready between any two reads",
					"Give a time such as " + usual.toMillis() + "ms, or 0 to have every \"absent\" wait for a read.");
		}
		return new FollowSettings(interval, maxStaleness);
	}

	private static void checkCanFollow(LayeredProperties filter, KeySource source) {
		BloomFilterType type = filter.get(FilterProperties::type, BloomFilterType.STANDARD);
		if (type == BloomFilterType.COUNTING || type == BloomFilterType.WINDOWED) {
			throw new InvalidSettingException(FOLLOW,
					"is set for a " + FilterSpec.name(type)
							+ " filter, which would take a row that is read again for a new add",
					"Set type to standard or scalable, and drop old keys with rebuild.cron.");
		}
		if (filter.hasRedisBackend()) {
			throw new InvalidSettingException(FOLLOW, "is set for a filter in Redis",
					"Set backend to memory: instances that each follow the source need no Redis.");
		}
		if (!source.canCatchUp()) {
			throw new InvalidSettingException(FOLLOW, "is set, but the source cannot list its recent keys",
					"Set source.catch-up-sql beside source.sql, or use an IncrementalBloomFilterSource bean.");
		}
		if (filter.get((p) -> p.source().onRestore(), OnRestore.ALWAYS) != OnRestore.ALWAYS) {
			throw new InvalidSettingException("source.on-restore",
					"would skip the catch-up with which a followed filter starts", "Set it to always, or remove it.");
		}
	}

}
