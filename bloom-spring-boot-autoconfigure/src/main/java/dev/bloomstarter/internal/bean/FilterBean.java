package dev.bloomstarter.internal.bean;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.BloomFilterStats;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.SavedSnapshot;
import dev.bloomstarter.WritePause;
import dev.bloomstarter.internal.core.HashRun;
import dev.bloomstarter.internal.engine.Added;
import dev.bloomstarter.internal.engine.Backend;
import dev.bloomstarter.internal.engine.CallCounter;
import dev.bloomstarter.internal.engine.FilterParts;
import dev.bloomstarter.internal.engine.LocalFilter;
import dev.bloomstarter.internal.engine.WriteGate;
import dev.bloomstarter.internal.feed.Freshness;
import dev.bloomstarter.internal.hash.Fold;
import dev.bloomstarter.internal.hash.KeyForm;
import dev.bloomstarter.internal.hash.KeyHasher;
import dev.bloomstarter.internal.hash.KeyRules;
import dev.bloomstarter.internal.load.StateMachine;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.SourceSettings;
import dev.bloomstarter.internal.settings.WhenUnready;
import dev.bloomstarter.internal.snapshot.Saveable;
import dev.bloomstarter.internal.tx.PendingAdds;
import org.jspecify.annotations.Nullable;

/**
 * The bean of a filter on any back end. It hashes keys, counts calls, and answers by
 * {@code when-unready} where the back end is unready.
 */
class FilterBean implements BloomFilter, ConfiguredFilter {

	final FilterSettings settings;

	private final KeyRules rules;

	// Whether those may change, or make it unready.
	private final boolean hasColumn;

	final CallCounter calls;

	final Audit audit;

	final EventTrust events;

	final LongAdder unreadyAdds = new LongAdder();

	private final StateMachine state;

	private final Backend backend;

	// Of a filter that others write to. A subclass for those would put two virtual calls
	// into every lookup.
	final @Nullable Freshness freshness;

	private final @Nullable PendingAdds pending;

	// Of a filter whose adds need no journal and no freshness.
	private final @Nullable WriteGate plainGate;

	private final @Nullable WriteGate gateOfDefaultHash;

	private final boolean isPlain;

	FilterBean(FilterParts parts) {
		SourceSettings source = parts.settings().source();
		hasColumn = source != null && source.isTable();
		this.isPlain = parts.configured().type() == BloomFilterType.STANDARD && parts.backend().freshness() == null
				&& !hasColumn;
		pending = parts.backend().pendingAdds();
		plainGate = (parts.backend() instanceof LocalFilter local) ? local.plainGate() : null;
		settings = parts.settings();
		rules = parts.rules();
		audit = new Audit(parts);
		events = new EventTrust(this, settings.shape().rate());
		this.gateOfDefaultHash = rules.hasher().isUnseededXxh3() ? plainGate : null;
		this.calls = (plainGate != null) ? plainGate.calls() : new CallCounter(settings);
		state = parts.state();
		backend = parts.backend();
		freshness = backend.freshness();
	}

	/** Is taken before the bits are read. */
	private long stamp() {
		return (freshness != null) ? freshness.stamp() : 0;
	}

	/** Returns whether a ready filter's answer stands without asking the back end. */
	private boolean settles(long stamp, boolean found) {
		return (!hasColumn || rules.mismatch() == null)
				&& (freshness == null || (freshness.settles(stamp, found) && (found || !isInOldTransaction())));
	}

	private boolean hasInColumnForm(BloomFilter trusted, Object key) {
		Object converted = hasColumn ? rules.form().convert(key) : null;
		return converted != null && trusted.mightContain(converted);
	}

	// Across Redis, a rebuild may have lost its keys, until it adds them again.
	private boolean isInOldTransaction() {
		return pending != null && pending.oldOnThisThread() != null;
	}

	@Override
	public boolean mightContain(long key) {
		BloomFilter plain = plainFilter();
		return (plain != null) ? counted(plain.mightContain(key)) : lookUp(key);
	}

	private boolean lookUp(long key) {
		long stamp = stamp();
		BloomFilter trusted = state.trusted();
		boolean found = trusted != null && trusted.mightContain(key);
		return (trusted != null && settles(stamp, found)) ? counted(found) : ask(key, settings.whenUnready());
	}

	@Override
	public boolean mightContain(String key) {
		BloomFilter plain = plainFilter();
		return (plain != null) ? counted(plain.mightContain(key)) : lookUp(key);
	}

	private boolean lookUp(String key) {
		long stamp = stamp();
		BloomFilter trusted = state.trusted();
		boolean found = trusted != null && (trusted.mightContain(key) || hasInColumnForm(trusted, key));
		return (trusted != null && settles(stamp, found)) ? counted(found) : ask(key, settings.whenUnready());
	}

	/**
	 * Returns a ready standard filter that follows nothing. Calls that meet no other type
	 * are compiled without a virtual call.
	 */
	private @Nullable BloomFilter plainFilter() {
		return isPlain ? state.trusted() : null;
	}

	@Override
	public boolean mightContain(Object key) {
		return mightContain(key, settings.whenUnready());
	}

