package dev.bloomstarter.internal.lifecycle;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.BooleanSupplier;

import dev.bloomstarter.WritePause;
import dev.bloomstarter.internal.core.HashRun;
import dev.bloomstarter.internal.core.HashSink;
import dev.bloomstarter.internal.core.WriteGuard;
import org.jspecify.annotations.Nullable;

/**
 * The hashes of the keys whose rows a scan that starts now may not see yet: those added
 * within the grace period, and those of Spring transactions that are still open, however
 * old. Where hashes had to be dropped, a rebuild waits for their commits instead.
 */
public final class RecentAdds {

	/*
	 * A writer holds one stripe of a gate, chosen by its thread, and appends to that
	 * stripe's run. Only a full run, or a sweep, takes the monitor and reads the clock. A
	 * run therefore expires a little late, never early.
	 */

	static final int MAX_KEYS = 1 << 17;

	private static final int STRIPES = 16;

	private static final int RUN_LENGTH = 512;

	private final WriteGuard gate = new WriteGuard(STRIPES);

	private final @Nullable HashRun[] filling = new HashRun[STRIPES];

	private final @Nullable OpenTransactions transactions;

	private final long graceNanos;

	// The rest is guarded by this object, which is taken after a stripe.

	private final Deque<Sealed> sealed = new ArrayDeque<>();

	private int sealedKeys;

	// When the grace period of the latest dropped key ends.
	private long droppedUntil = System.nanoTime();

	public RecentAdds(Duration grace) {
		this(grace, Transactions.PRESENT ? new OpenTransactions() : null);
	}

	private RecentAdds(Duration grace, @Nullable OpenTransactions transactions) {
		this.graceNanos = grace.toNanos();
		this.transactions = transactions;
	}

	/** Returns one that remembers nothing, for a filter that is never scanned. */
	public static RecentAdds gateOnly() {
		return new RecentAdds(Duration.ZERO, null);
	}

	/** Lets a writer in, unless the gate is closed, and returns its stripe. */
	@SuppressWarnings("deprecation")
	public int enter() {
		int stripe = gate.stripeOf((int) Thread.currentThread().getId());
		gate.lock(stripe);
		return stripe;
	}

	public void leave(int stripe) {
		gate.unlock(stripe);
	}

	/** Waits for the writers that are in, and keeps others out until the pause ends. */
	public WritePause closeGate() {
		return gate.pauseAll();
	}

	/** Records an add of a writer that has entered. */
	public void record(int stripe, long lower, long upper) {
		if (transactions != null) {
			transactions.record(lower, upper);
		}
		if (graceNanos == 0) {
			return;
		}
		HashRun run = filling[stripe];
		if (run == null) {
			run = new HashRun(RUN_LENGTH);
			filling[stripe] = run;
		}
		if (run.add(lower, upper)) {
			filling[stripe] = seal(run);
		}
	}

	/** Starts a run's grace period, and returns an old run to fill again, if any. */
	private synchronized @Nullable HashRun seal(HashRun run) {
		sealed.addLast(new Sealed(run, System.nanoTime() + graceNanos));
		sealedKeys += run.size();
		HashRun spare = null;
		while (sealedKeys > MAX_KEYS) {
			spare = dropOldest();
		}
		if (spare == null || spare.size() < RUN_LENGTH) {
			return null;
		}
		spare.clear();
		return spare;
	}

	private HashRun dropOldest() {
		Sealed oldest = sealed.removeFirst();
		sealedKeys -= oldest.run().size();
		droppedUntil = (oldest.until() - droppedUntil > 0) ? oldest.until() : droppedUntil;
		return oldest.run();
	}

	public synchronized void recordUnknownKeys() {
		droppedUntil = System.nanoTime() + graceNanos;
	}

	/** Seals the runs that are filling, and frees those whose grace period is over. */
	public void sweep() {
		for (int stripe = 0; stripe < STRIPES; stripe++) {
			gate.pause(stripe);
			try {
				sealPartOf(stripe);
			}
			finally {
				gate.resume(stripe);
			}
		}
		synchronized (this) {
			while (!sealed.isEmpty() && System.nanoTime() - sealed.getFirst().until() >= 0) {
				dropOldest();
			}
		}
	}

	private synchronized void sealPartOf(int stripe) {
		HashRun run = filling[stripe];
		filling[stripe] = null;
		if (run != null && run.size() > 0) {
			seal(run.copy(run.size()));
		}
	}

	/**
	 * Passes the hashes on.
	 * @return whether the keys that had to be dropped can by now be taken as committed
	 */
	public BooleanSupplier replay(HashSink sink) {
		sweep();
		List<HashRun> recent;
		long until;
		synchronized (this) {
			recent = sealed.stream().map((each) -> each.run().copy(each.run().size())).toList();
			until = droppedUntil;
		}
		recent.forEach(sink::accept);
		BooleanSupplier transactionsEnded = (transactions != null) ? transactions.replay(sink) : () -> true;
		return () -> System.nanoTime() - until >= 0 && transactionsEnded.getAsBoolean();
	}

	private record Sealed(HashRun run, long until) {
	}

}
