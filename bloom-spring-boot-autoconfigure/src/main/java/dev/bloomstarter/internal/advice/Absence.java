package dev.bloomstarter.internal.advice;

import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;

/**
 * How one guarded method says that it found nothing. The guard says it the same way for a
 * skipped call, and recognises it in a call that ran.
 */
sealed interface Absence {

	static Absence of(Declaration declaration, Class<? extends Throwable> orThrow) {
		return (orThrow == Throwable.class)
				? new EmptyValue(EmptyValues.of(declaration,
						"Return an Optional, a boolean, a List, Set or Map, or an object that may be null. "
								+ "If the method throws when it finds nothing, name the exception in orThrow."))
				: new Thrown(new ExceptionFactory(declaration, orThrow));
	}

	/** Returns or throws in place of the method. */
	@Nullable Object answer(@Nullable Object[] arguments) throws Throwable;

	boolean answersNull();

	Outcome ofResult(@Nullable Object result);

	Outcome ofFailure(Throwable failure);

	/** The method returns an empty value. */
	record EmptyValue(Supplier<@Nullable Object> empty) implements Absence {

		@Override
		public @Nullable Object answer(@Nullable Object[] arguments) {
			return empty.get();
		}

		@Override
		public boolean answersNull() {
			return empty.get() == null;
		}

		@Override
		public Outcome ofResult(@Nullable Object result) {
			return HttpResponses.outcome(result,
					(value) -> EmptyValues.isEmpty(value) ? Outcome.NOT_FOUND : Outcome.FOUND);
		}

		@Override
		public Outcome ofFailure(Throwable failure) {
			return HttpResponses.outcome(failure, (other) -> Outcome.UNKNOWN);
		}

	}

	/**
	 * The method throws, so a {@code false} or an empty list is about a row that exists.
	 */
	record Thrown(ExceptionFactory exceptions) implements Absence {

		@Override
		public Object answer(@Nullable Object[] arguments) throws Throwable {
			throw exceptions.create(arguments);
		}

		@Override
		public boolean answersNull() {
			return false;
		}

		@Override
		public Outcome ofResult(@Nullable Object result) {
			return HttpResponses.outcome(result, (value) -> Outcome.FOUND);
		}

		@Override
		public Outcome ofFailure(Throwable failure) {
			if (exceptions.type().isInstance(failure) && !HttpResponses.hasAnyStatus(exceptions.type())) {
				return Outcome.NOT_FOUND;
			}
			return HttpResponses.outcome(failure, (other) -> Outcome.UNKNOWN);
		}

	}

}
