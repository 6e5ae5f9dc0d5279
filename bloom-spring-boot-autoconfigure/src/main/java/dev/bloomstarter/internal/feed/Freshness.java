package dev.bloomstarter.internal.feed;

import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

import dev.bloomstarter.internal.settings.FollowSettings;
import dev.bloomstarter.internal.support.Job;
import org.jspecify.annotations.Nullable;

/**
 * The rule for a filter that others write to: "absent" comes only from a copy that was
 * current at most {@code max-staleness} ago. A lookup takes the {@link #stamp}, reads the
 * bits, and then asks whether the stamp holds, so a process that was frozen at any point
 * does not answer from an old copy.
 */
public final class Freshness {

	private static final Duration READ_TIMEOUT = Duration.ofSeconds(1);

	private static final String STALE = "it may be staler than max-staleness allows, because ";

	private static final long LONG_AGO = Long.MAX_VALUE / 2;

	private final Duration bound;

	// With a bound that the reads in the background cannot keep, an "absent" from an
	// older
	// copy waits for a read. The limit then only says when waiting is pointless.
	private final boolean onDemand;

	private final long absentNanos;

	private final long limitNanos;

	private final String feed;

	// Start of the last successful read, unless the copy has expired since.
	private final AtomicLong stamp = new AtomicLong(System.nanoTime() - LONG_AGO);

	// Start of the last successful read, for the staleness meter. expire() does not reset
	// it.
	private volatile long currentAt = System.nanoTime();

	private volatile @Nullable String trouble;

	private volatile @Nullable Job reader;

	private volatile BooleanSupplier renewsAtOnce = () -> false;

	/** Takes what messages call the feed that the filter follows. */
	public Freshness(FollowSettings follow, String feed) {
		this.feed = feed;
		bound = follow.maxStaleness();
		onDemand = follow.isOnDemand();
		absentNanos = bound.isZero() ? -1 : nanos(bound);
		limitNanos = nanos(
				onDemand ? follow.interval().multipliedBy(FollowSettings.USUAL_INTERVALS).plus(READ_TIMEOUT) : bound);
	}

	private static long nanos(Duration time) {
		return Math.min(LONG_AGO / 2, TimeUnit.NANOSECONDS.convert(time));
	}

	/** Takes the job whose runs renew it. */
	public void renewWith(Job reader) {
		this.reader = reader;
	}

	/** Takes what may renew it on a caller's own thread, and says whether it has. */
	void renewAtOnceWith(BooleanSupplier shortCut) {
		renewsAtOnce = shortCut;
	}

	Duration bound() {
		return bound;
	}

	public long stamp() {
		return stamp.get();
	}

	/** Returns whether an answer stands as it is, which was read after that stamp. */
	public boolean settles(long taken, boolean found) {
		return System.nanoTime() - taken <= (found ? limitNanos : absentNanos);
	}

	/** Returns why a copy with that stamp is not trusted now, if it is not. */
	public @Nullable String unreadyReason(long taken) {
		if (settles(taken, true)) {
			return null;
		}
		return Objects.requireNonNullElse(trouble, STALE + "no recent read of its " + feed + " has ended");
	}

	public @Nullable String unreadyReason() {
		return unreadyReason(stamp());
	}

	/** Returns the reason for a caller whose {@link #awaitRead} has failed. */
	public String reasonAfterWaiting() {
		return "its " + feed + " could not be read within a second";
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
		return awaitReadWithin(0);
	}

	/** Likewise, for a read that began at most {@code max-staleness} before this call. */
	public boolean awaitCurrent() {
		return awaitReadWithin(Math.max(0, absentNanos));
	}

	private boolean awaitReadWithin(long ageNanos) {
		Job job = Objects.requireNonNull(reader);
		long before = stamp();
		long start = System.nanoTime();
		long deadline = start + READ_TIMEOUT.toNanos();
		try {
			if (ageNanos > 0) {
				job.underWay().get(READ_TIMEOUT.toNanos(), TimeUnit.NANOSECONDS);
			}
			if ((ageNanos > 0) ? start - stamp() < ageNanos : renewsAtOnce.getAsBoolean()) {
				return true;
			}
			job.request().get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
		}
		catch (TimeoutException | ExecutionException ex) {
			// Spares later callers the wait.
			if (onDemand) {
				stamp.compareAndSet(before, System.nanoTime() - LONG_AGO);
			}
		}
		catch (InterruptedException ex) {
			Thread.currentThread().interrupt();
		}
		long after = stamp();
		return after != before && start - after <= ageNanos;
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
		if (onDemand) {
			expire();
		}
	}

	void expire() {
		stamp.set(System.nanoTime() - LONG_AGO);
	}

}
