package dev.bloomstarter.internal.stream;

import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.concurrent.TimeUnit;

/** The journal's time, as of Redis's latest reply. It may lag, but is never ahead. */
public final class JournalClock extends Clock {

	private volatile long offsetMicros = TimeUnit.MILLISECONDS.toMicros(System.currentTimeMillis()) - localMicros();

	private volatile long latestMicros;

	synchronized void set(long micros) {
		if (micros > latestMicros) {
			latestMicros = micros;
			offsetMicros = micros - localMicros();
		}
	}

	/** Returns the latest time that Redis has told, or 0. */
	long latestMicros() {
		return latestMicros;
	}

	@Override
	public long millis() {
		return (offsetMicros + localMicros()) / 1000;
	}

	@Override
	public Instant instant() {
		return Instant.ofEpochMilli(millis());
	}

	@Override
	public ZoneId getZone() {
		return ZoneOffset.UTC;
	}

	@Override
	public Clock withZone(ZoneId zone) {
		InstantSource time = () -> Instant.ofEpochMilli(millis());
		return time.withZone(zone);
	}

	private static long localMicros() {
		return System.nanoTime() / 1000;
	}

}
