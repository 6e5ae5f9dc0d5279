package dev.bloomstarter;

/**
 * A filter with a small counter in place of each bit, so that keys can be removed. Every
 * {@code add} counts, also of a key that is already there. A counter that reaches its
 * maximum sticks, since its true value is no longer known.
 */
public interface CountingBloomFilter extends BloomFilter {

	/**
	 * Takes back one {@code add} of a key. A key that reads as absent changes nothing.
	 * <p>
	 * <b>Remove only what was added, and no more often than it was added.</b> A key that
	 * was never added can read as present, and removing it then lowers the counters of
	 * other keys, which may read as absent from then on.
	 * @param key a key of any supported type
	 * @return whether an add was taken back
	 */
	boolean remove(Object key);

	/** As {@link #remove(Object)}. */
	boolean remove(long key);

	/**
	 * Estimates how often a key was added and not removed. The result may be too high,
	 * and is too low only when it is the counters' maximum.
	 * @param key a key of any supported type
	 * @return the estimate; 0 if the key is certainly absent
	 */
	long estimatedCount(Object key);

	/** As {@link #estimatedCount(Object)}. */
	long estimatedCount(long key);

}
