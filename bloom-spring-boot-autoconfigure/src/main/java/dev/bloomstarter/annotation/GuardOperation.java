package dev.bloomstarter.annotation;

import org.jspecify.annotations.Nullable;

/** The advice of {@link BloomGuard}. */
final class GuardOperation extends Operation {

	final Absence absence;

	GuardOperation(Declaration declaration, KeyExpression key, NamedFilters filters,
			Class<? extends Throwable> orThrow) {
		super(declaration, key, filters);
		if (key.usesResult()) {
			throw declaration.refusal("uses #result, which a skipped method does not have",
					"Take the key from an argument.");
		}
		key.checkType(false);
		declaration.checkOutcomeIsSeen("Call isCertainlyAbsent yourself.");
		this.absence = Absence.of(declaration, orThrow);
	}

	/** Returns whether a skipped call gives a {@code null} that callers do not expect. */
	boolean answersUndeclaredNull() {
		return absence.answersNull() && !declaration.mayDeliverNothing();
	}

	@Override
	boolean runsOutsideTransaction() {
		return true;
	}

	@Override
	@Nullable Object around(@Nullable Object[] arguments, Body body) throws Throwable {
		Object value = key.value(arguments, null);
		if (value == null) {
			return body.run();
		}
		NamedFilter named = filter();
		if (named.filter().isCertainlyAbsent(value)) {
			return aroundAbsent(named, value, arguments, body);
		}
		Object result;
		try {
			result = body.run();
		}
		catch (Throwable ex) {
			count(absence.ofFailure(ex), named, value);
			throw ex;
		}
		count(absence.ofResult(result), named, value);
		return result;
	}

	@Override
	AsyncAdvice begin(@Nullable Object[] arguments, CallScope scope) {
		Object value = key.copyOfValue(arguments);
		return (value != null) ? new AsyncGuard(this, arguments, value, scope) : AsyncAdvice.NONE;
	}

	private @Nullable Object aroundAbsent(NamedFilter named, Object value, @Nullable Object[] arguments, Body body)
			throws Throwable {
		if (named.bypassed().getAsBoolean()) {
			return body.run();
		}
		if (!named.auditsAbsentKey()) {
			return absence.answer(arguments);
		}
		Object result = body.run();
		if (absence.ofResult(result) == Outcome.FOUND) {
			named.auditFoundRow(value);
		}
		return result;
	}

	private static void count(Outcome outcome, NamedFilter named, Object key) {
		if (outcome == Outcome.NOT_FOUND) {
			named.foundNoRow(key);
		}
	}

}
