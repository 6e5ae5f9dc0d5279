package dev.bloomstarter.memory;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.concurrent.atomic.AtomicLong;

/** A clock that moves only when told to. It starts where half a test window begins. */
final class ManualClock extends Clock {

	static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

	private final AtomicLong millis = new AtomicLong(START.toEpochMilli());

	void advance(Duration time) {
		millis.addAndGet(time.toMillis());
	}

	@Override
	public long millis() {
		return millis.get();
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
		throw new UnsupportedOperationException();
	}

}
