package dev.bloomstarter.internal.redis;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.LongBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;

import org.jspecify.annotations.Nullable;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.BloomFilterStats;
import dev.bloomstarter.BloomFilterStatus;
import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.SavedSnapshot;
import dev.bloomstarter.WritePause;
import dev.bloomstarter.internal.format.SnapshotHeader;
import dev.bloomstarter.internal.format.SnapshotWriter;
import dev.bloomstarter.internal.hash.KeyHasher;
import dev.bloomstarter.internal.hash.Layout;
import dev.bloomstarter.internal.redis.KeyCalls.Answers;
import dev.bloomstarter.internal.redis.ShardFormat.Shard;
import dev.bloomstarter.internal.runtime.CallCounter;
import dev.bloomstarter.internal.runtime.FilterSettings;
import dev.bloomstarter.internal.runtime.RecentAdds;
import dev.bloomstarter.internal.runtime.WhenUnready;

/**
 * The bean of a shared filter. It answers by {@code when-unready} where Redis cannot be
 * trusted.
 */
final class SharedBean implements BloomFilter {

	private static final int BATCH = 8192;

	private final FilterSettings settings;

	private final Shards shards;

	private final KeyCalls keyCalls;

	private final Handover handover;

	private final SharedState state;

	private final Monitor monitor;

	private final @Nullable CallCounter counter;

	SharedBean(FilterSettings settings, Shards shards, KeyCalls keyCalls, Handover handover, SharedState state,
			Monitor monitor) {
		this.settings = settings;
		this.shards = shards;
		this.keyCalls = keyCalls;
		this.handover = handover;
		this.state = state;
		this.monitor = monitor;
		this.counter = settings.countCalls() ? new CallCounter() : null;
	}

	Map<BloomFilterStatus.Call, Long> counts() {
		return (counter != null) ? counter.totals() : Map.of();
	}

	@Override
	public boolean mightContain(Object key) {
		return mightContainEach(Collections.singletonList(key))[0];
	}

	@Override
	public boolean mightContain(long key) {
		return mightContain((Object) key);
	}

	@Override
	public boolean mightContain(String key) {
		return mightContain((Object) key);
	}

	@Override
	public boolean isCertainlyAbsent(Object key) {
		return !lookUp(Collections.singletonList(key), WhenUnready.MAYBE)[0];
	}

	@Override
	public boolean[] mightContainEach(long[] keys) {
		return mightContainEach(Arrays.stream(keys).boxed().toList());
	}

	@Override
	public boolean[] mightContainEach(List<?> keys) {
		return lookUp(keys, settings.whenUnready());
	}

	private boolean[] lookUp(List<?> keys, WhenUnready whenUnready) {
		keys.forEach(KeyHasher::check);
		boolean[] found;
		try {
			found = (whenUnready == WhenUnready.BEST_EFFORT) ? whateverIsThere(keys) : trusted(keys);
		}
		catch (BloomFilterUnavailableException ex) {
			if (whenUnready == WhenUnready.FAIL) {
				throw ex;
			}
			found = new boolean[keys.size()];
			Arrays.fill(found, true);
		}
		if (counter != null) {
			long present = countTrue(found);
			counter.lookups(present, found.length - present);
		}
		return found;
	}

	private boolean[] trusted(List<?> keys) {
		checkReady();
		Answers answers = ask(() -> keyCalls.lookUp(keys, false));
		if (answers.doubt != null) {
			throw unready(answers.doubt, false);
		}
		return answers.values;
	}

	private boolean[] whateverIsThere(List<?> keys) {
		Answers answers = ask(() -> keyCalls.lookUp(keys, false));
		if (answers.doubt == null) {
			return answers.values;
		}
		// A next build may become the shard between two calls, so the shard is asked
		// again last.
		boolean[] building = orUnavailable(() -> keyCalls.lookUp(keys, true)).values;
		boolean[] found = ask(() -> keyCalls.lookUp(keys, false)).values;
		for (int i = 0; i < found.length; i++) {
			found[i] |= building[i];
		}
		return found;
	}

	@Override
	public boolean add(Object key) {
		return addEach(Collections.singletonList(key))[0];
	}

	@Override
	public boolean add(long key) {
		return add((Object) key);
	}

	@Override
	public boolean add(String key) {
		return add((Object) key);
	}

	@Override
	public boolean[] addEach(long[] keys) {
		return addEach(Arrays.stream(keys).boxed().toList());
	}

	@Override
	public boolean[] addEach(List<?> keys) {
		Answers answers = record(keys);
		if (answers.doubt != null && assumesPresent(answers.doubt)) {
			Arrays.fill(answers.values, false);
		}
		counted(countTrue(answers.values), keys.size());
		return answers.values;
	}

