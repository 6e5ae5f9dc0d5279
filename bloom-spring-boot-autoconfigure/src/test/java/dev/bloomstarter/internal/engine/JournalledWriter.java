package dev.bloomstarter.internal.engine;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;

import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.CountingBloomFilter;
import dev.bloomstarter.internal.bean.ManagedFilters;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.GuardSettings;
import dev.bloomstarter.internal.settings.JournalSettings;
import dev.bloomstarter.internal.settings.Schedule;
import dev.bloomstarter.internal.settings.ShapeSettings;
import dev.bloomstarter.internal.settings.SnapshotSettings;
import dev.bloomstarter.internal.settings.WhenUnready;
import dev.bloomstarter.internal.support.SharedThreads;
import dev.bloomstarter.store.SnapshotStore;

import org.springframework.core.io.FileSystemResourceLoader;

/**
 * A process that adds to a journalled filter of each type until it is killed. It starts
 * without a Spring context, for speed.
 */
final class JournalledWriter {

	static final List<BloomFilterType> TYPES = List.of(BloomFilterType.values());

	static final int KEYS = 60_000;

	static final int THREADS = 2;

	/**
	 * Where a ledger says how many filters the process has begun to open, and one more
	 * once it adds.
	 */
	static final int STAGE = 0;

	private JournalledWriter() {
	}

	public static void main(String[] arguments) throws IOException {
		MappedByteBuffer ledger = ledger(Path.of(arguments[1]));
		ManagedFilters filters = open(Path.of(arguments[0]), Duration.parse(arguments[2]),
				() -> ledger.put(STAGE, (byte) (ledger.get(STAGE) + 1)));
		filters.start();
		ledger.put(STAGE, (byte) (TYPES.size() + 1));
		for (int thread = 0; thread < THREADS; thread++) {
			int writer = thread;
			new Thread(() -> write(filters, ledger, writer)).start();
		}
	}

	// The threads race on the same keys, beginning with some that earlier runs have
	// added.
	private static void write(ManagedFilters filters, MappedByteBuffer ledger, int writer) {
		int done = (int) IntStream.range(0, KEYS).takeWhile((key) -> ledger.get(entry(0, key, writer)) > 0).count();
		CountingBloomFilter counting = filters.getCounting(BloomFilterType.COUNTING.name());
		for (int key = Math.max(0, done - 200);; key = (key + 1) % KEYS) {
			for (int type = 0; type < TYPES.size(); type++) {
				boolean won = filters.get(TYPES.get(type).name()).add(key);
				int entry = entry(type, key, writer);
				ledger.put(entry, (byte) (Math.max(1, ledger.get(entry)) + (won ? 1 : 0)));
			}
			counting.add("passing " + key);
			counting.remove("passing " + key);
		}
	}

	/**
	 * Returns where a ledger has 0 until an add has returned, and then one more than its
	 * wins.
	 */
	static int entry(int type, int key, int writer) {
		return 1 + (type * KEYS + key) * THREADS + writer;
	}

	/**
	 * Maps the file in which a writer notes its results, so that they outlast the kill.
	 */
	static MappedByteBuffer ledger(Path file) throws IOException {
		try (RandomAccessFile ledger = new RandomAccessFile(file.toFile(), "rw")) {
			return ledger.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, entry(TYPES.size(), 0, 0));
		}
	}

	static ManagedFilters open(Path directory, Duration sync, Runnable beforeEach) {
		SharedThreads threads = new SharedThreads();
		Map<String, Supplier<FilterParts>> openers = new LinkedHashMap<>();
		for (BloomFilterType type : TYPES) {
			String location = directory.resolve(type + ".bloom").toString();
			// Saves follow one another, so that many kills meet one.
			SnapshotSettings snapshot = new SnapshotSettings(
					SnapshotStore.standard(new FileSystemResourceLoader()).slot("file:" + location), location, true,
					Schedule.every(Duration.ofMillis(40)), false, false, false, SnapshotSettings.OnInvalid.FAIL,
					Duration.ofSeconds(10), null);
			ShapeSettings shape = new ShapeSettings(type, null, null, Map.of(),
					(type == BloomFilterType.SCALABLE) ? 500L : KEYS, 1e-9, null, null, Duration.ofHours(1), false,
					false, false);
			FilterSettings settings = new FilterSettings(type.name(), shape, Long.MAX_VALUE, WhenUnready.FAIL, true,
					false, new GuardSettings(0, false, false, false), snapshot, null,
					new JournalSettings(sync, 1L << 16), Clock.systemUTC());
			openers.put(type.name(), () -> {
				beforeEach.run();
				return new LocalFilterFactory(settings, threads).open();
			});
		}
		return new ManagedFilters(openers, threads);
	}

}
