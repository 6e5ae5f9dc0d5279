package dev.bloomstarter;

/**
 * Has {@code @BloomGuard} run a call that it would skip. Every bean of this type is
 * asked, on the caller's thread. For a reactive method that is the subscriber's, which
 * may be an event loop, so it must not block.
 */
@FunctionalInterface
public interface BloomGuardBypass {

	/**
	 * Returns whether the caller may see rows that the filter of that name cannot know of
	 * yet.
	 */
	boolean applies(String filter);

}
