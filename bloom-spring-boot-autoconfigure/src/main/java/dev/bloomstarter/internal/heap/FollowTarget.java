package dev.bloomstarter.internal.heap;

import dev.bloomstarter.internal.core.HashSink;
import dev.bloomstarter.internal.hash.KeyHasher;
import dev.bloomstarter.internal.lifecycle.CursorRead;
import dev.bloomstarter.internal.lifecycle.Follower;

/**
 * Gives a follower its filter.
 *
 * @param startOver what has the source read whole, once its cursor has gone backwards
 */
record FollowTarget(KeyHasher hasher, SwappingBackend backend, Runnable startOver) implements Follower.Target {

	@Override
	public HashSink sink() {
		return backend::feed;
	}

	@Override
	public boolean advance(CursorRead read) throws Exception {
		boolean current = backend.advance(read);
		if (!current) {
			startOver.run();
		}
		return current;
	}

}
