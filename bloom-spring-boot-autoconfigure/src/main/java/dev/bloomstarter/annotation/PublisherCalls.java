package dev.bloomstarter.annotation;

import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

import org.springframework.core.KotlinDetector;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;

/**
 * Runs an operation for each subscription to a method's publisher, and only then calls
 * the method. Spring turns a suspending function into one, and back. Needs Reactor.
 */
final class PublisherCalls {

	private PublisherCalls() {
	}

	static Object around(Operation operation, @Nullable Object[] arguments, Operation.Body body) throws Throwable {
		// A thread's transaction may be over by the subscription, and the method is to
		// run inside it.
		PendingCommit ofCaller = operation.runsOutsideTransaction() ? PendingCommit.NONE : ThreadCommit.current();
		Operation.Body rest = ofCaller.isOpen() ? alreadyRun(body.run()) : body;
		Declaration declaration = operation.declaration;
		Flux<Object> advised = Flux.deferContextual((subscriber) -> {
			CallScope scope = new CallScope(transaction(subscriber, ofCaller),
					subscriber.getOrDefault(AsyncOnce.class, null), null);
			AsyncAdvice advice = operation.begin(arguments, scope);
			Flux<Object> call = subscription(advice, rest);
			return (declaration.kind() == ResultKind.ONE && advice.needsOutcome())
					? await(call.singleOrEmpty().contextWrite(subscriber)::toFuture) : call;
		});
		if (declaration.kind() == ResultKind.ONE) {
			return advised.singleOrEmpty();
		}
		return KotlinDetector.isSuspendingFunction(declaration.method()) ? advised
				: adapter(declaration.returnType()).fromPublisher(advised);
	}

	private static Operation.Body alreadyRun(@Nullable Object result) {
		return () -> result;
	}

	private static PendingCommit transaction(ContextView subscriber, PendingCommit ofCaller) {
		PendingCommit reactive = Libraries.TRANSACTIONS ? ReactiveCommit.of(subscriber) : PendingCommit.NONE;
		if (!reactive.equals(PendingCommit.NONE)) {
			return reactive;
		}
		return ofCaller.equals(PendingCommit.NONE) ? ThreadCommit.current() : ofCaller;
	}

	private static Flux<Object> subscription(AsyncAdvice advice, Operation.Body body) {
		Flux<Object> values = await(advice::admit)
			.flatMapMany((runs) -> runs ? observed(publisher(body), advice) : skipped(advice));
		Flux<Object> call = (advice instanceof AsyncOnce once)
				? values.contextWrite((context) -> context.put(AsyncOnce.class, once)) : values;
		return Flux.usingWhen(Mono.just(advice), (same) -> call, (same) -> await(advice::completed),
				(same, failure) -> await(() -> advice.failed(failure)), (same) -> await(advice::cancelled));
	}

	// As signals, so that an error does not overtake the value before it.
	private static Flux<Object> observed(Publisher<?> values, AsyncAdvice advice) {
		return Flux.<Object>from(values).materialize().concatMap((signal) -> {
			Object value = signal.get();
			return (value != null) ? await(() -> advice.emitted(value)).thenReturn(signal) : Mono.just(signal);
		}).dematerialize();
	}

	private static Mono<Object> skipped(AsyncAdvice advice) {
		try {
			return Mono.justOrEmpty(advice.skipped());
		}
		catch (Throwable ex) {
			return Mono.error(ex);
		}
	}

	// Other advice may answer for a suspending function with a plain value.
	private static Publisher<?> publisher(Operation.Body body) {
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
