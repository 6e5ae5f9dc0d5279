package dev.bloomstarter.internal.advice;

import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;

import dev.bloomstarter.internal.tx.SilentTransactions;
import org.jspecify.annotations.Nullable;

import org.springframework.beans.factory.BeanFactory;

/**
 * The advice of {@link BloomOnce}. It runs outside the method's transaction, so that a
 * call holds no connection while it waits or is skipped. {@link CommitObserver} runs
 * inside.
 */
final class OnceAdvice extends Advice {

	private static final String CURE_FOR_LATER = "Annotate the method that does the work, in another bean, and call that one.";

	final KeyClaims<OnceCall> claims;

	private final Class<?> beanClass;

	private final BeanFactory beans;

	final Supplier<@Nullable Object> skipped;

	final String label;

	private final @Nullable Confirm confirm;

	final boolean listensToKafka;

	final @Nullable KafkaBatch batch;

	/** Whether an argument may let the method acknowledge to Kafka. */
	final boolean reachesKafka;

	final boolean replies;

	OnceAdvice(Declaration declaration, KeyExpression key, @Nullable KeyExpression confirm, NamedFilters filters,
			KeyClaims<OnceCall> claims, Class<?> beanClass, BeanFactory beans) {
		super(declaration, key, filters);
		key.checkIsKnownBeforeCall();
		listensToKafka = Libraries.KAFKA && Listeners.isKafka(declaration);
		batch = listensToKafka ? KafkaBatch.of(declaration, key) : null;
		if (batch == null && key.isMany()) {
			throw declaration.refusal("has many keys, but can only skip a whole call",
					"Annotate a method of another bean that handles one event, and call it for each. Only a @KafkaListener can have repeats taken out of a List.");
		}
		key.checkType(batch != null);
		if (confirm != null && confirm.usesResult()) {
			throw confirm.refusal("uses #result, though it is asked before the method runs", "Use the arguments.");
		}
		declaration.checkOutcomeIsSeen(CURE_FOR_LATER);
		if (HttpResponses.isCompletedLater(declaration)) {
			throw declaration.returnTypeRefusal("whose outcome comes later", CURE_FOR_LATER);
		}
		Listeners.checkAcknowledgmentIsSeen(declaration);
		this.claims = claims;
		this.beanClass = beanClass;
		this.beans = beans;
		skipped = skippedValue(declaration);
		label = declaration.label() + " (filter '" + declaration.filter() + "')";
		this.confirm = (confirm != null) ? new Confirm(confirm, label) : null;
		reachesKafka = batch != null || (Libraries.KAFKA
				&& Stream.of(declaration.method().getParameterTypes()).anyMatch(KafkaDelivery::canReach));
		replies = Listeners.replies(declaration);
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
		named.seen();
		if (confirm != null) {
			confirm.expression().checkBeans(beans);
		}
		if (AsyncMethods.handsOffInsideAdvice(declaration.implementation(), beanClass, beans)) {
			throw declaration.refusal("would record its key before the @Async method has run",
					"Leave the mode and order of @EnableAsync at their defaults. Or: " + CURE_FOR_LATER);
		}
		if (replies
				&& beans.getBeanProvider(SilentTransactions.class).stream().noneMatch(SilentTransactions::followsAny)) {
			throw declaration.refusal(
					"would record its key before the listener's reply is sent, and so could lose the reply",
					"Give the listener's container its broker's transaction manager. Or: " + CURE_FOR_LATER);
		}
	}

	@Override
	boolean runsOutsideTransaction() {
		return true;
	}

	@Override
	Call begin(@Nullable Object[] arguments, CallScope scope) {
		return new OnceCall(this, arguments, (batch != null) ? batch.events(arguments)
				: List.of(new Event(0, arguments, key.copyOfValue(arguments))), scope);
	}

	/**
	 * Asks the filter about an event that has a key, and {@code confirm} where that is
	 * not enough.
	 */
	CompletableFuture<Event.Verdict> judge(Event event, CallScope scope) {
		NamedFilter named = filter();
		Object value = Objects.requireNonNull(event.key);
		Boolean atOnce = named.mightContainAtOnce(value);
		return (atOnce != null) ? judge(event, weigh(atOnce), scope)
				: scope.call(named, () -> weigh(named.seen().mightContain(value)))
					.thenCompose((answer) -> judge(event, answer, scope));
	}

	// Takes null from an unready filter. Its fill is asked for only where that decides.
	private Answer weigh(@Nullable Boolean present) {
		boolean maybe = Boolean.TRUE.equals(present);
		boolean fillDecides = (confirm != null) ? !maybe : maybe;
		return new Answer(maybe, present != null && !(fillDecides && filter().seen().isTooFull()));
	}

	private CompletableFuture<Event.Verdict> judge(Event event, Answer answer, CallScope scope) {
		if (confirm != null && (answer.maybe() || !answer.trusted())) {
			Event.Verdict ifHandled = answer.maybe() ? Event.Verdict.REPEAT : Event.Verdict.REPEAT_TO_RECORD;
			return confirm.ask(event.arguments, scope, filter())
				.thenApply((handled) -> handled ? ifHandled : Event.Verdict.NEW);
		}
		if (!answer.trusted()) {
			filter().counts().eventsUntrusted().increment();
		}
		return CompletableFuture
			.completedFuture((answer.maybe() && answer.trusted()) ? Event.Verdict.REPEAT : Event.Verdict.NEW);
	}

	/** Says why a key of this method is not recorded. */
	void reportUnseenCommit() {
		filter().seen()
			.degrade(declaration.label()
					+ " records no key, so repeats run: its messages are committed after it has returned, where that cannot be seen. Give the listener's container its broker's transaction manager, as a bean.");
	}

	private record Answer(boolean maybe, boolean trusted) {
	}

}
