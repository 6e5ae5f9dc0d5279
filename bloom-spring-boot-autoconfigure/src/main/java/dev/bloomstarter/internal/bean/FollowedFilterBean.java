package dev.bloomstarter.internal.bean;

import dev.bloomstarter.internal.lifecycle.FilterParts;
import dev.bloomstarter.internal.lifecycle.Freshness;

/** The bean of a filter whose copy is trusted only while it is fresh. */
final class FollowedFilterBean extends FilterBean {

	private final Freshness freshness;

	FollowedFilterBean(FilterParts parts, Freshness freshness) {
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

}
