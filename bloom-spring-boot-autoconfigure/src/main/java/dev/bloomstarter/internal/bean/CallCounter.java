package dev.bloomstarter.internal.bean;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.atomic.LongAdder;

import dev.bloomstarter.BloomFilterStatus.Call;
import org.jspecify.annotations.Nullable;

/**
 * Counts a bean's calls exactly. An atomic increment would cost as much as the lookup
 * that it counts, so a thread that owns a slot counts there with plain writes; only
 * threads that find theirs taken share a {@link LongAdder}.
 */
@SuppressWarnings("EnumOrdinal")
final class CallCounter {

	private static final int SLOTS = 32;

	// Four counts and 64 bytes, so that slots share no cache line.
	private static final int STRIDE = 12;

	private static final VarHandle COUNT = MethodHandles.arrayElementVarHandle(long[].class);

	private final AtomicReferenceArray<@Nullable Thread> owners;

	private final long[] counts;

	private final LongAdder[] shared = new LongAdder[Call.values().length];

	private final boolean enabled;

	// All slots take 3 KB, which is too much for each of thousands of small filters.
	CallCounter(boolean enabled, boolean oneOfMany) {
		owners = new AtomicReferenceArray<>(oneOfMany ? 1 : SLOTS);
		counts = new long[owners.length() * STRIDE];
		this.enabled = enabled;
		Arrays.setAll(shared, (index) -> new LongAdder());
	}

	void lookups(long present, long absent) {
		add(Call.LOOKUP_PRESENT, present, absent);
	}

	void adds(long added, long known) {
		add(Call.ADD_NEW, added, known);
	}

	void remove() {
		shared[Call.REMOVE.ordinal()].add(enabled ? 1 : 0);
	}

	// Counts an outcome and the one declared after it together, which needs no branch.
	@SuppressWarnings("deprecation")
	private void add(Call first, long firstCount, long secondCount) {
		if (!enabled) {
			return;
		}
		Thread thread = Thread.currentThread();
		int slot = (int) thread.getId() & (owners.length() - 1);
		Thread owner = owners.getPlain(slot);
		if (owner == thread || (owner == null && owners.compareAndSet(slot, null, thread))) {
			int index = slot * STRIDE + first.ordinal();
			COUNT.setOpaque(counts, index, counts[index] + firstCount);
			COUNT.setOpaque(counts, index + 1, counts[index + 1] + secondCount);
		}
		else {
			shared[first.ordinal()].add(firstCount);
			shared[first.ordinal() + 1].add(secondCount);
		}
	}

	/** Returns the totals, and frees the slots of threads that have ended. */
	Map<Call, Long> totals() {
		for (int slot = 0; slot < owners.length(); slot++) {
			Thread owner = owners.get(slot);
			if (owner != null && !owner.isAlive()) {
				owners.compareAndSet(slot, owner, null);
			}
		}
		Map<Call, Long> totals = new EnumMap<>(Call.class);
		for (Call call : Call.values()) {
			long total = shared[call.ordinal()].sum();
			for (int slot = 0; slot < owners.length(); slot++) {
				total += (long) COUNT.getOpaque(counts, slot * STRIDE + call.ordinal());
			}
			totals.put(call, total);
		}
		return totals;
	}

}