	@Override
	public boolean isCertainlyAbsent(Object key) {
		return !mightContain(key, WhenUnready.MAYBE);
	}

	private boolean mightContain(Object key, WhenUnready policy) {
		long stamp = stamp();
		BloomFilter trusted = state.trusted();
		boolean found = trusted != null && (trusted.mightContain(key) || hasInColumnForm(trusted, key));
		return (trusted != null && settles(stamp, found)) ? counted(found) : ask(key, policy);
	}

	@Override
	public @Nullable Boolean mightContainAtOnce(Object key) {
		long stamp = stamp();
		BloomFilter trusted = state.trusted();
		boolean found = trusted != null && (trusted.mightContain(key) || hasInColumnForm(trusted, key));
		return (trusted != null && settles(stamp, found)) ? Boolean.valueOf(counted(found)) : null;
	}

	@Override
	public boolean isReady() {
		return state.is(BloomFilterState.READY) && settles(stamp(), true);
	}

	// The answer and the state come from one call, so no change of state falls between.
	@Override
	public @Nullable Boolean mightContainIfReady(Object key) {
		KeyHasher hasher = hasher();
		HashRun run = HashRun.of(hasher.hashAny(key), hasher.upperHalf());
		boolean[] found = new boolean[1];
		try {
			return (backend.lookUp(run, found, 0, false) == null) ? Boolean.valueOf(counted(found[0])) : null;
		}
		catch (BloomFilterUnavailableException ex) {
			return null;
		}
	}

	@Override
	public KeyHasher hasher() {
		return rules.hasher();
	}

	// A load that changes the folds has to wait for each add that was hashed the old way.
	private KeyHasher hasherForAdd() {
		if (settings.shape().foldsAsColumn()) {
			Objects.requireNonNull(pending).note();
		}
		return rules.hasher();
	}

	@Override
	public Trust trust() {
		return audit;
	}

	@Override
	public boolean ignoresCase() {
		return settings.shape().folds().getOrDefault(Fold.CASE, !hasColumn && rules.folds().contains(Fold.CASE));
	}

	@Override
	public EventTrust useForEvents() {
		rules.keepApart();
		events.use();
		return events;
	}

	@Override
	public @Nullable PendingAdds pendingAdds() {
		return pending;
	}

	@Override
	public boolean[] mightContainEach(long[] keys) {
		long stamp = stamp();
		BloomFilter trusted = state.trusted();
		boolean[] found = (trusted != null) ? trusted.mightContainEach(keys) : null;
		return counted((found != null && settles(stamp, false)) ? found
				: ask(keys.length, hashes(keys), settings.whenUnready()));
	}

	@Override
	public boolean[] mightContainEach(List<?> keys) {
		long stamp = stamp();
		BloomFilter trusted = state.trusted();
		boolean[] found = (trusted != null && rules.form() == KeyForm.AS_GIVEN) ? trusted.mightContainEach(keys) : null;
		return counted((found != null && settles(stamp, false)) ? found : ask(keys, settings.whenUnready()));
	}

	private boolean ask(Object key, WhenUnready policy) {
		return counted(ask(Collections.singletonList(key), policy)[0]);
	}

	// Keys that the column would convert are asked for twice, in one call.
	private boolean[] ask(List<?> keys, WhenUnready policy) {
		keys.forEach(KeyHasher::check);
		KeyForm form = rules.form();
		if (form == KeyForm.AS_GIVEN) {
			return ask(keys.size(), hashes(keys.iterator()), policy);
		}
		List<@Nullable Object> converted = new ArrayList<>();
		keys.forEach((key) -> converted.add(form.convert(key)));
		List<?> both = Stream.concat(keys.stream(), converted.stream().filter(Objects::nonNull)).toList();
		boolean[] found = ask(both.size(), hashes(both.iterator()), policy);
		for (int i = 0, extra = keys.size(); i < keys.size(); i++) {
			found[i] |= converted.get(i) != null && found[extra++];
		}
		return Arrays.copyOf(found, keys.size());
	}

	private boolean[] ask(int count, Hashes keys, WhenUnready policy) {
		boolean[] found = new boolean[count];
		HashRun run = new HashRun(Math.min(count, backend.runLength()));
		try {
			KeyHasher hasher = hasher();
			String unreadyReason = (policy == WhenUnready.BEST_EFFORT) ? null : rules.mismatch();
			for (int from = 0; unreadyReason == null && keys.fill(run, hasher, from); from += run.size()) {
				unreadyReason = backend.lookUp(run, found, from, policy == WhenUnready.BEST_EFFORT);
				unreadyReason = hasher.equals(hasher()) ? unreadyReason
						: "it has just been rebuilt to compare keys as its column does";
				unreadyReason = (policy == WhenUnready.BEST_EFFORT) ? null : unreadyReason;
			}
			if (!assumesPresent(unreadyReason, policy, false) && !isInOldTransaction()) {
				return found;
			}
		}
		catch (BloomFilterUnavailableException ex) {
			if (policy == WhenUnready.FAIL) {
				throw ex;
			}
		}
		Arrays.fill(found, true);
		return found;
	}

