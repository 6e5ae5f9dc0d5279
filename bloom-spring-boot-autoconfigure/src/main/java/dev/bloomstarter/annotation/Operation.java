package dev.bloomstarter.annotation;

import dev.bloomstarter.BloomFilter;
import org.jspecify.annotations.Nullable;

/** What one annotation does around a call. */
abstract class Operation {

	final Declaration declaration;

	final KeyExpression key;

	private final NamedFilters filters;

	private volatile @Nullable NamedFilter filter;

	Operation(Declaration declaration, KeyExpression key, NamedFilters filters) {
		this.declaration = declaration;
		this.key = key;
		this.filters = filters;
	}

	abstract @Nullable Object around(@Nullable Object[] arguments, Body body) throws Throwable;

	/** Returns whether it may skip the method, and so comes before its transaction. */
	boolean runsOutsideTransaction() {
		return false;
	}

	/** Refuses a filter that does not suit the annotation. */
	void check(BloomFilter filter) {
	}

	/**
	 * Finds the filter on first use, since proxies are built before the filters may be.
	 */
	final NamedFilter filter() {
		NamedFilter found = filter;
		if (found == null) {
			found = filters.find(declaration);
			check(found.filter());
			filter = found;
		}
		return found;
	}

	/** The rest of the call. */
	interface Body {

		@Nullable Object run() throws Throwable;

	}

}
