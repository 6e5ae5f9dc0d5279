package dev.bloomstarter.internal.lifecycle;

import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

import dev.bloomstarter.internal.settings.FollowSettings;
import org.jspecify.annotations.Nullable;

/**
 * The rule for a filter that others write to: "absent" comes only from a copy that was
 * current at most {@code max-staleness} ago. A lookup takes the {@link #stamp}, reads the
 * bits, and then asks whether the stamp holds, so a process that was frozen at any point
 * does not answer from an old copy.
 */
public final class Freshness {

	private static final Duration LONGEST_WAIT = Duration.ofSeconds(1);

	private static final String STALE = "it may be staler than max-staleness allows, because ";

	private static final long LONG_AGO = Long.MAX_VALUE / 2;

	// With max-staleness 0, every "absent" waits for a read. The bound then only says
	// when waiting is pointless.
	private final boolean exact;

	private final long boundNanos;

	// When the latest complete read began.
	private final AtomicLong stamp = new AtomicLong(System.nanoTime() - LONG_AGO);

	// The same, but never put back. Before the first read, the start of the run.
	private volatile long currentAt = System.nanoTime();

	private final String feed;

	private volatile @Nullable String trouble;

	// Shared by all who wait for the next read to begin.
	private final AtomicReference<@Nullable CompletableFuture<Boolean>> awaited = new AtomicReference<>();

	private volatile Runnable requestRead = () -> {
	};

	/** Takes how messages call what the filter follows. */
	public Freshness(FollowSettings follow, String feed) {
		this.feed = feed;
		this.exact = follow.maxStaleness().isZero();
		this.boundNanos = Math.min(LONG_AGO / 2,
				TimeUnit.NANOSECONDS
					.convert(exact ? follow.interval().multipliedBy(FollowSettings.USUAL_INTERVALS).plus(LONGEST_WAIT)
							: follow.maxStaleness()));
	}

	public long stamp() {
		return stamp.get();
	}

	/** Returns whether an answer stands as it is, which was read after that stamp. */
	public boolean settles(long taken, boolean found) {
		return (found || !exact) && System.nanoTime() - taken <= boundNanos;
	}

	/** Returns why a copy with that stamp is not trusted now, if it is not. */
	public @Nullable String doubt(long taken) {
		if (settles(taken, true)) {
			return null;
		}
		return Objects.requireNonNullElse(trouble, STALE + "no recent read of its " + feed + " has ended");
	}

	/** Returns the doubt of a caller for whom {@link #awaitRead} has failed. */
	public String doubtAfterWaiting() {
		return "its " + feed + " could not be read within a second";
	}

	/** Returns whether an "absent" has to wait for a read. */
	public boolean isExact() {
		return exact;
	}

	public Duration staleness() {
		long since = currentAt;
		return Duration.ofNanos(System.nanoTime() - since);
	}

	/**
	 * Waits for a read that begins after this call, and returns whether one has been
	 * applied in time.
	 */
	public boolean awaitRead() {
		long before = stamp();
		CompletableFuture<Boolean> mine = new CompletableFuture<>();
		CompletableFuture<Boolean> read = awaited.compareAndExchange(null, mine);
		if (read == null) {
			read = mine;
			requestRead.run();
		}
		try {
			return read.get(LONGEST_WAIT.toNanos(), TimeUnit.NANOSECONDS);
		}
		catch (TimeoutException | ExecutionException ex) {
			// Spares later callers the wait.
			if (exact) {
				stamp.compareAndSet(before, System.nanoTime() - LONG_AGO);
			}
		}
		catch (InterruptedException ex) {
			Thread.currentThread().interrupt();
		}
		return false;
	}

	public void onWait(Runnable request) {
		requestRead = request;
	}

	/**
	 * To be called before a read begins. Returns what tells those who wait how it went.
	 */
	public CompletableFuture<Boolean> takeWaiters() {
		return Objects.requireNonNullElseGet(awaited.getAndSet(null), CompletableFuture::new);
	}

	/** Hears that all keys of a read which began at that time are in the filter. */
	public void renew(long startNanos) {
		trouble = null;
		currentAt = startNanos;
		stamp.set(startNanos);
	}

	/** Ends the trust in the copy until the next renewal. */
	public void withhold(String reason) {
		trouble = reason;
		expire();
	}

	public void fail(String error) {
		trouble = STALE + "its " + feed + " fails: " + error;
		if (exact) {
			expire();
		}
	}

	void expire() {
		stamp.set(System.nanoTime() - LONG_AGO);
	}

}
