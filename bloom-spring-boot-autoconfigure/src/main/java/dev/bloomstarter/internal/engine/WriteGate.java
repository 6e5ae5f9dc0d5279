package dev.bloomstarter.internal.engine;

import java.time.Duration;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;

import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.WritePause;
import dev.bloomstarter.internal.core.HashRun;
import dev.bloomstarter.internal.core.HashedBloomFilter;
import dev.bloomstarter.internal.core.WriteGuard;
import dev.bloomstarter.internal.load.StateMachine;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.support.HeapRoom;
import dev.bloomstarter.internal.tx.PendingAdds;
import org.jspecify.annotations.Nullable;

/**
 * Takes each write to the filter that serves, and to one that a load is filling, so that
 * the second can replace the first while writes go on.
 */
public final class WriteGate {

	/*
	 * A writer holds a stripe of the gate, and a change of route holds all. So a write
	 * falls wholly before or after each step of a load, and racing adds of one key have
	 * one winner: the serving filter decides. The order of locks is gate, journal, stripe
	 * of the filter.
	 *
	 * A stripe costs as much as the add itself. So between loads an add without a journal
	 * takes none: it shows itself in its thread's slot, writes, and then checks that the
	 * route is still the same object. A swap waits for the slots to clear.
	 *
	 * Removes never reach a new filter, which may not have counted the key yet. A count
	 * that is too high costs a false positive; one that is too low costs another key.
	 */

	private static final int STRIPES = 8;

	private final CallCounter calls;

	private final WriteGuard stripes = new WriteGuard(STRIPES);

	private final boolean isStandard;

	private final StateMachine state;

	private final @Nullable PendingAdds pending;

	// Changed under this object's lock.
	private volatile Route route;

	// Pauses and merges under way, which keep the route as it is. Guarded by this object.
	private int holds;

	private volatile long removesIgnoredUntil = System.nanoTime();

	/** Takes what hears of each add, if loads in this process wait for those. */
	public WriteGate(FilterSettings settings, HashedBloomFilter filter, StateMachine state,
			@Nullable PendingAdds pending) {
		this.calls = new CallCounter(settings);
		this.state = state;
		this.isStandard = filter.stats().type() == BloomFilterType.STANDARD;
		this.pending = pending;
		route = new Route(filter, null, null, null);
		state.serve(filter);
		// Only a template reserves room for a first filter.
		if (!settings.isFromTemplate()) {
			HeapRoom.take(filter.stats().memoryBytes());
		}
	}

	public HashedBloomFilter serving() {
		return route.serving;
	}

	public CallCounter calls() {
		return calls;
	}

	/** Adds a key that no journal has to take first, and counts the call. */
	public boolean addAndCount(long lower, long upper) {
		Route before = route;
		CallCounter.Slot slot = calls.ownSlot();
		if (slot == null || !before.isDirect) {
			// Only a load needs the slot, and only a filter with a source begins one.
			boolean isNew = (before.isDirect && pending == null) ? addUnguarded(before, lower, upper)
					: add(lower, upper, Writer.DIRECT);
			calls.adds(isNew ? 1 : 0, isNew ? 0 : 1);
			return isNew;
		}
		slot.beginAdd();
		try {
			boolean isNew = addUnguarded(before, lower, upper);
			int count = isNew ? 1 : 0;
			slot.added += count;
			slot.known += 1 - count;
			return isNew;
		}
		finally {
			slot.endAdd();
		}
	}

	@SuppressWarnings("ReferenceEquality")
	private boolean addUnguarded(Route before, long lower, long upper) {
		// Two calls, so that the one for standard filters is compiled without a virtual
		// call.
		boolean isNew = isStandard ? before.serving.addHash(lower, upper)
				: Writer.DIRECT.add(before.serving, lower, upper);
		noteAdd();
		return (route == before) ? isNew : add(lower, upper, new Repeat(before.serving, isNew));
	}

	boolean add(long lower, long upper, Writer writer) {
		int stripe = enter();
		try {
			Route now = route;
			boolean isNew = now.admit(writer).add(now.serving, lower, upper);
			if (now.incoming != null) {
				now.incoming.addHash(lower, upper);
			}
			noteAdd();
			return isNew;
		}
		finally {
			stripes.unlock(stripe);
		}
	}

	void add(HashRun keys, boolean[] isNew, Writer writer) {
		int stripe = enter();
		try {
			Route now = route;
			now.admit(writer).add(now.serving, keys, isNew);
			if (now.incoming != null) {
				now.incoming.addRun(keys, new boolean[keys.size()], 0);
			}
			noteAdd();
		}
		finally {
			stripes.unlock(stripe);
		}
	}

	// An unready filter may not have counted the key yet, and a load never counts a row
	// that was deleted just before it, though the remove may come after it.
	boolean remove(long lower, long upper, Writer writer) {
		int stripe = enter();
		try {
			Route now = route;
			return now.admit(writer).equals(writer) && state.is(BloomFilterState.READY)
					&& System.nanoTime() - removesIgnoredUntil >= 0
					&& writer.remove((HashedBloomFilter.Counting) now.serving, lower, upper);
		}
		finally {
			stripes.unlock(stripe);
		}
	}

	/** Makes a change that is recorded elsewhere already, such as a committed row. */
	public void apply(BiConsumer<HashedBloomFilter, @Nullable HashedBloomFilter> toServingAndIncoming) {
		int stripe = enter();
		try {
			Route now = route;
			toServingAndIncoming.accept(now.serving, now.incoming);
		}
		finally {
			stripes.unlock(stripe);
		}
	}

