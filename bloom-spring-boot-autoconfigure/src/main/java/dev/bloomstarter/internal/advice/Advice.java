package dev.bloomstarter.internal.advice;

import org.jspecify.annotations.Nullable;

/** What one annotation does around the calls of one method, whatever that returns. */
abstract class Advice {

	final Declaration declaration;

	final KeyExpression key;

	private final NamedFilters filters;

	private volatile @Nullable NamedFilter filter;

	Advice(Declaration declaration, KeyExpression key, NamedFilters filters) {
		this.declaration = declaration;
		this.key = key;
		this.filters = filters;
	}

	/** Returns its steps for one call, or for one subscription to a publisher. */
	abstract Call begin(@Nullable Object[] arguments, CallScope scope);

	/** Runs a call through the driver for its kind of result. */
	@Nullable Object apply(@Nullable Object[] arguments, Body body) throws Throwable {
		return switch (declaration.kind()) {
			case IMMEDIATE -> BlockingDriver.run(begin(arguments, CallScope.BLOCKING), body);
			case FUTURE -> FutureDriver.run(this, arguments, body);
			case ONE, MANY -> PublisherDriver.run(this, arguments, body);
		};
	}

	/** Returns whether it may skip the method, and so comes before its transaction. */
	boolean runsOutsideTransaction() {
		return false;
	}

	/** Refuses a filter that does not suit the annotation. */
	void check(NamedFilter named) {
	}

	/**
	 * Finds the filter on first use, since proxies are built before the filters may be.
	 */
	final NamedFilter filter() {
		NamedFilter found = filter;
		if (found == null) {
			found = filters.find(declaration);
			check(found);
			filter = found;
		}
		return found;
	}

	/** The rest of the call. Each subscription to a publisher runs it again. */
	interface Body {

		@Nullable Object run() throws Throwable;

	}

}
