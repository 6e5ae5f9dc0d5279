package dev.bloomstarter.internal.advice;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;

import org.jspecify.annotations.Nullable;

/** The expression that says whether an event was really handled. */
record Confirm(KeyExpression expression, String label) {

	/**
	 * Asks it where the call may wait. Nothing, or an empty result, means that the event
	 * is new.
	 */
	CompletableFuture<Boolean> ask(@Nullable Object[] arguments, CallScope scope, NamedFilter named) {
		named.counts().confirmsAsked().increment();
		return scope.call(named, () -> Optional.ofNullable(expression.value(arguments, null)))
			.thenCompose((answer) -> scope.outcomeOf(answer.orElse(false)))
			.thenApply(this::isYes);
	}

	private boolean isYes(@Nullable Object answer) {
		if (answer != null && !(answer instanceof Boolean)) {
			throw new IllegalStateException(label + " has a confirm that gave a " + answer.getClass().getName()
					+ ". It must give a boolean, or a Mono or future of one.");
		}
		return Boolean.TRUE.equals(answer);
	}

}
