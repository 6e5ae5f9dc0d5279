package dev.bloomstarter;

/**
 * Checks a configured filter's "absent" against the truth. {@code @BloomGuard} uses it;
 * so can a guard of your own.
 * <p>
 * Applications use this interface and do not implement it: releases may add methods.
 */
public interface BloomFilterAudit {

	/** The audit of a filter that has none. */
	BloomFilterAudit NONE = new BloomFilterAudit() {

		@Override
		public boolean isDue() {
			return false;
		}

		@Override
		public boolean reportFound(Object key) {
			return false;
		}

	};

	/**
	 * Returns whether to check this "absent": {@code true} at random, at the filter's
	 * {@code audit.rate}.
	 */
	boolean isDue();

	/**
	 * Adds a key that the filter called absent, and whose row was then found. For a
	 * followed filter it waits up to a second for the next read.
	 * @return whether that is a false negative, which neither following nor a concurrent
	 * add explains. Health is then degraded, and the filter's guards skip nothing, until
	 * it is resumed
	 */
	boolean reportFound(Object key);

}
