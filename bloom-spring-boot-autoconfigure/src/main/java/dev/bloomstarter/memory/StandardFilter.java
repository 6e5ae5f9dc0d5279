package dev.bloomstarter.memory;

import dev.bloomstarter.BloomFilter;

/** A filter of bits, of a fixed size. */
final class StandardFilter extends FixedFilter<Bits> {

	StandardFilter(Blueprint blueprint) {
		super(blueprint, new Bits(blueprint.layout()));
	}

	@Override
	boolean containsHash(long lower, long upper) {
		return cells.contains(lower, upper);
	}

	// Looking first spares a known key the lock, and takes the cache miss outside it.
	@Override
	boolean addHash(long lower, long upper) {
		return !cells.contains(lower, upper) && addUnderLock(lower, upper);
	}

	@Override
	void containsRun(HashRun run, boolean[] found, int offset) {
		cells.containsEach(run, found, offset);
	}

	@Override
	void addRun(HashRun run, boolean[] added, int offset) {
		cells.containsEach(run, added, offset);
		for (int i = 0; i < run.size(); i++) {
			added[offset + i] = !added[offset + i] && addUnderLock(run.lower(i), run.upper(i));
		}
	}

	boolean addUnderLock(long lower, long upper) {
		int segment = cells.layout.segment(lower);
		int stripe = stripeOf(segment);
		guard.lock(stripe);
		try {
			int added = cells.add(segment, lower, upper);
			if (added == 0) {
				return false;
			}
			guard.add(stripe, IN_USE, added);
			guard.add(stripe, WriteGuard.CHANGES, 1);
			return true;
		}
		finally {
			guard.unlock(stripe);
		}
	}

	@Override
	public void merge(BloomFilter other) {
		Combiner.combine(this, other, (bits, others) -> bits | others);
	}

	@Override
	public void intersect(BloomFilter other) {
		Combiner.combine(this, other, (bits, others) -> bits & others);
	}

}
