package dev.bloomstarter.internal.stream;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** The journal's head, as a survey found it. Times are in microseconds. */
final class StreamHead {

	static final StreamHead UNKNOWN = new StreamHead("R");

	private final Map<String, Long> fields = new HashMap<>();

	StreamHead(String reply) {
		Stream.of(reply.split(" ", -1))
			.skip(1)
			.map((field) -> field.split("=", 2))
			.forEach((field) -> fields.put(field[0], Long.valueOf(field[1])));
	}

	private long get(String name) {
		return fields.getOrDefault(name, 0L);
	}

	long now() {
		return get("now");
	}

	long epoch() {
		return get("epoch");
	}

	long version() {
		return get("version");
	}

	boolean isSettled() {
		return get("settled") == 1;
	}

	long settledAt() {
		return get("settle_until");
	}

	/** Returns whether the copy that was offered has more than Redis does. */
	boolean wantsRescue() {
		return get("rescue") == 1;
	}

	/** Returns whether Redis has kept, or been given back, an add of an earlier epoch. */
	boolean covers(long epoch, long time) {
		return epoch == get("base_epoch") && time <= get("base");
	}

	/**
	 * Returns whether no instance has lived through the latest loss, and can say what
	 * Redis had.
	 */
	boolean isUnwitnessed() {
		return get("unwitnessed") == 1;
	}

	long missingSince() {
		return get("missing");
	}

	/** Returns the time of the latest suspension, or minus that of its end. */
	long hold() {
		return get("hold");
	}

	long last() {
		return get("last");
	}

	long cut() {
		return get("cut");
	}

	long sizeBytes() {
		return get("bytes") - get("cut_bytes");
	}

	long unsavedBytes() {
		return get("bytes") - get("saved_bytes");
	}

	boolean hasSnapshot() {
		return snapshotToken() != 0;
	}

	long snapshotToken() {
		return get("snapshot");
	}

	long snapshotPieces() {
		return get("pieces");
	}

	long snapshotSize() {
		return get("saved_size");
	}

	long snapshotSavedAt() {
		return get("saved_at");
	}

	Position snapshotPosition() {
		return new Position(version(), epoch(), get("from"), get("saved_time"), get("saved_bytes"), get("to"));
	}

	/** Returns the position before the oldest entry that is kept. */
	Position start() {
		return new Position(version(), epoch(), cut(), 1, get("cut_bytes"), last());
	}

	static Instant instant(long micros) {
		return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
	}

}
