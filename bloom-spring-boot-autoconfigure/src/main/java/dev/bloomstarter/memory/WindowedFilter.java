package dev.bloomstarter.memory;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

import dev.bloomstarter.BloomFilterStats;
import dev.bloomstarter.WritePause;
import dev.bloomstarter.internal.core.WriteGuard;
import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.format.SnapshotHeader;
import dev.bloomstarter.internal.format.SnapshotReader;

/**
 * A filter that forgets. Time is cut into epochs of half a window, counted from 1970. An
 * add goes to the current epoch's generation, and a lookup asks that and the two before,
 * so a key lasts between one and one and a half windows.
 */
final class WindowedFilter extends HashedFilter {

	static final int GENERATIONS = 3;

	// Two neighbouring generations span one window, so together they hold at most the
	// capacity; the third may hold as much again.
	static final double RATE_SHARE = 0.5;

	private static final long NOW = Long.MIN_VALUE;

	private final Generation[] generations = new Generation[GENERATIONS];

	// The generations have one layout, so a key has the same stripe in all.
	private final WriteGuard guard;

	private final WindowClock clock;

	WindowedFilter(Blueprint blueprint) {
		super(blueprint);
		Bits[] bits = new Bits[GENERATIONS];
		Arrays.setAll(bits, (slot) -> new Bits(blueprint.layout()));
		this.guard = new WriteGuard(bits[0].stretches());
		Arrays.setAll(generations, (slot) -> new Generation(bits[slot], guard, slot));
		this.clock = new WindowClock(blueprint.clock(), blueprint.spec().window());
	}

	@Override
	public boolean containsHash(long lower, long upper) {
		return !Bits.allLack(generations[0].bits, generations[1].bits, generations[2].bits, lower, upper)
				&& isInLiveGeneration(lower, upper);
	}

	private boolean isInLiveGeneration(long lower, long upper) {
		for (Generation generation : generations) {
			// The clock is read only for a key whose bits are there.
			if (generation.bits.containsUnlikely(lower, upper)
					&& generation.holds(lower, upper, oldestLive(clock.now()))) {
				return true;
			}
		}
		return false;
	}

	@Override
	public boolean addHash(long lower, long upper) {
		return addHashAt(lower, upper, NOW);
	}

	@Override
	public long timeOfAdd() {
		return clock.write();
	}

	@Override
	public long timeAt(long epochMillis) {
		return clock.epochOf(epochMillis);
	}

	@Override
	public boolean isRedundant(long lower, long upper, long time) {
		return generation(time).holds(lower, upper, time);
	}

	@Override
	public boolean addHashAt(long lower, long upper, long time) {
		int segment = blueprint.layout().segment(lower);
		int stripe = guard.stripeOf(generations[0].bits.stretchOf(segment));
		guard.lock(stripe);
		try {
			// Under the lock, since the wait for it can outlast an epoch.
			long epoch = (time == NOW) ? clock.write() : time;
			// Its generation may belong to a later epoch by now.
			if (epoch < oldestLive(clock.writtenAt(epoch))) {
				return true;
			}
			boolean present = false;
			for (Generation generation : generations) {
				present = present || generation.holds(lower, upper, oldestLive(epoch));
			}
			generation(epoch).add(segment, lower, upper, epoch);
			return !present;
		}
		finally {
			guard.unlock(stripe);
		}
	}

	@Override
	public boolean hasClockJumped() {
		return clock.hasJumped();
	}

	private static long oldestLive(long epoch) {
		return epoch - (GENERATIONS - 1);
	}

	private Generation generation(long epoch) {
		return generations[Math.floorMod(epoch, GENERATIONS)];
	}

	@Override
	public BloomFilterStats stats() {
		FilterSpec spec = blueprint.spec();
		Blueprint part = blueprint.part(spec.expectedInsertions(), spec.rate() * RATE_SHARE, blueprint.layout());
		long now = clock.now();
		List<BloomFilterStats> parts = LongStream.rangeClosed(oldestLive(now), now)
			.mapToObj((epoch) -> Stats.of(part, generation(epoch).countInUse(epoch), 0, 0))
			.toList();
		double fullest = parts.stream().mapToDouble(BloomFilterStats::capacityUsed).max().orElseThrow();
		return Stats.of(blueprint, parts, fullest, guard.sum(WriteGuard.CHANGES));
	}

	@Override
	public WritePause pauseWrites() {
		return guard.pauseAll();
	}

	@Override
	Payload payload() {
		long newest = clock.newestToSave();
		return new Payload(GENERATIONS, blueprint.initialBytes(), (writer) -> {
			for (long epoch = oldestLive(newest); epoch <= newest; epoch++) {
				generation(epoch).writeTo(writer, epoch);
			}
		});
	}

	@Override
	void readPayload(SnapshotReader reader) throws IOException {
		long newest = 0;
		for (int part = 0; part < GENERATIONS; part++) {
			long epoch = reader.read();
			if (part > 0 && epoch != newest + 1) {
				throw SnapshotHeader.corrupt("its generations do not follow one another");
			}
			generation(epoch).readFrom(reader, epoch);
			newest = epoch;
		}
		clock.restore(newest, reader.header().savedAt());
	}

}
