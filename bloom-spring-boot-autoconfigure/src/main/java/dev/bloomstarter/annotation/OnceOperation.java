package dev.bloomstarter.annotation;

import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

import dev.bloomstarter.BloomFilter;
import org.jspecify.annotations.Nullable;

/**
 * The advice of {@link BloomOnce}. It runs outside the method's transaction, so that a
 * call holds no connection while it waits or is skipped. {@link Witness} runs inside.
 */
final class OnceOperation extends Operation {

	// Passes a delivery to its witness, across the advice between them.
	private static final ThreadLocal<@Nullable Delivery> CURRENT = new ThreadLocal<>();

	private static final String CURE_FOR_LATER = "Annotate the method that does the work, in another bean, and call that one.";

	// A thread's holders are deliveries, and any other owner's are asynchronous calls.
	final KeyClaims<Object> claims;

	private final BooleanSupplier handsOffInside;

	final Supplier<@Nullable Object> skipped;

	final String label;

	OnceOperation(Declaration declaration, KeyExpression key, NamedFilters filters, KeyClaims<Object> claims,
			BooleanSupplier handsOffInside) {
		super(declaration, key, filters);
		if (key.usesResult()) {
			throw declaration.refusal("uses #result, which a skipped method does not have",
					"Take the key from an argument.");
		}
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
		this.skipped = skippedValue(declaration);
		this.label = declaration.label() + " (filter '" + declaration.filter() + "')";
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
	void check(BloomFilter filter) {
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
	@Nullable Object around(@Nullable Object[] arguments, Body body) throws Throwable {
		Object value = key.copyOfValue(arguments);
		if (value == null) {
			return run(body, null);
		}
		NamedFilter named = filter();
		Object identity = named.seen().identify(value);
		Delivery delivery = new Delivery((ended, succeeded) -> {
			try {
				if (succeeded) {
					named.seen().add(value);
				}
			}
			finally {
				claims.release(identity, ended);
			}
		});
		List<Delivery> earlier = claims.take(identity, delivery, label).stream().map(Delivery.class::cast).toList();
		boolean returned = false;
		try {
			// A call from within a call for the same key is a part of its work.
			if (earlier.stream().anyMatch(Delivery::isRunning)) {
				return run(body, null);
			}
			if (earlier.stream().anyMatch(Delivery::awaitsCurrentTransaction) || named.seen().contains(value)) {
				named.counts().repeatsSkipped().increment();
				return skipped.get();
			}
			Object result = run(body, delivery);
			returned = true;
			return result;
		}
		finally {
			delivery.callEnded(returned);
		}
	}

	@Override
	AsyncAdvice begin(@Nullable Object[] arguments, CallScope scope) {
		return new AsyncOnce(this, key.copyOfValue(arguments), scope);
	}

	private static @Nullable Object run(Body body, @Nullable Delivery delivery) throws Throwable {
		Delivery outer = CURRENT.get();
		CURRENT.set(delivery);
		try {
			return body.run();
		}
		finally {
			CURRENT.set(outer);
		}
	}

	/**
	 * Ties a delivery to the transaction that the method ran in. From outside, one that
	 * was marked rollback-only looks like one that committed.
	 */
	static final class Witness extends Operation {

		Witness(Declaration declaration, KeyExpression key, NamedFilters filters) {
			super(declaration, key, filters);
		}

		@Override
		@Nullable Object around(@Nullable Object[] arguments, Body body) throws Throwable {
			Object result = body.run();
			Delivery delivery = CURRENT.get();
			if (delivery != null && !HttpResponses.isFailure(result)) {
				delivery.workDone();
			}
			return result;
		}

		@Override
		AsyncAdvice begin(@Nullable Object[] arguments, CallScope scope) {
			AsyncOnce call = scope.once();
			return (call != null) ? new AsyncOnce.Witness(call, scope.transaction()) : AsyncAdvice.NONE;
		}

	}

}
