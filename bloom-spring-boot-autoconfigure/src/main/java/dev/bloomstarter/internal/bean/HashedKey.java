package dev.bloomstarter.internal.bean;

import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.internal.core.HashRun;

/** A key as one filter sees it. */
record HashedKey(long lower, long upper) {

	static HashedKey of(Object key, ManagedFilter filter) {
		return new HashedKey(filter.bean.hasher.hashAny(key), filter.bean.hasher.upperHalf());
	}

	// The answer and its unreadyReason come from one call, so no change of state falls between.
	boolean isProbablyIn(ManagedFilter filter) {
		HashRun run = new HashRun(1);
		run.add(lower, upper);
		boolean[] found = new boolean[1];
		try {
			if (filter.parts.backend().lookUp(run, found, 0, false) != null) {
				return false;
			}
		}
		catch (BloomFilterUnavailableException ex) {
			return false;
		}
		filter.bean.calls.lookups(found[0] ? 1 : 0, found[0] ? 0 : 1);
		return found[0];
	}

	// Leaves the hash out.
	@Override
	public String toString() {
		return "HashedKey";
	}

}
