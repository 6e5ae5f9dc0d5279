package dev.bloomstarter.internal.advice;

import java.util.concurrent.CompletableFuture;

import dev.bloomstarter.annotation.BloomGuard;
import org.jspecify.annotations.Nullable;

/** The advice of {@link BloomGuard}. */
final class GuardAdvice extends Advice {

	private final Absence absence;

	GuardAdvice(Declaration declaration, KeyExpression key, NamedFilters filters, Class<? extends Throwable> orThrow) {
		super(declaration, key, filters);
		key.checkIsKnownBeforeCall();
		key.checkType(false);
		declaration.checkOutcomeIsSeen("Call isCertainlyAbsent yourself.");
		absence = Absence.of(declaration, orThrow);
	}

	/** Returns whether a skipped call gives a {@code null} that callers do not expect. */
	boolean answersUndeclaredNull() {
		return absence.answersNull() && !declaration.mayDeliverNothing();
	}

	@Override
	boolean runsOutsideTransaction() {
		return true;
	}

	// A blocking call is decided before it has steps, so that a miss allocates nothing.
	@Override
	@Nullable Object apply(@Nullable Object[] arguments, Body body) throws Throwable {
		if (declaration.kind() != ResultKind.IMMEDIATE) {
			return super.apply(arguments, body);
		}
		Object value = key.value(arguments, null);
		if (value == null) {
			return body.run();
		}
		NamedFilter named = filter();
		boolean absent = named.filter().isCertainlyAbsent(value);
		Decision decision = decide(named, absent, absent && isBypassed(named, CallScope.BLOCKING));
		return (decision == Decision.SKIP) ? absence.answer(arguments)
				: BlockingDriver.run(new GuardCall(arguments, value, CallScope.BLOCKING, decision), body);
	}

	@Override
	Call begin(@Nullable Object[] arguments, CallScope scope) {
		Object value = key.copyOfValue(arguments);
		return (value != null) ? new GuardCall(arguments, value, scope, null) : Call.NONE;
	}

	/** Returns whether the caller may see rows whose keys the filter lacks. */
	private static boolean isBypassed(NamedFilter named, CallScope scope) {
		return AddAdvice.mayHaveLostKeys(named, scope) || named.bypassed().getAsBoolean();
	}

	private static Decision decide(NamedFilter named, boolean absent, boolean bypassed) {
		if (!absent) {
			return Decision.RUN_PRESENT;
		}
		if (bypassed) {
			return Decision.RUN_UNCHECKED;
		}
		boolean audited = named.audit().isDue();
		(audited ? named.counts().audited() : named.counts().spared()).increment();
		return audited ? Decision.RUN_AUDITED : Decision.SKIP;
	}

	private enum Decision {

		SKIP,

		/** Finding nothing is a false positive. */
		RUN_PRESENT,

		/** Finding a row is a false negative. */
		RUN_AUDITED,

		RUN_UNCHECKED

	}

	private final class GuardCall implements Call {

		private final NamedFilter named = filter();

		private final @Nullable Object[] arguments;

		private final Object value;

		private final CallScope scope;

		// Not volatile, since the steps come one after another.
		private @Nullable Decision decision;

		private boolean answeredAtOnce;

		GuardCall(@Nullable Object[] arguments, Object value, CallScope scope, @Nullable Decision decision) {
			this.arguments = arguments;
			this.value = value;
			this.scope = scope;
			this.decision = decision;
		}

		@Override
		public CompletableFuture<Boolean> admit() {
			if (decision != null) {
				return RUN;
			}
			Boolean present = named.mightContainAtOnce(value);
			answeredAtOnce = present != null;
			// Asked now, on the caller's thread.
			boolean bypassed = !Boolean.TRUE.equals(present) && isBypassed(named, scope);
			if (present != null) {
				return runs(!present, bypassed) ? RUN : SKIP;
			}
			return scope.call(named, () -> runs(named.filter().isCertainlyAbsent(value), bypassed));
		}

		private boolean runs(boolean absent, boolean bypassed) {
			decision = decide(named, absent, bypassed);
			return decision != Decision.SKIP;
		}

		@Override
		public @Nullable Object skipped() throws Throwable {
			return absence.answer(arguments);
		}

		// One of many values is a row, whatever it is.
		@Override
		public CompletableFuture<?> emitted(Object result) {
			return judge((declaration.kind() == ResultKind.MANY) ? Outcome.FOUND : absence.ofResult(result));
		}

		@Override
		public CompletableFuture<?> completed() {
			return (decision == Decision.RUN_UNCHECKED) ? DONE : judge(absence.ofResult(null));
		}

		@Override
		public CompletableFuture<?> failed(Throwable failure) {
			return judge(absence.ofFailure(failure));
		}

		// Only the first signal counts.
		private CompletableFuture<?> judge(Outcome outcome) {
			Decision made = decision;
			decision = Decision.RUN_UNCHECKED;
			if (made == Decision.RUN_PRESENT && outcome == Outcome.NOT_FOUND) {
				return countFalsePositive();
			}
			if (made == Decision.RUN_AUDITED && outcome == Outcome.FOUND) {
				return scope.run(named, () -> {
					if (named.audit().reportFound(value)) {
						named.counts().falseNegatives().increment();
					}
				});
			}
			return DONE;
		}

		private CompletableFuture<?> countFalsePositive() {
			// The filter's threads may all be waiting to add, and must not hold up a
			// read.
			if (answeredAtOnce) {
				named.counts().falsePositives().increment();
				return DONE;
			}
			// The filter may have become ready during the call, hence the second lookup.
			// Inside an old transaction it answers "maybe" for every key.
			return scope.run(named, () -> {
				if (named.isReady() && !AddAdvice.mayHaveLostKeys(named, scope)
						&& !named.filter().isCertainlyAbsent(value)) {
					named.counts().falsePositives().increment();
				}
			});
		}

	}

}
