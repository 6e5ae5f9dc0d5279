package dev.bloomstarter.internal.core;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

import dev.bloomstarter.WritePause;

/**
 * The lock stripes of a filter, and beside each the tallies that its holder keeps, so
 * that a write costs one compare-and-set and statistics cost a sum over the stripes.
 */
public final class WriteGuard {

	/*
	 * A stripe is free (0), held by one writer (-1), or paused by any number of holders
	 * (their count). Pauses share, which is why a save works inside pauseWrites(), from
	 * any thread. Readers never come here.
	 *
	 * Releasing is a plain store that wakes nobody; a second atomic instruction would
	 * cost an add a third of its time. Waiters therefore poll, parked for a growing
	 * while. Only pauseWrites() can last long, and for that they wait on a condition.
	 */

	/** The tally of writes that changed something. */
	public static final int CHANGES = 1;

	/** The first of the tallies that a filter may use as it likes. */
	public static final int FIRST_FREE_TALLY = 2;

	public static final int MAX_STRIPES = 64;

	// 128 bytes, so that stripes share no cache line wherever the array begins.
	private static final int STRIDE = 16;

	private static final long WRITING = -1;

	private static final int SPINS = 128;

	private static final long FIRST_PARK_NANOS = 1_000;

	private static final long LONGEST_PARK_NANOS = 1_000_000;

	private static final VarHandle SLOT = MethodHandles.arrayElementVarHandle(long[].class);

	private final long[] slots;

	private final int mask;

	private final ReentrantLock pausesLock = new ReentrantLock();

	private final Condition noPause = pausesLock.newCondition();

	// Guarded by pausesLock.
	private final List<Pause> pauses = new ArrayList<>();

	/** Creates a guard with as many stripes as that many stretches can use. */
	public WriteGuard(int stretches) {
		int stripes = Integer.highestOneBit(Math.min(stretches, MAX_STRIPES));
		this.mask = stripes - 1;
		this.slots = new long[stripes * STRIDE];
	}

	public int stripes() {
		return mask + 1;
	}

	public int stripeOf(int stretch) {
		return stretch & mask;
	}

	public void lock(int stripe) {
		if (!SLOT.compareAndSet(slots, stripe * STRIDE, 0L, WRITING)) {
			acquire(stripe, true);
		}
	}

	public void unlock(int stripe) {
		SLOT.setRelease(slots, stripe * STRIDE, 0L);
	}

	/** Unlocks, and counts a change if the writer has something to add to that tally. */
	public void unlock(int stripe, int tally, long amount) {
		long[] slots = this.slots;
		int first = stripe * STRIDE;
		if (amount != 0) {
			SLOT.setOpaque(slots, first + tally, slots[first + tally] + amount);
			SLOT.setOpaque(slots, first + CHANGES, slots[first + CHANGES] + 1);
		}
		SLOT.setRelease(slots, first, 0L);
	}

	public void pause(int stripe) {
		if (!tryAcquire(stripe, false)) {
			acquire(stripe, false);
		}
	}

	public void resume(int stripe) {
		SLOT.getAndAdd(slots, stripe * STRIDE, -1L);
	}

	public WritePause pauseAll() {
		Pause pause = new Pause();
		pausesLock.lock();
		try {
			pauses.add(pause);
		}
		finally {
			pausesLock.unlock();
		}
		for (int stripe = 0; stripe <= mask; stripe++) {
			pause(stripe);
		}
		return pause;
	}

	public long get(int stripe, int tally) {
		return (long) SLOT.getAcquire(slots, stripe * STRIDE + tally);
	}

	/** Sets a tally; only the stripe's writer may. */
	public void set(int stripe, int tally, long value) {
		SLOT.setRelease(slots, stripe * STRIDE + tally, value);
	}

	/** Adds to a tally; only the stripe's writer may. */
	public void add(int stripe, int tally, long amount) {
		int index = stripe * STRIDE + tally;
		SLOT.setOpaque(slots, index, slots[index] + amount);
	}

	public long sum(int tally) {
		long sum = 0;
		for (int stripe = 0; stripe <= mask; stripe++) {
			sum += get(stripe, tally);
		}
		return sum;
	}

	private boolean tryAcquire(int stripe, boolean toWrite) {
		long state = (long) SLOT.getVolatile(slots, stripe * STRIDE);
		return (toWrite ? state == 0 : state != WRITING)
				&& SLOT.compareAndSet(slots, stripe * STRIDE, state, toWrite ? WRITING : state + 1);
	}

	private void acquire(int stripe, boolean toWrite) {
		for (int spin = 0; spin < SPINS; spin++) {
			Thread.onSpinWait();
			if (tryAcquire(stripe, toWrite)) {
				return;
			}
		}
		// An interrupted thread does not park, so the flag is put aside meanwhile.
		boolean interrupted = false;
		try {
			long nanos = FIRST_PARK_NANOS;
			do {
				if (toWrite) {
					awaitNoPause();
				}
				interrupted |= Thread.interrupted();
				LockSupport.parkNanos(this, nanos);
				nanos = Math.min(2 * nanos, LONGEST_PARK_NANOS);
			}
			while (!tryAcquire(stripe, toWrite));
		}
		finally {
			if (interrupted) {
				Thread.currentThread().interrupt();
			}
		}
	}

	private void awaitNoPause() {
		pausesLock.lock();
		try {
			if (pauses.stream().anyMatch((pause) -> pause.owner == Thread.currentThread())) {
				throw new IllegalStateException(
						"This thread has paused the filter's writes and would wait for itself. Close the pause first.");
			}
			while (!pauses.isEmpty()) {
				noPause.awaitUninterruptibly();
			}
		}
		finally {
			pausesLock.unlock();
		}
	}

	private final class Pause implements WritePause {

		private final Thread owner = Thread.currentThread();

		@Override
		public void close() {
			pausesLock.lock();
			try {
				if (pauses.remove(this)) {
					for (int stripe = 0; stripe <= mask; stripe++) {
						resume(stripe);
					}
					noPause.signalAll();
				}
			}
			finally {
				pausesLock.unlock();
			}
		}

	}

}
