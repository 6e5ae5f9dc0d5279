package dev.bloomstarter.internal.engine;

import dev.bloomstarter.internal.core.HashRun;
import dev.bloomstarter.internal.snapshot.Checkpoints;
import org.jspecify.annotations.Nullable;

/**
 * Makes changes without writing them down.
 *
 * @param checkpoints those of a journal that an earlier run has left, if any
 */
record NoLog(WriteGate gate, int runLength, Checkpoints checkpoints) implements ChangeLog {

	@Override
	public Added add(long lower, long upper) {
		return Added.of(gate.add(lower, upper, WriteGate.Writer.DIRECT), null);
	}

	@Override
	public @Nullable String add(HashRun keys, boolean[] isNew) {
		gate.add(keys, isNew, WriteGate.Writer.DIRECT);
		return null;
	}

	@Override
	public boolean remove(long lower, long upper) {
		return gate.remove(lower, upper, WriteGate.Writer.DIRECT);
	}

}
