package dev.bloomstarter.internal.advice;

import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

/**
 * The calls that a call is a part of, outermost first. They are bound to a thread while a
 * method is on its stack, and are also in a subscriber's context, so they pass between
 * methods of all kinds.
 */
record EnclosingCalls(List<Call> calls) {

	static final EnclosingCalls NONE = new EnclosingCalls(List.of());

	private static final ThreadLocal<@Nullable EnclosingCalls> BOUND = new ThreadLocal<>();

	static EnclosingCalls onThisThread() {
		return Objects.requireNonNullElse(BOUND.get(), NONE);
	}

	boolean isEmpty() {
		return calls.isEmpty();
	}

	/** Returns those around the method of a call. */
	EnclosingCalls inside(Call call) {
		return call.isEnclosing() ? and(new EnclosingCalls(List.of(call))) : this;
	}

	/** Appends others. Calls that have ended are dropped, which bounds the list. */
	EnclosingCalls and(EnclosingCalls inner) {
		if (isEmpty() || inner.isEmpty()) {
			return isEmpty() ? inner : this;
		}
		Stream<Call> outer = calls.stream().filter((call) -> call.isEnclosing() && !inner.calls.contains(call));
		return new EnclosingCalls(Stream.concat(outer, inner.calls.stream()).toList());
	}

	/** Returns the innermost call of a type that passes a test. */
	<T extends Call> @Nullable T find(Class<T> type, Predicate<T> test) {
		for (int i = calls.size() - 1; i >= 0; i--) {
			Call call = calls.get(i);
			if (type.isInstance(call) && test.test(type.cast(call))) {
				return type.cast(call);
			}
		}
		return null;
	}

	/** Binds them to this thread until the returned binding is closed. */
	Binding bind() {
		Binding binding = new Binding(BOUND.get());
		BOUND.set(isEmpty() ? null : this);
		return binding;
	}

	@Nullable Object run(Advice.Body body) throws Throwable {
		try (Binding unused = bind()) {
			return body.run();
		}
	}

	record Binding(@Nullable EnclosingCalls before) implements AutoCloseable {

		@Override
		public void close() {
			BOUND.set(before);
		}

	}

}
