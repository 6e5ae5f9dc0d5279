package dev.bloomstarter.memory;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A windowed filter's time, in epochs of half a window. It never runs back past the
 * latest write, and keeps running when the clock has been put far back.
 */
final class WindowClock {

	/*
	 * A clock that is behind the latest write was wrong then, or is wrong now. Its epochs
	 * are shifted ahead, so that keys expire at the usual pace in both cases. A later
	 * leap forward of about that size is the correction of a clock that is wrong now: it
	 * uses the shift up, and expires nothing.
	 */

	private static final long NEVER = Long.MIN_VALUE;

	private final Clock clock;

	private final long windowMillis;

	private final AtomicLong latestWrite = new AtomicLong(NEVER);

	private volatile Shift shift = new Shift(0, 0);

	// The first epoch in which nothing from before the latest jump is live.
	private volatile long jumpForgottenAt = NEVER;

	WindowClock(Clock clock, Duration window) {
		this.clock = clock;
		this.windowMillis = window.toMillis();
	}

	long now() {
		long latest = latestWrite.get();
		long reading = epochOf(clock.millis());
		Shift known = shift;
		boolean expected = (known.epochs() == 0) ? reading + 1 >= latest : reading == known.lastReading();
		return expected ? Math.max(latest, reading + known.epochs()) : adjust();
	}

	private synchronized long adjust() {
		long latest = latestWrite.get();
		long reading = epochOf(clock.millis());
		long epochs = shift.epochs();
		long leap = reading - shift.lastReading();
		if (leap > 1 && 2 * leap >= epochs) {
			epochs = Math.max(0, epochs - leap);
		}
		// One short, since the part of the latest epoch that had passed is not known.
		if (reading + epochs + 1 < latest) {
			epochs = latest - 1 - reading;
			jumpForgottenAt = latest + WindowedFilter.GENERATIONS;
		}
		shift = new Shift(epochs, reading);
		return Math.max(latest, reading + epochs);
	}

	/** Returns the epoch for a write that happens now. */
	long write() {
		long epoch = now();
		writtenAt(epoch);
		return epoch;
	}

	/** Hears of a write in an epoch, and returns the latest that any has had. */
	long writtenAt(long epoch) {
		long latest = latestWrite.get();
		return (epoch > latest) ? latestWrite.accumulateAndGet(epoch, Math::max) : latest;
	}

	/**
	 * Not the clock's epoch: if that has jumped ahead by mistake, nothing is lost yet.
	 */
	long newestToSave() {
		long latest = latestWrite.get();
		return (latest != NEVER) ? latest : now();
	}

	/** Takes up a snapshot's time, with any shift that was in force when it was saved. */
	void restore(long newest, Instant savedAt) {
		long reading = epochOf(savedAt.toEpochMilli());
		latestWrite.set(newest);
		shift = new Shift((newest > reading + 1) ? newest - reading : 0, reading);
	}

	boolean hasJumped() {
		return now() < jumpForgottenAt;
	}

	long epochOf(long millis) {
		return Math.floorDiv(2 * millis, windowMillis);
	}

	private record Shift(long epochs, long lastReading) {
	}

}
