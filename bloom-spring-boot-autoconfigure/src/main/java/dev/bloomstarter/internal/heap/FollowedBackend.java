package dev.bloomstarter.internal.heap;

import java.util.stream.IntStream;

import dev.bloomstarter.internal.core.HashRun;
import dev.bloomstarter.internal.lifecycle.Freshness;
import dev.bloomstarter.internal.lifecycle.RecentAdds;
import dev.bloomstarter.internal.lifecycle.StateMachine;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.FollowSettings;
import org.jspecify.annotations.Nullable;

/** A filter on the heap that follows its source, and doubts a copy that is too old. */
final class FollowedBackend extends SwappingBackend {

	// A call waits for a read once for each run.
	private static final int EXACT_RUN_LENGTH = 1 << 16;

	private final Freshness freshness;

	FollowedBackend(FilterSettings settings, StateMachine state, Recovery recovery, RecentAdds recentAdds,
			FollowSettings follow) {
		super(settings, state, recovery, recentAdds);
		// The source's keys are covered by its cursor, and by no journal.
		recorder.beginUnrecorded(follow);
		this.freshness = new Freshness(follow);
	}

	@Override
	public Freshness freshness() {
		return freshness;
	}

	@Override
	public int runLength() {
		return (freshness.isExact() && settings.journal() == null) ? EXACT_RUN_LENGTH : super.runLength();
	}

	@Override
	public @Nullable String lookUp(HashRun keys, boolean[] found, int offset, boolean evenInDoubt) {
		long stamp = freshness.stamp();
		String doubt = orStale(super.lookUp(keys, found, offset, evenInDoubt), stamp);
		if (doubt != null || !freshness.isExact()
				|| IntStream.range(offset, offset + keys.size()).allMatch((i) -> found[i])) {
			return doubt;
		}
		boolean current = freshness.awaitRead();
		doubt = super.lookUp(keys, found, offset, evenInDoubt);
		return (doubt != null || current) ? doubt : "its source could not be read within a second";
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

	private @Nullable String orStale(@Nullable String doubt, long stamp) {
		return (doubt != null) ? doubt : freshness.doubt(stamp);
	}

	@Override
	void becameCurrent(long startNanos) {
		freshness.renew(startNanos);
	}

}
