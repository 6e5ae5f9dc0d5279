package dev.bloomstarter.internal.runtime;

import org.jspecify.annotations.Nullable;

import dev.bloomstarter.CountingBloomFilter;

/** The bean of a local counting filter. */
final class CountingFilterBean extends FilterBean implements CountingBloomFilter {

	CountingFilterBean(FilterSettings settings, FilterState state, @Nullable WriteRouter router,
			@Nullable CallCounter calls) {
		super(settings, state, router, calls);
	}

	@Override
	public boolean remove(long key) {
		return (router == null) ? removed(serving().remove(key)) : remove((Object) key);
	}

	@Override
	public boolean remove(Object key) {
		if (router == null) {
			return removed(serving().remove(key));
		}
		// An unready filter may not have counted the key yet, so it is left as it is.
		if (state.trusted() == null) {
			assumesPresent(false);
			return false;
		}
		return removed(router.remove(key));
	}

	private boolean removed(boolean removed) {
		checkOpen();
		if (removed && calls != null) {
			calls.remove();
		}
		return removed;
	}

	@Override
	public long estimatedCount(long key) {
		boolean ready = state.trusted() != null;
		return byPolicy(ready, serving().estimatedCount(key));
	}

	@Override
	public long estimatedCount(Object key) {
		boolean ready = state.trusted() != null;
		return byPolicy(ready, serving().estimatedCount(key));
	}

	private long byPolicy(boolean ready, long count) {
		return (!ready && assumesPresent(false)) ? Math.max(1, count) : count;
	}

	private CountingBloomFilter serving() {
		return (CountingBloomFilter) state.serving();
	}

}
