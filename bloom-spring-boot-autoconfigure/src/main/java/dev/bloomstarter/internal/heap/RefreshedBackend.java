package dev.bloomstarter.internal.heap;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.internal.core.HashRun;
import dev.bloomstarter.internal.lifecycle.StateMachine;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.snapshot.RestoredFilter;

/**
 * A prebuilt filter that newer snapshots replace. It takes no writes, since the next
 * snapshot would turn their keys absent again.
 */
final class RefreshedBackend extends HeapBackend {

	RefreshedBackend(FilterSettings settings, StateMachine state, RestoredFilter restored) {
		super(settings, state, restored);
	}

	@Override
	boolean write(long lower, long upper) {
		throw refusal();
	}

	@Override
	void write(HashRun keys, boolean[] isNew) {
		throw refusal();
	}

	@Override
	public boolean remove(long lower, long upper) {
		throw refusal();
	}

	@Override
	public void merge(BloomFilter other) {
		throw refusal();
	}

	@Override
	public void intersect(BloomFilter other) {
		throw refusal();
	}

	private UnsupportedOperationException refusal() {
		return new UnsupportedOperationException(
				settings.label() + " takes no changes: with snapshot.refresh, the next snapshot would undo them."
						+ " Put the keys into the snapshot, or into a second filter.");
	}

}
