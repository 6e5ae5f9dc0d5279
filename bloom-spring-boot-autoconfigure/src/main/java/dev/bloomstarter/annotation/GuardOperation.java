package dev.bloomstarter.annotation;

import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;

/** The advice of {@link BloomGuard}. */
final class GuardOperation extends Operation {

	private final Supplier<@Nullable Object> empty;

	GuardOperation(Declaration declaration, KeyExpression key, NamedFilters filters) {
		super(declaration, key, filters);
		if (key.usesResult()) {
			throw declaration.refusal("uses #result, which a skipped method does not have",
					"Take the key from an argument.");
		}
		key.checkType(false);
		declaration
			.checkOutcomeIsImmediate("Guard a method that returns its result, or call isCertainlyAbsent yourself.");
		this.empty = EmptyValues.of(declaration);
	}

	@Override
	@Nullable Object around(@Nullable Object[] arguments, Body body) throws Throwable {
		Object value = key.value(arguments, null);
		if (value == null) {
			return body.run();
		}
		NamedFilter named = filter();
		if (named.filter().isCertainlyAbsent(value)) {
			named.spared().increment();
			return empty.get();
		}
		Object result = body.run();
		// Asking for the state only now keeps its cost off the calls that find something.
		// The filter may have become ready meanwhile, hence the second lookup.
		if (EmptyValues.isEmpty(result) && named.ready().getAsBoolean() && !named.filter().isCertainlyAbsent(value)) {
			named.falsePositives().increment();
		}
		return result;
	}

}
