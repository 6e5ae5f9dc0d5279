package dev.bloomstarter.internal.advice;

import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

import dev.bloomstarter.annotation.BloomOnce;
import org.jspecify.annotations.Nullable;

/**
 * The advice of {@link BloomOnce}. It runs outside the method's transaction, so that a
 * call holds no connection while it waits or is skipped. {@link CommitObserver} runs
 * inside.
 */
final class OnceAdvice extends Advice {

	private static final String CURE_FOR_LATER = "Annotate the method that does the work, in another bean, and call that one.";

	final KeyClaims<OnceCall> claims;

	private final BooleanSupplier handsOffInside;

	final Supplier<@Nullable Object> skipped;

	final String label;

	OnceAdvice(Declaration declaration, KeyExpression key, NamedFilters filters, KeyClaims<OnceCall> claims,
			BooleanSupplier handsOffInside) {
		super(declaration, key, filters);
		key.checkIsKnownBeforeCall();
		if (key.isMany()) {
			throw declaration.refusal("has many keys, but can only skip a whole call",
					"Annotate a method of another bean that handles one event, and call it for each.");
		}
		key.checkType(false);
		declaration.checkOutcomeIsSeen(CURE_FOR_LATER);
		if (HttpResponses.isCompletedLater(declaration)) {
			throw declaration.returnTypeRefusal("whose outcome comes later", CURE_FOR_LATER);
		}
		this.claims = claims;
		this.handsOffInside = handsOffInside;
		skipped = skippedValue(declaration);
		label = declaration.label() + " (filter '" + declaration.filter() + "')";
	}

	private static Supplier<@Nullable Object> skippedValue(Declaration declaration) {
		if (declaration.returnsVoid()) {
			return () -> null;
		}
		// Any other status would make a webhook's sender try again.
		if (declaration.kind() != ResultKind.MANY && HttpResponses.isResponse(declaration.valueClass())) {
			return HttpResponses::ok;
		}
		return EmptyValues.of(declaration,
				"Return void, an Optional, a boolean, a List, Set or Map, or an object that may be null.");
	}

	/** Returns whether a skipped call gives a {@code null} that callers do not expect. */
	boolean answersUndeclaredNull() {
		return !declaration.returnsVoid() && skipped.get() == null && !declaration.mayDeliverNothing();
	}

	@Override
	void check(NamedFilter named) {
		if (named.configured() != null) {
			named.configured().keepKeysApart();
		}
		if (handsOffInside.getAsBoolean()) {
			throw declaration.refusal("would record its key before the @Async method has run",
					"Leave the mode and order of @EnableAsync at their defaults. Or: " + CURE_FOR_LATER);
		}
	}

	@Override
	boolean runsOutsideTransaction() {
		return true;
	}

	@Override
	Call begin(@Nullable Object[] arguments, CallScope scope) {
		return new OnceCall(this, key.copyOfValue(arguments), scope);
	}

}
