package dev.bloomstarter.autoconfigure;

import java.nio.charset.Charset;
import java.time.Duration;
import java.util.Map;

import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.HashAlgorithm;
import dev.bloomstarter.internal.list.ListFormat;
import dev.bloomstarter.internal.settings.SnapshotSettings.OnInvalid;
import dev.bloomstarter.internal.settings.SourceSettings.OnRestore;
import dev.bloomstarter.internal.settings.WhenUnready;
import org.jspecify.annotations.Nullable;

import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

import static dev.bloomstarter.autoconfigure.Settings.MEMORY;

/**
 * One filter's properties, or the defaults for all; {@code null} where none was given.
 *
 * @param type Kind of filter.
 * @param expectedInsertions Capacity in keys: of the first layer for a scalable filter,
 * of one window for a windowed one. Without it, a filter with a source is scalable and
 * starts at the source's size.
 * @param falsePositiveProbability Rate of false positives at capacity, for the filter as
 * a whole. A new filter that is windowed or named by a BloomOnce gets 1e-9 by default.
 * @param memory Size of the filter, in place of the false-positive probability.
 * @param maxMemory Size above which a filter or snapshot is refused, and at which a
 * scalable filter stops growing. Defaults to the heap's maximum.
 * @param hash Hash algorithm.
 * @param hashSeed Seed of the hash.
 * @param ignoreCase Whether keys that differ only in letter case are one key. Defaults to
 * how a table's column compares, like the next two.
 * @param ignoreAccents Whether keys that differ only in accents, or in variants of a
 * letter that collations take for one, are one key.
 * @param ignoreTrailingSpaces Whether keys that differ only in spaces at their end are
 * one key.
 * @param counterBits Width of a counting filter's counters: 4, 8 or 16.
 * @param window Time for which a windowed filter remembers a key at least.
 * @param backend Where the filter lives.
 * @param whenUnready How to answer while the filter may lack keys. Defaults to maybe; the
 * lookups of a list fail, and start-up waits for its first load.
 * @param maxStaleness Age past which the copy of a filter that is followed, or has its
 * journal in Redis, is not ready. Within source.follow, an "absent" from an older copy
 * waits for a read. Setting it lets guards skip on a copy of that age. Defaults to five
 * times source.follow, or to 1s.
 * @param trustAdds Whether every key reaches the filter through its adds, so that guards
 * may skip on its copy, and its table need not be followed.
 * @param template Whether these settings give no bean, but filters that are made at run
 * time, one for each id.
 * @param maxFilters Number of a template's filters that may be open at once.
 */
