package dev.bloomstarter.memory;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.internal.core.HashRun;
import dev.bloomstarter.internal.hash.KeyHasher;

/** A filter of bits, of a fixed size. */
final class StandardFilter extends FixedFilter<Bits> {

	// With the default hash and rate, a key takes a path that has no virtual call,
	// whatever other types and hashes the JVM has seen.
	private final boolean direct;

	StandardFilter(Blueprint blueprint) {
		super(blueprint, new Bits(blueprint.layout()));
		this.direct = cells.hasLines() && hasher.isUnseededXxh3();
	}

	@Override
	public boolean containsHash(long lower, long upper) {
		return cells.contains(lower, upper);
	}

	@Override
	public boolean addHash(long lower, long upper) {
		return cells.addIfAbsent(lower, upper, guard);
	}

	// Not so in a scalable filter, whose copy may put the keys behind a false positive
	// into other layers.
	@Override
	public boolean isRedundant(long lower, long upper, long time) {
		return containsHash(lower, upper);
	}

	@Override
	public boolean mightContain(long key) {
		return direct ? cells.lineContains(KeyHasher.unseededXxh3(key), 0) : super.mightContain(key);
	}

	@Override
	public boolean add(long key) {
		return direct ? cells.addToLine(KeyHasher.unseededXxh3(key), 0, guard) : super.add(key);
	}

	@Override
	public boolean mightContain(String key) {
		return direct ? cells.lineContains(hasher.hash(key), 0) : super.mightContain(key);
	}

	@Override
	public boolean add(String key) {
		return direct ? cells.addToLine(hasher.hash(key), 0, guard) : super.add(key);
	}

	@Override
	public boolean mightContain(Object key) {
		return direct ? cells.lineContains(hasher.hashAny(key), 0) : super.mightContain(key);
	}

	@Override
	public void containsRun(HashRun run, boolean[] found, int offset) {
		cells.fetch(run);
		if (direct) {
			cells.linesContain(run.lowerHalves(), run.size(), found, offset);
			return;
		}
		for (int i = 0; i < run.size(); i++) {
			found[offset + i] = containsHash(run.lower(i), run.upper(i));
		}
	}

	@Override
	public void addRun(HashRun run, boolean[] added, int offset) {
		cells.fetch(run);
		for (int i = 0; i < run.size(); i++) {
			added[offset + i] = addHash(run.lower(i), run.upper(i));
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
