package dev.bloomstarter.internal.advice;

import java.lang.invoke.MethodType;
import java.lang.reflect.Method;

import org.springframework.core.KotlinDetector;
import org.springframework.core.MethodParameter;
import org.springframework.core.ResolvableType;

/** How a method delivers its result. */
enum ResultKind {

	/** It returns it, or returns something whose end the advice cannot see. */
	IMMEDIATE,

	/** A {@code CompletableFuture} or {@code CompletionStage}. */
	FUTURE,

	/** A {@code Mono}, or a suspending function. */
	ONE,

	/** A {@code Flux}, a {@code Publisher} or Kotlin's {@code Flow}. */
	MANY;

	static final String FLOW = "kotlinx.coroutines.flow.Flow";

	/**
	 * Returns a method's kind.
	 * @param type its return type; of a suspending function, as Kotlin declares it
	 */
	static ResultKind of(Method method, Class<?> type) {
		if (type.getName().equals(FLOW)) {
			return Libraries.COROUTINES ? MANY : IMMEDIATE;
		}
		if (KotlinDetector.isSuspendingFunction(method)) {
			return (Libraries.COROUTINES && !Declaration.isDeferred(type)) ? ONE : IMMEDIATE;
		}
		return switch (type.getName()) {
			case "java.util.concurrent.CompletableFuture", "java.util.concurrent.CompletionStage" -> FUTURE;
			case "reactor.core.publisher.Mono" -> ONE;
			case "reactor.core.publisher.Flux", "org.reactivestreams.Publisher" -> Libraries.REACTOR ? MANY : IMMEDIATE;
			default -> IMMEDIATE;
		};
	}

	boolean isPublisher() {
		return this == ONE || this == MANY;
	}

	/** Returns the type of the value, or of each value, that the method delivers. */
	ResolvableType valueType(Method method, ResolvableType returned) {
		if (this == ONE && KotlinDetector.isSuspendingFunction(method)) {
			// The JVM's signature boxes a number that Kotlin knows is never null.
			Class<?> unboxed = MethodType.methodType(returned.toClass()).unwrap().returnType();
			return (unboxed.isPrimitive() && !new MethodParameter(method, -1).isOptional())
					? ResolvableType.forClass(unboxed) : returned;
		}
		return (this == IMMEDIATE) ? returned : returned.getGeneric();
	}

}
