package dev.bloomstarter.internal.bean;

import dev.bloomstarter.CountingBloomFilter;
import dev.bloomstarter.internal.engine.FilterParts;
import dev.bloomstarter.internal.engine.LocalFilter;
import dev.bloomstarter.internal.hash.KeyHasher;
import dev.bloomstarter.internal.settings.WhenUnready;
import org.jspecify.annotations.Nullable;

/** The bean of a counting filter, which only the heap has. */
final class CountingFilterBean extends FilterBean implements CountingBloomFilter {

	private final LocalFilter backend;

	CountingFilterBean(FilterParts parts) {
		super(parts);
		backend = (LocalFilter) parts.backend();
	}

	@Override
	public boolean remove(long key) {
		KeyHasher hasher = hasher();
		return remove(hasher.hash(key), hasher.upperHalf());
	}

	@Override
	public boolean remove(Object key) {
		KeyHasher hasher = hasher();
		return remove(hasher.hashAny(key), hasher.upperHalf());
	}

	private boolean remove(long lower, long upper) {
		WhenUnready policy = settings.whenUnreadyChosen() ? settings.whenUnready() : WhenUnready.MAYBE;
		boolean removed = !assumesPresent(unreadyReason(), policy, false) && backend.remove(lower, upper);
		if (removed) {
			calls.remove();
		}
		return removed;
	}

	@Override
	public long estimatedCount(long key) {
		return Math.max(leastCount(), ((CountingBloomFilter) backend.serving()).estimatedCount(key));
	}

	@Override
	public long estimatedCount(Object key) {
		return Math.max(leastCount(), ((CountingBloomFilter) backend.serving()).estimatedCount(key));
	}

	/** Returns why the counts cannot be trusted, if so. */
	private @Nullable String unreadyReason() {
		String stale = (freshness != null) ? freshness.unreadyReason() : null;
		if (stale == null && freshness != null && !freshness.settles(freshness.stamp(), false)
				&& !freshness.awaitCurrent()) {
			return freshness.reasonAfterWaiting();
		}
		return (stale != null) ? stale : backend.unreadyReason();
	}

	private long leastCount() {
		return assumesPresent(unreadyReason(), settings.whenUnready(), false) ? 1 : 0;
	}

}
