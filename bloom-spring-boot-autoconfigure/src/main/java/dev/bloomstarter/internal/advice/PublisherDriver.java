package dev.bloomstarter.internal.advice;

import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

import dev.bloomstarter.internal.tx.ReactiveSynchronization;
import dev.bloomstarter.internal.tx.Transaction;
import dev.bloomstarter.internal.tx.Work;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscription;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

import org.springframework.core.KotlinDetector;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;

/**
 * Takes a call's steps for each subscription to a method's publisher, and only then calls
 * the method. Spring turns a suspending function into one, and back. Needs Reactor.
 */
final class PublisherDriver {

	private PublisherDriver() {
	}

	static Object run(Advice advice, @Nullable Object[] arguments, Advice.Body body) throws Throwable {
		// A thread's transaction may be over by the subscription, and the method is to
		// run inside it.
		Transaction ofCaller = (!advice.runsOutsideTransaction() && Transaction.isActiveOnThisThread())
				? Transaction.current() : null;
		Work begun = (ofCaller != null && ofCaller.isActual()) ? ofCaller.beginWork() : null;
		Advice.Body rest = (begun != null) ? alreadyRun(body.run()) : body;
		EnclosingCalls aroundCaller = EnclosingCalls.onThisThread();
		Declaration declaration = advice.declaration;
		Flux<Object> advised = Flux.deferContextual((subscriber) -> {
			EnclosingCalls around = aroundCaller.and(EnclosingCalls.onThisThread())
				.and(subscriber.<EnclosingCalls>getOrEmpty(EnclosingCalls.class).orElse(EnclosingCalls.NONE));
			Transaction reactive = Libraries.TRANSACTIONS ? ReactiveSynchronization.transaction(subscriber) : null;
			Call call = advice.begin(arguments,
					(reactive != null) ? new CallScope(reactive, null, around, null, subscriber)
							: new CallScope(Objects.requireNonNullElseGet(ofCaller, Transaction::current), begun,
									around, null, subscriber));
			Flux<Object> values = subscription(call, rest, around.inside(call));
			return call.needsOutcome() ? toItsEnd(values.contextWrite(subscriber)) : values;
		});
		return asDeclared(advised, declaration);
	}

	/**
	 * Returns a method's result, which runs the method again for each later subscription.
	 */
	static Object anewAfterFirst(Declaration declaration, @Nullable Object first, Advice.Body body) {
		AtomicBoolean subscribed = new AtomicBoolean();
		return asDeclared(Flux.defer(() -> publisher(subscribed.getAndSet(true) ? body : alreadyRun(first))),
				declaration);
	}

	/** Subscribes to a result that is a publisher. Any other stands for itself. */
	static CompletableFuture<?> firstValue(Object result, @Nullable Object context) {
		if (!(result instanceof Publisher<?> publisher)) {
			return CompletableFuture.completedFuture(result);
		}
		return Mono.from(publisher)
			.contextWrite((context instanceof ContextView view) ? view : Context.empty())
			.toFuture();
	}

	private static Object asDeclared(Flux<?> advised, Declaration declaration) {
		if (declaration.kind() == ResultKind.ONE) {
			return advised.singleOrEmpty();
		}
		return KotlinDetector.isSuspendingFunction(declaration.method()) ? advised
				: adapter(declaration.returnType()).fromPublisher(advised);
	}

	/**
	 * Passes values on at the subscriber's pace. After a cancel it takes the rest, and
	 * drops it.
	 */
	private static Flux<Object> toItsEnd(Flux<Object> values) {
		return Flux.create((sink) -> values.subscribe(new BaseSubscriber<Object>() {
			@Override
			protected void hookOnSubscribe(Subscription subscription) {
				sink.onCancel(this::requestUnbounded).onRequest(this::request);
			}

			@Override
			protected void hookOnNext(Object value) {
				sink.next(value);
			}

			@Override
			protected void hookOnComplete() {
				sink.complete();
			}

			@Override
			protected void hookOnError(Throwable failure) {
				if (!sink.isCancelled()) {
					sink.error(failure);
				}
			}
		}));
	}

	private static Advice.Body alreadyRun(@Nullable Object result) {
		return () -> result;
	}

	private static Flux<Object> subscription(Call call, Advice.Body body, EnclosingCalls enclosing) {
		Flux<Object> values = await(call::admit)
			.flatMapMany((runs) -> runs ? observed(inside(enclosing, body), call) : skipped(call));
		return Flux.usingWhen(Mono.just(call), (same) -> values, (same) -> await(call::completed),
				(same, failure) -> await(() -> call.failed(failure)), (same) -> await(call::cancelled));
	}

	// Bound to the thread too, for the methods of other kinds that this one calls.
	private static Publisher<?> inside(EnclosingCalls enclosing, Advice.Body body) {
		if (enclosing.isEmpty()) {
			return publisher(body);
		}
		Publisher<Object> bound = (subscriber) -> {
			try (EnclosingCalls.Binding unused = enclosing.bind()) {
				Flux.from(publisher(body)).subscribe(subscriber);
			}
		};
		return Flux.from(bound).contextWrite((context) -> context.put(EnclosingCalls.class, enclosing));
	}

	// As signals, so that an error does not overtake the value before it.
	private static Flux<Object> observed(Publisher<?> values, Call call) {
		return Flux.<Object>from(values).materialize().concatMap((signal) -> {
			Object value = signal.get();
			return (value != null) ? await(() -> call.emitted(value)).thenReturn(signal) : Mono.just(signal);
		}).dematerialize();
	}

	private static Mono<Object> skipped(Call call) {
		try {
			return Mono.justOrEmpty(call.skipped());
		}
		catch (Throwable ex) {
			return Mono.error(ex);
		}
	}

	// Other advice may answer for a suspending function with a plain value.
	private static Publisher<?> publisher(Advice.Body body) {
		try {
			Object result = body.run();
			if (result instanceof Publisher<?> publisher) {
				return publisher;
			}
			ReactiveAdapter adapter = ReactiveAdapterRegistry.getSharedInstance().getAdapter(null, result);
			return (adapter != null) ? adapter.toPublisher(result) : Mono.justOrEmpty(result);
		}
		catch (Throwable ex) {
			return Mono.error(ex);
		}
	}

	private static ReactiveAdapter adapter(Class<?> type) {
		return Objects.requireNonNull(ReactiveAdapterRegistry.getSharedInstance().getAdapter(type));
	}

	// Never cancelled: a step that has begun runs to its end.
	private static <T> Mono<T> await(Supplier<? extends CompletableFuture<? extends T>> step) {
		return Mono.fromFuture(step, true);
	}

}
