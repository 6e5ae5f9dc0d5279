package dev.bloomstarter.internal.engine;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

import dev.bloomstarter.BloomFilterStatus.Call;
import dev.bloomstarter.internal.settings.FilterSettings;
import org.jspecify.annotations.Nullable;

/**
 * Counts a bean's calls exactly. An atomic increment would cost as much as the lookup
 * that it counts, so a thread that owns a slot counts there with plain writes; only
 * threads that find theirs taken share a {@link LongAdder}. A slot also shows the
 * {@link WriteGate} that its thread is adding.
 */
public final class CallCounter {

	private static final int SLOTS = 32;

	private static final Slot UNUSED = new Slot(null);

	private final Slot[] slots;

	private final Map<Call, LongAdder> shared = new EnumMap<>(Call.class);

	private final boolean enabled;

	// All slots take 4 KB, which is too much for each of thousands of small filters.
	public CallCounter(FilterSettings settings) {
		enabled = settings.countCalls();
		slots = new Slot[settings.isFromTemplate() ? 1 : SLOTS];
		Arrays.fill(slots, UNUSED);
		Stream.of(Call.values()).forEach((call) -> shared.put(call, new LongAdder()));
	}

	// Both outcomes are counted, one of them by zero, which needs no branch.
	public void lookups(long present, long absent) {
		Slot slot = enabled ? ownSlot() : null;
		if (slot != null) {
			slot.present += present;
			slot.absent += absent;
		}
		else {
			share(Call.LOOKUP_PRESENT, present);
			share(Call.LOOKUP_ABSENT, absent);
		}
	}

	public void adds(long added, long known) {
		Slot slot = ownSlot();
		if (slot != null) {
			slot.added += added;
			slot.known += known;
		}
		else {
			share(Call.ADD_NEW, added);
			share(Call.ADD_KNOWN, known);
		}
	}

	public void remove() {
		share(Call.REMOVE, 1);
	}

	private void share(Call call, long count) {
		if (enabled && count != 0) {
			Objects.requireNonNull(shared.get(call)).add(count);
		}
	}

	@SuppressWarnings({ "deprecation", "ReferenceEquality" })
	@Nullable Slot ownSlot() {
		Thread thread = Thread.currentThread();
		int index = (int) thread.getId() & (slots.length - 1);
		Slot slot = slots[index];
		if (slot.owner == thread) {
			return slot;
		}
		return (slot.owner == null) ? claim(index, thread) : null;
	}

	private synchronized @Nullable Slot claim(int index, Thread thread) {
		if (slots[index].owner != null) {
			return null;
		}
		slots[index] = new Slot(thread);
		return slots[index];
	}

	synchronized boolean isAnyAdding() {
		return Stream.of(slots).anyMatch((slot) -> (boolean) Slot.ADDING.getAcquire(slot));
	}

	/** Returns the totals, and frees the slots of threads that have ended. */
	public synchronized Map<Call, Long> totals() {
		Map<Call, Long> totals = new EnumMap<>(Call.class);
		shared.forEach((call, count) -> totals.put(call, count.sum()));
		for (int index = 0; index < slots.length; index++) {
			Slot slot = slots[index];
			boolean ended = slot.owner != null && !slot.owner.isAlive();
			Map<Call, Long> counts = Map.of(Call.LOOKUP_PRESENT, slot.present, Call.LOOKUP_ABSENT, slot.absent,
					Call.ADD_NEW, slot.added, Call.ADD_KNOWN, slot.known);
			counts.forEach((call, count) -> totals.merge(call, enabled ? count : 0, Long::sum));
			if (ended) {
				counts.forEach(this::share);
				slots[index] = UNUSED;
			}
		}
		return totals;
	}

	static final class Slot {

		private static final VarHandle ADDING = addingHandle();

		final @Nullable Thread owner;

		@SuppressWarnings("unused")
		private boolean adding;

		long present;

		long absent;

		long added;

		long known;

		// Keeps two slots out of one cache line.
		@SuppressWarnings("unused")
		private long pad1, pad2, pad3, pad4, pad5, pad6, pad7, pad8;

		Slot(@Nullable Thread owner) {
			this.owner = owner;
		}

		private static VarHandle addingHandle() {
			try {
				return MethodHandles.lookup().findVarHandle(Slot.class, "adding", boolean.class);
			}
			catch (ReflectiveOperationException ex) {
				throw new LinkageError(ex.getMessage(), ex);
			}
		}

		void beginAdd() {
			ADDING.setOpaque(this, true);
		}

		void endAdd() {
			ADDING.setRelease(this, false);
		}

	}

}
