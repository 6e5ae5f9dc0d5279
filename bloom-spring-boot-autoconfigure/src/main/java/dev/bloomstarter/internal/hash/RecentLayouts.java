package dev.bloomstarter.internal.hash;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Remembers the outcome of recent searches for a layout. A search takes longer than all
 * else in making a small filter, and a template asks for the same one thousands of times.
 */
final class RecentLayouts {

	private static final int MAX_SIZE = 256;

	private final Map<List<Number>, Layout> found = new ConcurrentHashMap<>();

	/** Runs a search that depends on its arguments alone, unless its outcome is known. */
	Layout get(List<Number> arguments, Supplier<Layout> search) {
		if (found.size() > MAX_SIZE) {
			found.clear();
		}
		return found.computeIfAbsent(arguments, (unused) -> search.get());
	}

}
