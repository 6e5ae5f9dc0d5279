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

	/** Runs a call whose result is {@link ResultKind#IMMEDIATE}. */
	abstract @Nullable Object around(@Nullable Object[] arguments, Body body) throws Throwable;

	/** Returns the advice for one call of any other method, or for one subscription. */
	abstract AsyncAdvice begin(@Nullable Object[] arguments, CallScope scope);

	/** Runs a call, however its result is delivered. */
	@Nullable Object apply(@Nullable Object[] arguments, Body body) throws Throwable {
		return switch (declaration.kind()) {
			case IMMEDIATE -> around(arguments, body);
			case FUTURE -> FutureCalls.around(this, arguments, body);
			case ONE, MANY -> PublisherCalls.around(this, arguments, body);
		};
	}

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

	/** The rest of the call. Each subscription to a publisher runs it again. */
	interface Body {

		@Nullable Object run() throws Throwable;

	}

}
