package dev.bloomstarter.memory;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.internal.core.HashedBloomFilter;

/** A filter of counters, of a fixed size. */
final class CountingFilter extends FixedFilter<Counters> implements HashedBloomFilter.Counting {

	CountingFilter(Blueprint blueprint) {
		super(blueprint, new Counters(blueprint.layout(), blueprint.spec().cellBits()));
	}

	@Override
	public boolean containsHash(long lower, long upper) {
		return cells.count(lower, upper) > 0;
	}

	@Override
	public boolean addHash(long lower, long upper) {
		return !step(lower, upper, 1);
	}

	@Override
	public boolean removeHash(long lower, long upper) {
		return step(lower, upper, -1);
	}

	@Override
	public boolean remove(Object key) {
		return step(hasher.hashAny(key), hasher.upperHalf(), -1);
	}

	@Override
	public boolean remove(long key) {
		return step(hasher.hash(key), hasher.upperHalf(), -1);
	}

	@Override
	public long estimatedCount(Object key) {
		return cells.count(hasher.hashAny(key), hasher.upperHalf());
	}

	@Override
	public long estimatedCount(long key) {
		return cells.count(hasher.hash(key), hasher.upperHalf());
	}

	/** Returns whether the key read as present before. */
	private boolean step(long lower, long upper, int step) {
		int segment = cells.layout.segment(lower);
		int stripe = stripeOf(segment);
		guard.lock(stripe);
		try {
			boolean present = containsHash(lower, upper);
			if (present || step > 0) {
				cells.step(segment, lower, upper, step, guard, stripe);
			}
			return present;
		}
		finally {
			guard.unlock(stripe);
		}
	}

	@Override
	public void merge(BloomFilter other) {
		Combiner.combine(this, other, cells::sum);
	}

}
