package dev.bloomstarter.annotation;

import java.util.concurrent.CompletableFuture;

import org.jspecify.annotations.Nullable;

/** {@link BloomGuard} for one asynchronous call. */
final class AsyncGuard implements AsyncAdvice {

	private final GuardOperation operation;

	private final NamedFilter named;

	private final @Nullable Object[] arguments;

	private final Object key;

	private final CallScope scope;

	private volatile Check check = Check.NONE;

	private volatile boolean answeredAtOnce;

	AsyncGuard(GuardOperation operation, @Nullable Object[] arguments, Object key, CallScope scope) {
		this.operation = operation;
		this.named = operation.filter();
		this.arguments = arguments;
		this.key = key;
		this.scope = scope;
	}

	@Override
	public CompletableFuture<Boolean> admit() {
		Boolean present = named.mightContainAtOnce(key);
		if (present != null) {
			answeredAtOnce = true;
			return CompletableFuture.completedFuture(runs(present, !present && isBypassed()));
		}
		// Asked now, on the caller's thread.
		boolean bypassed = isBypassed();
		return scope.call(named, () -> runs(!named.filter().isCertainlyAbsent(key), bypassed));
	}

	private boolean isBypassed() {
		return scope.transaction().hasOldAddsTo(named) || named.bypassed().getAsBoolean();
	}

	private boolean runs(boolean present, boolean bypassed) {
		if (present) {
			check = Check.FOR_FALSE_POSITIVE;
		}
		else if (!bypassed) {
			if (!named.auditsAbsentKey()) {
				return false;
			}
			check = Check.FOR_FALSE_NEGATIVE;
		}
		return true;
	}

	@Override
	public @Nullable Object skipped() throws Throwable {
		return operation.absence.answer(arguments);
	}

	// One of many values is a row, whatever it is.
	@Override
	public CompletableFuture<?> emitted(Object value) {
		return judge(
				(operation.declaration.kind() == ResultKind.MANY) ? Outcome.FOUND : operation.absence.ofResult(value));
	}

	@Override
	public CompletableFuture<?> completed() {
		return judge(operation.absence.ofResult(null));
	}

	@Override
	public CompletableFuture<?> failed(Throwable failure) {
		return judge(operation.absence.ofFailure(failure));
	}

	// The first signal decides.
	private CompletableFuture<?> judge(Outcome outcome) {
		Check due = check;
		check = Check.NONE;
		if (due == Check.FOR_FALSE_POSITIVE && outcome == Outcome.NOT_FOUND) {
			return countFalsePositive();
		}
		if (due == Check.FOR_FALSE_NEGATIVE && outcome == Outcome.FOUND) {
			return scope.run(named, () -> named.auditFoundRow(key));
		}
		return DONE;
	}

	// The filter's threads may all be waiting to add, which must not hold up a read.
	private CompletableFuture<?> countFalsePositive() {
		if (answeredAtOnce) {
			named.counts().falsePositives().increment();
			return DONE;
		}
		return scope.run(named, () -> named.foundNoRow(key));
	}

	private enum Check {

		NONE, FOR_FALSE_POSITIVE, FOR_FALSE_NEGATIVE

	}

}
