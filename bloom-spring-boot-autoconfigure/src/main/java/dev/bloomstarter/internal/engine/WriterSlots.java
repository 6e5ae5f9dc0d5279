package dev.bloomstarter.internal.engine;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.TimeUnit;

import org.jspecify.annotations.Nullable;

/**
 * Lets threads show, with plain writes, which gate they are passing. A thread owns the
 * slot that its id picks, unless another has taken it. All gates share the slots.
 */
final class WriterSlots {

	static final int NONE = -1;

	private static final int SLOTS = 256;

	// 128 bytes, so that slots share no cache line.
	private static final int STRIDE = 16;

	private static final long SWEEP_NANOS = TimeUnit.SECONDS.toNanos(1);

	private static final VarHandle OWNER = MethodHandles.arrayElementVarHandle(Thread[].class);

	private static final VarHandle GATE = MethodHandles.arrayElementVarHandle(long[].class);

	private static final @Nullable Thread[] owners = new Thread[SLOTS];

	private static final long[] gates = new long[(SLOTS + 1) * STRIDE];

	private static volatile long sweptAt = System.nanoTime();

	private WriterSlots() {
	}

	/** Returns this thread's slot, or {@link #NONE}. */
	@SuppressWarnings({ "deprecation", "ReferenceEquality" })
	static int mine() {
		Thread thread = Thread.currentThread();
		int slot = (int) thread.getId() & (SLOTS - 1);
		Thread owner = owners[slot];
		return (owner == thread || (owner == null && OWNER.compareAndSet(owners, slot, null, thread))) ? slot : NONE;
	}

	static void enter(int slot, long gate) {
		GATE.setOpaque(gates, (slot + 1) * STRIDE, gate);
	}

	static void leave(int slot) {
		GATE.setRelease(gates, (slot + 1) * STRIDE, 0L);
	}

	static boolean isAnyIn(long gate) {
		for (int slot = 0; slot < SLOTS; slot++) {
			if ((long) GATE.getAcquire(gates, (slot + 1) * STRIDE) == gate) {
				return true;
			}
		}
		return false;
	}

	/** Frees the slots of threads that have ended, at most once a second. */
	static void sweep() {
		if (System.nanoTime() - sweptAt >= SWEEP_NANOS) {
			sweptAt = System.nanoTime();
			for (int slot = 0; slot < SLOTS; slot++) {
				Thread owner = (Thread) OWNER.getVolatile(owners, slot);
				if (owner != null && !owner.isAlive()) {
					OWNER.compareAndSet(owners, slot, owner, null);
				}
			}
		}
	}

}