	/**
	 * Changes the serving filter by keys that cannot be listed, and so follow no load.
	 */
	void changeUnlisted(Consumer<HashedBloomFilter> change, Supplier<RuntimeException> ifRebuilding) {
		hold(1);
		try {
			if (route.incoming != null) {
				throw ifRebuilding.get();
			}
			route.admit(Writer.DIRECT);
			change.accept(serving());
			noteAdd();
			route.admit(Writer.DIRECT);
		}
		finally {
			hold(-1);
		}
	}

	private void noteAdd() {
		PendingAdds adds = pending;
		if (adds != null) {
			adds.note();
		}
	}

	@SuppressWarnings("deprecation")
	private int enter() {
		int stripe = stripes.stripeOf((int) Thread.currentThread().getId());
		stripes.lock(stripe);
		return stripe;
	}

	/** Returns once no pause keeps writers out. */
	public void awaitNoPause() {
		stripes.unlock(enter());
	}

	// The gate comes first, so that no writer waits for the filter while it has a stripe.
	WritePause pause() {
		hold(1);
		WritePause gate = stripes.pauseAll();
		WritePause filter = serving().pauseWrites();
		AtomicBoolean open = new AtomicBoolean(true);
		return () -> {
			if (open.getAndSet(false)) {
				filter.close();
				gate.close();
				hold(-1);
			}
		};
	}

	private synchronized void hold(int step) {
		holds += step;
	}

	/**
	 * Begins a load, unless a pause or merge is under way.
	 * @param incoming the new filter, which all later adds reach too, or {@code null} if
	 * the serving one is being filled
	 */
	synchronized boolean tryBegin(Object load, @Nullable HashedBloomFilter incoming) {
		if (holds > 0) {
			return false;
		}
		try (WritePause closed = stripes.pauseAll()) {
			route = new Route(serving(), incoming, load, route.onLateWrite);
			return true;
		}
	}

	/**
	 * Ends a load and swaps its filter in, unless a pause, a merge or an add from before
	 * the load is under way.
	 * @param grace how long removes are ignored from now on
	 */
	synchronized boolean tryCommit(Object load, Duration grace) {
		Route before = route;
		if (!load.equals(before.load)) {
			throw new IllegalStateException("The filter has been reloaded from Redis during the scan");
		}
		if (holds > 0) {
			return false;
		}
		try (WritePause closed = stripes.pauseAll()) {
			// Whoever has set a bit has held a stripe of the filter, so its slot shows
			// now.
			before.serving.pauseWrites().close();
			if (before.incoming != null && calls.isAnyAdding()) {
				return false;
			}
			removesIgnoredUntil = System.nanoTime() + TimeUnit.NANOSECONDS.convert(grace);
			serve(Objects.requireNonNullElse(before.incoming, before.serving));
			return true;
		}
	}

	/** Lets go of a load's filter, unless the load has been committed. */
	synchronized void abandon(Object load) {
		if (load.equals(route.load)) {
			serve(serving());
		}
	}

	/** Serves a filter from now on, and drops any load. No writer may be under way. */
	synchronized void serve(HashedBloomFilter filter) {
		Route before = route;
		// Lookups first: an add that takes the new route reaches the new filter alone.
		state.serve(filter);
		route = new Route(filter, null, null, before.onLateWrite);
		for (HashedBloomFilter old : Arrays.asList(before.serving, before.incoming)) {
			if (old != null && !old.equals(filter)) {
				HeapRoom.drop(old, old.stats().memoryBytes());
			}
		}
	}

	/**
	 * Has every later write call an action first, which may refuse it by throwing. Once
	 * this returns, all other writes are in the serving filter.
	 */
	void close(Runnable onLateWrite) {
		synchronized (this) {
			Route before = route;
			route = new Route(before.serving, before.incoming, before.load, onLateWrite);
		}
		pause().close();
	}

	/** Makes a change in the serving filter, inside the gate. */
	interface Writer {

		Writer DIRECT = new Writer() {
		};

		default boolean add(HashedBloomFilter filter, long lower, long upper) {
			return filter.addHash(lower, upper);
		}

		default void add(HashedBloomFilter filter, HashRun keys, boolean[] isNew) {
			filter.addRun(keys, isNew, 0);
		}

		default boolean remove(HashedBloomFilter.Counting filter, long lower, long upper) {
			return filter.removeHash(lower, upper);
		}

	}

	/** Finishes an add that has reached one filter while the route changed. */
	private record Repeat(HashedBloomFilter reached, boolean isNew) implements Writer {

		@Override
		public boolean add(HashedBloomFilter filter, long lower, long upper) {
			return filter.equals(reached) ? isNew : filter.addHash(lower, upper);
		}

	}

	private record Route(HashedBloomFilter serving, @Nullable HashedBloomFilter incoming, @Nullable Object load,
			@Nullable Runnable onLateWrite, boolean isDirect) {

		Route(HashedBloomFilter serving, @Nullable HashedBloomFilter incoming, @Nullable Object load,
				@Nullable Runnable onLateWrite) {
			this(serving, incoming, load, onLateWrite, incoming == null && onLateWrite == null);
		}

		// A late write passes the journal by, which has been closed.
		Writer admit(Writer writer) {
			if (onLateWrite == null) {
				return writer;
			}
			onLateWrite.run();
			return (writer instanceof Repeat) ? writer : Writer.DIRECT;
		}

	}

}
