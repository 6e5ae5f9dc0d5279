package dev.bloomstarter.internal.heap;

import dev.bloomstarter.internal.core.HashRun;
import dev.bloomstarter.internal.lifecycle.Freshness;
import dev.bloomstarter.internal.lifecycle.RecentAdds;
import dev.bloomstarter.internal.lifecycle.StateMachine;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.FollowSettings;
import org.jspecify.annotations.Nullable;

/** A filter on the heap that follows its source. */
final class FollowedBackend extends FreshBackend {

	// A call waits for a read once for each run.
	private static final int EXACT_RUN_LENGTH = 1 << 16;

	FollowedBackend(FilterSettings settings, StateMachine state, Recovery recovery, RecentAdds recentAdds,
			FollowSettings follow) {
		super(settings, state, recovery, recentAdds, new Freshness(follow, "source"));
		// The source's keys are covered by its cursor, and by no journal.
		recorder.beginUnrecorded(follow);

	}

	@Override
	public int runLength() {
		return (freshness.isExact() && settings.journal() == null) ? EXACT_RUN_LENGTH : super.runLength();
	}

	// An add never waits for a read: it is often made for each row of a transaction.
	@Override
	public Added add(long lower, long upper) {
		long stamp = freshness.stamp();
		Added added = super.add(lower, upper);
		return Added.of(added.isNew(), orStale(added.doubt(), stamp));
	}

	@Override
	public @Nullable String add(HashRun keys, boolean[] isNew) {
		long stamp = freshness.stamp();
		return orStale(super.add(keys, isNew), stamp);
	}

	@Override
	void becameCurrent(long startNanos) {
		freshness.renew(startNanos);
	}

}
