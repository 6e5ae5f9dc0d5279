package dev.bloomstarter.internal.heap;

import java.util.stream.IntStream;

import dev.bloomstarter.internal.core.HashRun;
import dev.bloomstarter.internal.lifecycle.Freshness;
import dev.bloomstarter.internal.lifecycle.RecentAdds;
import dev.bloomstarter.internal.lifecycle.StateMachine;
import dev.bloomstarter.internal.settings.FilterSettings;
import org.jspecify.annotations.Nullable;

/** A filter on the heap that others write to, and that doubts a copy which is too old. */
abstract class FreshBackend extends SwappingBackend {

	final Freshness freshness;

	FreshBackend(FilterSettings settings, StateMachine state, Recovery recovery, RecentAdds recentAdds,
			Freshness freshness) {
		super(settings, state, recovery, recentAdds);
		this.freshness = freshness;
	}

	@Override
	public Freshness freshness() {
		return freshness;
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
		return (doubt != null || current) ? doubt : freshness.doubtAfterWaiting();
	}

	final @Nullable String orStale(@Nullable String doubt, long stamp) {
		return (doubt != null) ? doubt : freshness.doubt(stamp);
	}

}