	@Override
	public long addAll(long[] keys) {
		return addAll(Arrays.stream(keys).iterator());
	}

	@Override
	public long addAll(Iterable<?> keys) {
		return addAll(keys.iterator());
	}

	// All keys are recorded before when-unready may throw.
	private long addAll(Iterator<?> keys) {
		String doubt = null;
		long isNew = 0;
		long total = 0;
		while (keys.hasNext()) {
			List<Object> batch = new ArrayList<>();
			while (batch.size() < BATCH && keys.hasNext()) {
				batch.add(RecentAdds.frozen(keys.next()));
			}
			Answers answers = record(batch);
			doubt = (doubt != null) ? doubt : answers.doubt;
			isNew += countTrue(answers.values);
			total += batch.size();
		}
		return counted((doubt != null && assumesPresent(doubt)) ? 0 : isNew, total);
	}

	// With a source, a key without a shard is as safe as one whose shard is lost just
	// after the add.
	private Answers record(List<?> keys) {
		keys.forEach(KeyHasher::check);
		// The other filter may have fewer shards, and none of its builds would ask for
		// these keys.
		String mismatch = monitor.mismatch();
		if (mismatch != null) {
			throw unready(mismatch, false);
		}
		keys.forEach(handover::record);
		SharedState.Phase phase = state.phase();
		Answers answers = ask(() -> keyCalls.add(keys));
		if (!answers.allLanded && settings.source() == null) {
			throw unready(String.valueOf(answers.doubt), false);
		}
		if (answers.doubt == null && phase.state() == BloomFilterState.SUSPENDED) {
			answers.doubt = phase.reason();
		}
		return answers;
	}

	private boolean assumesPresent(String doubt) {
		if (settings.whenUnready() == WhenUnready.FAIL) {
			throw unready(doubt, true);
		}
		return settings.whenUnready() == WhenUnready.MAYBE;
	}

	private long counted(long isNew, long total) {
		if (counter != null) {
			counter.adds(isNew, total - isNew);
		}
		return isNew;
	}

	@Override
	public SavedSnapshot save(OutputStream out) throws IOException {
		checkReady();
		ShardFormat format = shards.format();
		Layout layout = format.layout();
		SnapshotWriter writer = new SnapshotWriter(out, new SnapshotHeader(format.spec(), layout.segments(),
				layout.rows(), layout.rowWords(), 1, layout.bytes(1), Instant.ofEpochMilli(settings.clock().millis())));
		for (Shard shard : format.shards()) {
			LongBuffer words = orUnavailable(() -> shards.read(shard));
			while (words.hasRemaining()) {
				writer.write(words.get());
			}
		}
		return writer.finish();
	}

	@Override
	public BloomFilterStats stats() {
		return state.stats();
	}

	@Override
	public void merge(BloomFilter other) {
		throw unsupported("be merged into", "Add the keys with addAll, or put them in its source and rebuild it.");
	}

	@Override
	public void intersect(BloomFilter other) {
		throw unsupported("be intersected", "Save it, load the snapshot, and intersect that copy.");
	}

	@Override
	public WritePause pauseWrites() {
		throw unsupported("pause its writers",
				"A save needs no pause: it has every add that returned before it began.");
	}

	private UnsupportedOperationException unsupported(String what, String cure) {
		return new UnsupportedOperationException(
				settings.label() + " is shared through Redis and cannot " + what + ". " + cure);
	}

	private Answers ask(Supplier<Answers> call) {
		Answers answers = orUnavailable(call);
		if (answers.doubt != null) {
			monitor.doubt(answers.doubt);
		}
		return answers;
	}

	private <T> T orUnavailable(Supplier<T> call) {
		try {
			return call.get();
		}
		catch (RedisFailure ex) {
			monitor.doubt(String.valueOf(ex.getMessage()));
			throw new BloomFilterUnavailableException(settings.label() + " is unavailable: " + ex.getMessage(), false,
					ex.getCause());
		}
	}

	private void checkReady() {
		SharedState.Phase phase = state.phase();
		if (phase.state() != BloomFilterState.READY) {
			throw unready(String.valueOf(phase.reason()), false);
		}
	}

	private BloomFilterUnavailableException unready(String reason, boolean keysRecorded) {
		return new BloomFilterUnavailableException(settings.label() + " is not ready: " + reason, keysRecorded, null);
	}

	private static long countTrue(boolean[] values) {
		return IntStream.range(0, values.length).filter((index) -> values[index]).count();
	}

	@Override
	public String toString() {
		return settings.label();
	}

}
