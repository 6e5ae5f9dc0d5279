package dev.bloomstarter.internal.core;

/** Takes keys as the two halves of their hashes. */
public interface HashSink {

	void accept(long lower, long upper);

	default void accept(HashRun run) {
		for (int i = 0; i < run.size(); i++) {
			accept(run.lower(i), run.upper(i));
		}
	}

	/** Returns a sink that adds to a filter. */
	static HashSink into(HashedBloomFilter filter) {
		return new HashSink() {

			@Override
			public void accept(long lower, long upper) {
				filter.addHash(lower, upper);
			}

			@Override
			public void accept(HashRun run) {
				filter.addRun(run, new boolean[run.size()], 0);
			}

		};
	}

}
