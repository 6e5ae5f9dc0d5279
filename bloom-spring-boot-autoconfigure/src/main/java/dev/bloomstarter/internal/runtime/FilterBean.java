package dev.bloomstarter.internal.runtime;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;

import org.jspecify.annotations.Nullable;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterStats;
import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.SavedSnapshot;
import dev.bloomstarter.WritePause;

/**
 * The bean of a local filter. It stays the same while the filter behind it is rebuilt,
 * and answers by {@code when-unready} while that filter cannot be trusted.
 */
class FilterBean implements BloomFilter {

	private static final int BATCH = 1024;

	final FilterSettings settings;

	final FilterState state;

	final @Nullable CallCounter calls;

	/**
	 * Only a filter with a source has one; any other is always ready and never swapped.
	 */
	final @Nullable WriteRouter router;

	FilterBean(FilterSettings settings, FilterState state, @Nullable WriteRouter router, @Nullable CallCounter calls) {
		this.settings = settings;
		this.state = state;
		this.router = router;
		this.calls = calls;
	}

	@Override
	public boolean mightContain(long key) {
		BloomFilter trusted = state.trusted();
		return looked((trusted != null) ? trusted.mightContain(key) : mightContainUnready(key));
	}

	@Override
	public boolean mightContain(String key) {
		BloomFilter trusted = state.trusted();
		return looked((trusted != null) ? trusted.mightContain(key) : mightContainUnready(key));
	}

	@Override
	public boolean mightContain(Object key) {
		BloomFilter trusted = state.trusted();
		return looked((trusted != null) ? trusted.mightContain(key) : mightContainUnready(key));
	}

	private boolean mightContainUnready(Object key) {
		boolean found = state.serving().mightContain(key);
		return assumesPresent(false) || found;
	}

	@Override
	public boolean isCertainlyAbsent(Object key) {
		BloomFilter trusted = state.trusted();
		return !looked(trusted == null || trusted.mightContain(key));
	}

	@Override
	public boolean[] mightContainEach(long[] keys) {
		return lookEach((filter) -> filter.mightContainEach(keys));
	}

	@Override
	public boolean[] mightContainEach(List<?> keys) {
		return lookEach((filter) -> filter.mightContainEach(keys));
	}

	private boolean[] lookEach(Function<BloomFilter, boolean[]> lookup) {
		BloomFilter trusted = state.trusted();
		boolean[] found = lookup.apply((trusted != null) ? trusted : state.serving());
		if (trusted == null && assumesPresent(false)) {
			Arrays.fill(found, true);
		}
		if (calls != null) {
			int present = countTrue(found);
			calls.lookups(present, found.length - present);
		}
		return found;
	}

	private boolean looked(boolean present) {
		if (calls != null) {
			int count = present ? 1 : 0;
			calls.lookups(count, 1 - count);
		}
		return present;
	}

	@Override
	public boolean add(long key) {
		return (router == null) ? added(state.serving().add(key)) : add((Object) key);
	}

	@Override
	public boolean add(String key) {
		return (router == null) ? added(state.serving().add(key)) : add((Object) key);
	}

	@Override
	public boolean add(Object key) {
		if (router == null) {
			return added(state.serving().add(key));
		}
		boolean ready = state.trusted() != null;
		boolean isNew = router.add(key);
		checkOpen();
		return added((ready || !assumesPresent(true)) && isNew);
	}

	@Override
	public boolean[] addEach(long[] keys) {
		return (router == null) ? added(state.serving().addEach(keys)) : addEach(Arrays.stream(keys).boxed().toList());
	}

	@Override
	public boolean[] addEach(List<?> keys) {
		boolean ready = state.trusted() != null;
		boolean[] isNew = record(keys);
		if (!ready && assumesPresent(true)) {
			Arrays.fill(isNew, false);
		}
		return added(isNew);
	}

	@Override
	public long addAll(long[] keys) {
		return (router == null) ? added(state.serving().addAll(keys), keys.length)
				: addAll(Arrays.stream(keys).iterator());
	}

	@Override
	public long addAll(Iterable<?> keys) {
		return addAll(keys.iterator());
	}

	private long addAll(Iterator<?> keys) {
		boolean ready = state.trusted() != null;
		long total = 0;
		long isNew = 0;
		List<Object> batch = new ArrayList<>();
		while (keys.hasNext()) {
			batch.add(RecentAdds.frozen(keys.next()));
			if (batch.size() == BATCH || !keys.hasNext()) {
				isNew += countTrue(record(batch));
				total += batch.size();
				batch.clear();
			}
		}
		return added((ready || !assumesPresent(true)) ? isNew : 0, total);
	}

	private boolean[] record(List<?> keys) {
		boolean[] isNew = (router != null) ? router.addEach(keys) : state.serving().addEach(keys);
		checkOpen();
		return isNew;
	}

	private boolean added(boolean isNew) {
		added(isNew ? 1 : 0, 1);
		return isNew;
	}

	private boolean[] added(boolean[] isNew) {
		added(countTrue(isNew), isNew.length);
		return isNew;
	}

	private long added(long isNew, long total) {
		checkOpen();
		if (calls != null) {
			calls.adds(isNew, total - isNew);
		}
		return isNew;
	}

	@Override
	public void merge(BloomFilter other) {
		combine((filter) -> filter.merge(other));
	}

	@Override
	public void intersect(BloomFilter other) {
		if (router != null) {
			throw new UnsupportedOperationException(settings.label()
					+ " has a source, whose keys an intersection would drop. Intersect a copy made with save and load.");
		}
		combine((filter) -> filter.intersect(other));
	}

	private void combine(Consumer<BloomFilter> combination) {
		if (router != null) {
			router.combine(combination);
		}
		else {
			combination.accept(state.serving());
		}
		checkOpen();
	}

	@Override
	public BloomFilterStats stats() {
		return state.serving().stats();
	}

	@Override
	public WritePause pauseWrites() {
		return (router != null) ? router.pauseWrites() : state.serving().pauseWrites();
	}

	@Override
	public SavedSnapshot save(OutputStream out) throws IOException {
		BloomFilter trusted = state.trusted();
		if (trusted == null) {
			throw unavailable(false);
		}
		return trusted.save(out);
	}

	/**
	 * Applies {@code when-unready}: says whether every key counts as present, or throws.
	 */
	final boolean assumesPresent(boolean keysRecorded) {
		if (settings.whenUnready() == WhenUnready.FAIL) {
			throw unavailable(keysRecorded);
		}
		return settings.whenUnready() == WhenUnready.MAYBE;
	}

	final void checkOpen() {
		if (state.isClosed()) {
			throw new BloomFilterUnavailableException(settings.label()
					+ " has taken its last snapshot and refuses writes. Stop this writer before the application closes.",
					false, null);
		}
	}

	private BloomFilterUnavailableException unavailable(boolean keysRecorded) {
		String reason = Objects.requireNonNullElse(state.phase().reason(), "it was still loading");
		return new BloomFilterUnavailableException(settings.label() + " is not ready: " + reason, keysRecorded, null);
	}

	private static int countTrue(boolean[] values) {
		int count = 0;
		for (boolean value : values) {
			count += value ? 1 : 0;
		}
		return count;
	}

	@Override
	public String toString() {
		return settings.label();
	}

}