	private boolean counted(boolean present) {
		int count = present ? 1 : 0;
		calls.lookups(count, 1 - count);
		return present;
	}

	private boolean[] counted(boolean[] found) {
		int present = countTrue(found, found.length);
		calls.lookups(present, found.length - present);
		return found;
	}

	@Override
	public boolean add(long key) {
		WriteGate gate = gateOfDefaultHash;
		if (gate != null && state.trusted() != null) {
			return gate.addAndCount(KeyHasher.unseededXxh3(key), 0);
		}
		// No fold changes a number.
		KeyHasher hasher = hasher();
		return add(hasher.hash(key), hasher.upperHalf());
	}

	@Override
	public boolean add(String key) {
		KeyHasher hasher = hasherForAdd();
		return add(hasher.hash(key), hasher.upperHalf());
	}

	@Override
	public boolean add(Object key) {
		KeyHasher hasher = hasherForAdd();
		return add(hasher.hashAny(key), hasher.upperHalf());
	}

	private boolean add(long lower, long upper) {
		WriteGate gate = plainGate;
		if (gate != null && state.trusted() != null) {
			return gate.addAndCount(lower, upper);
		}
		Added added = backend.add(lower, upper);
		return reported(added.isNew() ? 1 : 0, 1, added.unreadyReason()) > 0;
	}

	@Override
	public boolean[] addEach(long[] keys) {
		return addEach(keys.length, hashes(keys));
	}

	@Override
	public boolean[] addEach(List<?> keys) {
		return addEach(keys.size(), checkedHashes(keys));
	}

	private boolean[] addEach(int count, Hashes keys) {
		boolean[] each = new boolean[count];
		return (addAll(count, keys, each) > 0) ? each : new boolean[count];
	}

	@Override
	public long addAll(long[] keys) {
		return addAll(keys.length, hashes(keys), null);
	}

	@Override
	public long addAll(Iterable<?> keys) {
		return addAll(Integer.MAX_VALUE, hashes(keys.iterator()), null);
	}

	// All keys are recorded before when-unready may throw.
	private long addAll(int atMost, Hashes keys, boolean @Nullable [] each) {
		int length = Math.min(atMost, backend.runLength());
		HashRun run = new HashRun(length);
		boolean[] isNew = new boolean[length];
		String unreadyReason = null;
		long added = 0;
		long total = 0;
		for (; keys.fill(run, hasherForAdd(), (int) total); total += run.size()) {
			String latest = backend.add(run, isNew);
			unreadyReason = (unreadyReason != null) ? unreadyReason : latest;
			added += countTrue(isNew, run.size());
			if (each != null) {
				System.arraycopy(isNew, 0, each, (int) total, run.size());
			}
		}
		return reported(added, total, unreadyReason);
	}

	/** Returns how many keys the caller is told were new, and counts that. */
	private long reported(long added, long total, @Nullable String unreadyReason) {
		long told = added;
		// By default it tells the truth: calling a new key known would drop its event.
		if (unreadyReason != null && settings.whenUnreadyChosen()
				&& assumesPresent(unreadyReason, settings.whenUnready(), true)) {
			unreadyAdds.add(added);
			told = 0;
		}
		calls.adds(told, total - told);
		return told;
	}

	@Override
	public void merge(BloomFilter other) {
		backend.merge(other);
	}

	@Override
	public void intersect(BloomFilter other) {
		backend.intersect(other);
	}

	@Override
	public BloomFilterStats stats() {
		return backend.stats();
	}

	@Override
	public WritePause pauseWrites() {
		return backend.pauseWrites();
	}

	@Override
	public SavedSnapshot save(OutputStream out) throws IOException {
		Saveable.Image image = backend.image();
		if (image == null) {
			throw settings.unready(Objects.requireNonNullElse(state.phase().reason(), "it was still loading"), false);
		}
		return image.content().writeTo(out);
	}

	/**
	 * Applies a policy to a reason for being unready: says whether every key counts as
	 * present, or throws.
	 */
	final boolean assumesPresent(@Nullable String unreadyReason, WhenUnready policy, boolean keysRecorded) {
		if (unreadyReason != null && policy == WhenUnready.FAIL) {
			throw settings.unready(unreadyReason, keysRecorded);
		}
		return unreadyReason != null && policy == WhenUnready.MAYBE;
	}

	private Hashes hashes(long[] keys) {
		return (run, hasher, from) -> run.fill(hasher, keys, from);
	}

	private Hashes hashes(Iterator<?> keys) {
		return (run, hasher, from) -> run.fill(hasher, keys);
	}

	private Hashes checkedHashes(List<?> keys) {
		keys.forEach(KeyHasher::check);
		return hashes(keys.iterator());
	}

	private static int countTrue(boolean[] values, int length) {
		int count = 0;
		for (int i = 0; i < length; i++) {
			count += values[i] ? 1 : 0;
		}
		return count;
	}

	@Override
	public String toString() {
		return settings.label();
	}

	private interface Hashes {

		/** Hashes the next keys, and returns whether there were any. */
		boolean fill(HashRun run, KeyHasher hasher, int from);

	}

}
