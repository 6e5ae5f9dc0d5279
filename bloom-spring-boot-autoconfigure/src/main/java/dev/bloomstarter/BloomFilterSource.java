package dev.bloomstarter;

import java.util.function.Consumer;

/**
 * The truth behind a configured filter, from which it is seeded, repaired and rebuilt.
 * Declare a bean named after the filter, such as {@code emailsSource} for {@code emails},
 * or name the bean in the filter's {@code source.bean} setting. It may depend on beans
 * that inject the filter.
 *
 * @see IncrementalBloomFilterSource
 */
@FunctionalInterface
public interface BloomFilterSource {

	/**
	 * Passes every key to the sink, and returns once it has. It runs on a background
	 * thread. The sink is thread-safe, and throws when the load is cancelled.
	 * @param sink takes keys of any type that a {@link BloomFilter} takes
	 * @throws Exception if some keys may be missing; the load is then tried again
	 */
	void forEachKey(Consumer<Object> sink) throws Exception;

}