record FilterProperties(@Nullable BloomFilterType type, @Nullable Long expectedInsertions,
		@Nullable Double falsePositiveProbability, @Nullable DataSize memory, @Nullable DataSize maxMemory,
		@Nullable HashAlgorithm hash, @Nullable String hashSeed, @Nullable Boolean ignoreCase,
		@Nullable Boolean ignoreAccents, @Nullable Boolean ignoreTrailingSpaces, @Nullable Integer counterBits,
		@Nullable Duration window, @Nullable Backend backend, @Nullable WhenUnready whenUnready,
		@Nullable Duration maxStaleness, @Nullable Boolean trustAdds, @Nullable Boolean template,
		@Nullable Integer maxFilters, @DefaultValue Snapshot snapshot, @DefaultValue Source source,
		@DefaultValue Rebuild rebuild, @DefaultValue Audit audit, @DefaultValue Journal journal) {

	// Leaves the seed and the locations out.
	@Override
	public String toString() {
		return "FilterProperties[" + type + "]";
	}

	/** Where a filter lives. */
	enum Backend {

		/** On the heap of each instance. */
		MEMORY,

		/** In Redis, shared by all instances. */
		REDIS

	}

	/**
	 * Snapshot settings.
	 *
	 * @param location Path or resource location of the snapshot, in which "{name}" stands
	 * for the filter's name.
	 * @param enabled Whether to restore and save the filter. Turn it off in tests.
	 * @param interval Time between saves. A save is skipped when nothing has changed.
	 * @param cron Times of saves, in place of the interval.
	 * @param onShutdown Whether to save when the application stops.
	 * @param readOnly Whether to restore but never save. Implied by a location that
	 * cannot be written, such as one on the class path.
	 * @param required Whether a missing snapshot stops start-up. Defaults to true for a
	 * read-only snapshot.
	 * @param onInvalid What to do about a snapshot that is damaged or of another kind of
	 * filter. Defaults to rebuild with a source, and to fail without.
	 * @param lockTimeout Time to wait at start-up for another writer of the snapshot to
	 * leave.
	 * @param refresh Time between checks for a newer snapshot, which then replaces a
	 * read-only filter.
	 */
	record Snapshot(@Nullable String location, @Nullable Boolean enabled, @Nullable Duration interval,
			@Nullable String cron, @Nullable Boolean onShutdown, @Nullable Boolean readOnly, @Nullable Boolean required,
			@Nullable OnInvalid onInvalid, @Nullable Duration lockTimeout, @Nullable Duration refresh) {
	}

	/**
	 * Source settings.
	 *
	 * @param bean Name of a BloomFilterSource bean. Defaults to the filter's name
	 * followed by "Source", if there is such a bean.
	 * @param table Name of the table that has the keys, perhaps with its schema.
	 * @param sql Query for all keys, in one column.
	 * @param catchUpSql Query for the keys created or changed since the parameter
	 * ":since".
	 * @param cursorSql Query for one value, run before each read, that becomes the next
	 * ":since". Defaults to the time less the overlap.
	 * @param dataSource Name of the DataSource bean for the queries. Defaults to the
	 * primary one.
	 * @param follow Time between reads of the source's recent keys, which keep the filter
	 * true to every writer; 1s for a table. For a list, time between checks for a change.
	 * @param location Path or resource location of a list of keys, or a directory, or a
	 * pattern with "*". Gzip and zip are unpacked.
	 * @param headers Request headers for a list at an HTTP URL. They are not sent on to
	 * another server.
	 * @param format Shape of the list. Defaults to csv with a column or a delimiter, and
	 * otherwise to lines.
	 * @param column Column that has the keys: its name in a table; in a CSV list its
	 * header, or its number from 1.
	 * @param delimiter Character between the columns of a CSV list, or "tab". Defaults to
	 * the file's own.
	 * @param comment Marker that begins a comment in the list, at the start of a line or
	 * after white space.
	 * @param charset Charset of the text file.
	 * @param trim Whether to strip white space around each key of the text file.
	 * @param minCount Number of times that a hash of the format pwned must have been
	 * seen.
	 * @param maxBadLines Lines of each file that may be skipped and counted, as a number
	 * or a share such as "1%". Defaults to 1% for the format hosts, and otherwise to 0.
	 * @param onRestore When a restored filter catches up from its source. Defaults to
	 * always for a table and for a bean that can list its recent keys, and otherwise to
	 * if-unclean.
	 * @param timeout Longest time that the source may go without giving a key.
	 * @param overlap Time before the snapshot's at which a catch-up begins. It must cover
	 * the longest transaction and any clock skew.
	 * @param verify Whether to compare the filter with its table in the background.
	 */
	record Source(@Nullable String bean, @Nullable String table, @Nullable String sql, @Nullable String catchUpSql,
			@Nullable String cursorSql, @Nullable String dataSource, @Nullable Duration follow,
			@Nullable String location, @Nullable Map<String, String> headers, ListFormat.@Nullable Kind format,
			@Nullable String column, @Nullable String delimiter, @Nullable String comment, @Nullable Charset charset,
			@Nullable Boolean trim, @Nullable Long minCount, @Nullable String maxBadLines,
			@Nullable OnRestore onRestore, @Nullable Duration timeout, @Nullable Duration overlap,
			@Nullable Boolean verify) {

		// Leaves the location and the headers out.
		@Override
		public String toString() {
			return "Source[" + format + "]";
		}

	}

	/**
	 * Rebuild settings.
	 *
	 * @param cron Times at which to rebuild the filter from its source.
	 * @param grace Longest time between an add or remove and the commit of its row,
	 * outside Spring's transactions. A rebuild waits for that long after an add.
	 */
	record Rebuild(@Nullable String cron, @Nullable Duration grace) {
	}

	/**
	 * Audit settings.
	 *
	 * @param rate Share of the guarded calls that run although the filter says absent,
	 * from 0 to 1. With 0, guards also need no probation.
	 */
	record Audit(@Nullable Double rate) {
	}

	/**
	 * Journal settings.
	 *
	 * @param store Where every change is written before its call returns. In Redis, all
	 * instances share it. Defaults to file, for a filter with a snapshot file and no
	 * source.
	 * @param sync Time within which a change is forced to disk. With 0, before its call
	 * returns.
	 * @param maxSize Size past which a snapshot is saved and the journal cut. Defaults to
	 * the filter's size, and at least 16MB.
	 */
	record Journal(@Nullable JournalStore store, @Nullable Duration sync, @Nullable DataSize maxSize) {
	}

	/** Where a journal is kept. */
	enum JournalStore {

		/** Nowhere. */
		NONE,

		/** In files beside the snapshot. */
		FILE,

		/** In a Redis stream, which all instances share. */
		REDIS

	}

}
