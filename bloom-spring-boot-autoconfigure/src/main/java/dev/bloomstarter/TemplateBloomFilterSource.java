package dev.bloomstarter;

import java.util.function.Consumer;

/**
 * The truth behind each filter that is made from a template. Declare it as you would a
 * {@link BloomFilterSource} bean, such as {@code seenSource} for the template
 * {@code seen}.
 */
@FunctionalInterface
public interface TemplateBloomFilterSource {

	/**
	 * As {@link BloomFilterSource#forEachKey}, for one filter. Several may load at once.
	 * @param id as it was given to {@link BloomFilterRegistry#getOrCreate}
	 */
	void forEachKey(String id, Consumer<Object> sink) throws Exception;

}
