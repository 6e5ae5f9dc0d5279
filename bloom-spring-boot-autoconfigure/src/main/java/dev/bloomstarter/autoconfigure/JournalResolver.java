package dev.bloomstarter.autoconfigure;

import java.time.Duration;

import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.internal.settings.JournalSettings;
import dev.bloomstarter.internal.settings.SnapshotSettings;
import org.jspecify.annotations.Nullable;

import org.springframework.util.StringUtils;
import org.springframework.util.unit.DataSize;

/** Finds a filter's journal settings, and refuses a filter that cannot keep one. */
final class JournalResolver {

	private static final String STORE = "journal.store";

	private static final Duration DEFAULT_SYNC = Duration.ofSeconds(1);

	private static final Duration DEFAULT_STALENESS = Duration.ofSeconds(1);

	private static final Duration LEAST_STALENESS = Duration.ofMillis(10);

	private static final DataSize SMALLEST = DataSize.ofKilobytes(64);

	private static final DataSize LARGEST = DataSize.ofTerabytes(1);

	private JournalResolver() {
	}

	/** A prebuilt filter, or one whose bits are in Redis, has no use for a default. */
	static boolean isInRedis(LayeredProperties filter) {
		return filter.get((p) -> p.journal().store()) == FilterProperties.JournalStore.REDIS
				&& (filter.own().journal().store() != null
						|| (!filter.get((p) -> p.snapshot().readOnly(), false) && !filter.hasRedisBackend()));
	}

	static @Nullable JournalSettings resolve(LayeredProperties filter, @Nullable SnapshotSettings snapshot,
			boolean hasSource) {
		FilterProperties.Journal own = filter.own().journal();
		FilterProperties.JournalStore store = filter.get((p) -> p.journal().store());
		if (store == null && (own.sync() != null || own.maxSize() != null)) {
			throw new InvalidSettingException(STORE, "is missing, though other journal settings are given",
					"Set it to file or redis.");
		}
		if (isInRedis(filter)) {
			checkCanBeShared(filter, hasSource);
			return new JournalSettings(Duration.ZERO, maxBytes(filter), maxStaleness(filter));
		}
		// Tests switch snapshots off, and a prebuilt filter has no use for the default.
		if (store != FilterProperties.JournalStore.FILE || !filter.get((p) -> p.snapshot().enabled(), true)
				|| (snapshot != null && snapshot.readOnly() && own.store() == null)) {
			return null;
		}
		if (filter.hasRedisBackend()) {
			throw new InvalidSettingException(STORE, "is file for a filter in Redis",
					"Set it to none for this filter, or set backend to memory.");
		}
		if (snapshot == null || !snapshot.isWritten() || snapshot.file().isEmpty()) {
			throw new InvalidSettingException(STORE, "is file, but the filter has no snapshot file to keep it beside",
					"Set snapshot.location to a path that is not read-only, such as data/{name}.bloom.");
		}
		return new JournalSettings(filter.duration("journal.sync", (p) -> p.journal().sync(), DEFAULT_SYNC),
				maxBytes(filter));
	}

	private static void checkCanBeShared(LayeredProperties filter, boolean hasSource) {
		if (filter.hasRedisBackend()) {
			throw new InvalidSettingException(STORE, "is redis beside backend: redis",
					"Keep one of the two: the journal answers from memory, and the back end keeps the bits in Redis alone.");
		}
		if (hasSource && filter.get(FilterProperties::type) == BloomFilterType.COUNTING) {
			throw new InvalidSettingException(STORE,
					"is redis for a counting filter with a source, whose scan cannot tell which of the other instances' removes it has seen",
					"Remove the source, or set type to standard and drop old keys with rebuild.cron.");
		}
		FilterProperties own = filter.own();
		refuseIfGiven("journal.sync", own.journal().sync(), "Remove it: Redis's own appendfsync decides.");
		refuseIfGiven("source.follow", hasSource ? filter.get((p) -> p.source().follow()) : null,
				"Keep one of the two: instances that each follow the source need no Redis.");
		String savedInRedis = "Remove it: the snapshot is kept in Redis too, and saved as journal.max-size says.";
		refuseIfGiven("snapshot.location", StringUtils.hasText(own.snapshot().location()) ? "" : null, savedInRedis);
		refuseIfGiven("snapshot.interval", own.snapshot().interval(), savedInRedis);
		refuseIfGiven("snapshot.cron", own.snapshot().cron(), savedInRedis);
		refuseIfGiven("snapshot.refresh", own.snapshot().refresh(), savedInRedis);
	}

	private static void refuseIfGiven(String setting, @Nullable Object value, String cure) {
		if (value != null) {
			throw new InvalidSettingException(setting, "is set for a filter with journal.store: redis", cure);
		}
	}

	private static Duration maxStaleness(LayeredProperties filter) {
		Duration maxStaleness = filter.duration("max-staleness", FilterProperties::maxStaleness, DEFAULT_STALENESS);
		if (!maxStaleness.isZero() && maxStaleness.compareTo(LEAST_STALENESS) < 0) {
			throw new InvalidSettingException("max-staleness", "is " + maxStaleness,
					"Give at least 10ms, or 0 to have every \"absent\" wait for a read.");
		}
		return maxStaleness;
	}

	private static @Nullable Long maxBytes(LayeredProperties filter) {
		DataSize maxSize = filter.get((p) -> p.journal().maxSize());
		if (maxSize != null && (maxSize.compareTo(SMALLEST) < 0 || maxSize.compareTo(LARGEST) > 0)) {
			throw new InvalidSettingException("journal.max-size", "is " + maxSize, "Give a size from 64KB to 1TB.");
		}
		return (maxSize != null) ? Long.valueOf(maxSize.toBytes()) : null;
	}

}
