package dev.bloomstarter;

import java.util.Map;

/**
 * The open filters of one template, together, at one moment.
 * <p>
 * Applications use this interface and do not implement it: releases may add methods.
 */
public interface TemplateStatus {

	/** Returns how many filters are open. */
	int filters();

	/** Returns how many may be. */
	int maxFilters();

	/** Returns how many are not ready. */
	int unready();

	/** Returns how many would degrade health, other than by loading. */
	int degraded();

	/** Returns what is wrong with up to ten of those, by name. */
	Map<String, String> problems();

	/** Returns the size of all their bits or counters. */
	long memoryBytes();

	/** Returns how often a filter was refused for the limit or for lack of heap. */
	long refusals();

}
