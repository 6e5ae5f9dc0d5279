package dev.bloomstarter.autoconfigure;

import java.time.Duration;

import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.internal.settings.JournalSettings;
import dev.bloomstarter.internal.settings.SnapshotSettings;
import org.jspecify.annotations.Nullable;

import org.springframework.util.unit.DataSize;

/** Finds a filter's journal settings, and refuses a filter that cannot keep one. */
final class JournalResolver {

	private static final String STORE = "journal.store";

	private static final Duration DEFAULT_SYNC = Duration.ofSeconds(1);

	private static final DataSize SMALLEST = DataSize.ofKilobytes(64);

	private static final DataSize LARGEST = DataSize.ofTerabytes(1);

	private JournalResolver() {
	}

	static @Nullable JournalSettings resolve(LayeredProperties filter, @Nullable SnapshotSettings snapshot) {
		FilterProperties.Journal own = filter.own().journal();
		FilterProperties.JournalStore store = filter.get((p) -> p.journal().store());
		if (store == null && (own.sync() != null || own.maxSize() != null)) {
			throw new InvalidSettingException(STORE, "is missing, though other journal settings are given",
					"Set it to file.");
		}
		// Tests switch snapshots off, and a prebuilt filter has no use for the default.
		if (store != FilterProperties.JournalStore.FILE || !filter.get((p) -> p.snapshot().enabled(), true)
				|| (snapshot != null && snapshot.readOnly() && own.store() == null)) {
			return null;
		}
		if (filter.get(FilterProperties::backend) == FilterProperties.Backend.REDIS) {
			throw new InvalidSettingException(STORE, "is file for a filter in Redis",
					"Set it to none for this filter, or set backend to memory.");
		}
		if (snapshot == null || !snapshot.isWritten() || snapshot.file().isEmpty()) {
			throw new InvalidSettingException(STORE, "is file, but the filter has no snapshot file to keep it beside",
					"Set snapshot.location to a path that is not read-only, such as data/{name}.bloom.");
		}
		DataSize maxSize = filter.get((p) -> p.journal().maxSize());
		if (maxSize != null && (maxSize.compareTo(SMALLEST) < 0 || maxSize.compareTo(LARGEST) > 0)) {
			throw new InvalidSettingException("journal.max-size", "is " + maxSize, "Give a size from 64KB to 1TB.");
		}
		return new JournalSettings(filter.duration("journal.sync", (p) -> p.journal().sync(), DEFAULT_SYNC),
				(maxSize != null) ? Long.valueOf(maxSize.toBytes()) : null);
	}

}
