package dev.bloomstarter.internal.bean;

import dev.bloomstarter.internal.lifecycle.FilterParts;
import dev.bloomstarter.internal.lifecycle.Freshness;
import org.jspecify.annotations.Nullable;

/** The bean of a counting filter whose copy is trusted only while it is fresh. */
final class FollowedCountingFilterBean extends CountingFilterBean {

	private final Freshness freshness;

	FollowedCountingFilterBean(FilterParts parts, Freshness freshness) {
		super(parts);
		this.freshness = freshness;
	}

	@Override
	long stamp() {
		return freshness.stamp();
	}

	@Override
	boolean settles(long stamp, boolean found) {
		return freshness.settles(stamp, found);
	}

	@Override
	@Nullable String doubt() {
		String stale = freshness.doubt(freshness.stamp());
		if (stale != null) {
			return stale;
		}
		return (freshness.isExact() && !freshness.awaitRead()) ? freshness.doubtAfterWaiting() : super.doubt();
	}

}
