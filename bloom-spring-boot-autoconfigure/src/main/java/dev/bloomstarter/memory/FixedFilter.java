package dev.bloomstarter.memory;

import java.io.IOException;

import dev.bloomstarter.BloomFilterStats;
import dev.bloomstarter.WritePause;
import dev.bloomstarter.internal.core.WriteGuard;
import dev.bloomstarter.internal.format.SnapshotReader;

/** A filter that is one array of cells under one guard. */
abstract class FixedFilter<C extends Cells> extends HashedFilter {

	static final int IN_USE = WriteGuard.FIRST_FREE_TALLY;

	static final int STUCK = IN_USE + 1;

	final C cells;

	final WriteGuard guard;

	FixedFilter(Blueprint blueprint, C cells) {
		super(blueprint);
		this.cells = cells;
		this.guard = new WriteGuard(cells.stretches());
	}

	final int stripeOf(int segment) {
		return guard.stripeOf(cells.stretchOf(segment));
	}

	@Override
	public final BloomFilterStats stats() {
		return Stats.of(blueprint, guard.sum(IN_USE), guard.sum(STUCK), guard.sum(WriteGuard.CHANGES));
	}

	@Override
	public final WritePause pauseWrites() {
		return guard.pauseAll();
	}

	@Override
	final Payload payload() {
		return new Payload(1, cells.bytes(), (writer) -> cells.writeTo(writer, guard, (stretch) -> true));
	}

	@Override
	final void readPayload(SnapshotReader reader) throws IOException {
		for (int stretch = 0; stretch < cells.stretches(); stretch++) {
			cells.readFrom(reader, stretch);
			guard.add(guard.stripeOf(stretch), IN_USE, cells.countInUse(stretch));
			guard.add(guard.stripeOf(stretch), STUCK, cells.countStuck(stretch));
		}
	}

}
