package dev.bloomstarter.internal.advice;

import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.Method;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.stream.BaseStream;

import dev.bloomstarter.InvalidSettingException;
import org.jspecify.annotations.Nullable;

import org.springframework.core.KotlinDetector;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;

/**
 * One annotation on one method of a bean.
 *
 * @param method the method that carries it, whose parameter names its key uses
 * @param implementation the bean's own version of that method
 * @param returnType what that version returns; of a suspending function, as Kotlin
 * declares it
 * @param valueType the same, or what a future or a publisher delivers
 */
record Declaration(String annotation, Method method, Method implementation, Class<?> returnType, ResultKind kind,
		ResolvableType valueType, String filter, String key) {

	private static final List<Class<?>> DEFERRED = List.of(Future.class, CompletionStage.class, Callable.class,
			Flow.Publisher.class, BaseStream.class, Iterator.class);

	Class<?> valueClass() {
		return (kind == ResultKind.IMMEDIATE) ? returnType : valueType.toClass();
	}

	boolean returnsVoid() {
		Class<?> type = valueClass();
		return type == void.class || type == Void.class || type.getName().equals("kotlin.Unit");
	}

	/** Returns how many there are, without a suspending function's continuation. */
	int parameterCount() {
		return method.getParameterCount() - (KotlinDetector.isSuspendingFunction(method) ? 1 : 0);
	}

	/** Returns whether callers are ready for a call that delivers no value. */
	boolean mayDeliverNothing() {
		return switch (kind) {
			case IMMEDIATE -> isNullable();
			case FUTURE -> isContentNullable(method) || isContentNullable(implementation);
			case ONE -> !KotlinDetector.isSuspendingFunction(method) || isNullable();
			case MANY -> true;
		};
	}

	// Kotlin's question mark leaves no annotation there.
	private static boolean isContentNullable(Method method) {
		return KotlinDetector.isKotlinType(method.getDeclaringClass())
				|| (method.getAnnotatedReturnType() instanceof AnnotatedParameterizedType future
						&& future.getAnnotatedActualTypeArguments()[0].isAnnotationPresent(Nullable.class));
	}

	boolean isNullable() {
		return NullableResult.isDeclaredBy(method) || NullableResult.isDeclaredBy(implementation);
	}

	/** Refuses a method whose outcome comes at a time that the advice cannot see. */
	void checkOutcomeIsSeen(String cure) {
		if (isDeferred(valueClass())) {
			throw returnTypeRefusal("whose outcome comes later",
					"Return a value, or a CompletableFuture, Mono or Flux of values. Or: " + cure);
		}
		if (kind == ResultKind.IMMEDIATE && !Libraries.COROUTINES
				&& (KotlinDetector.isSuspendingFunction(method) || returnType.getName().equals(ResultKind.FLOW))) {
			throw refusal("is on a method that uses coroutines, which Spring's proxies cannot follow",
					"Add the dependency org.jetbrains.kotlinx:kotlinx-coroutines-reactor.");
		}
	}

	static boolean isDeferred(Class<?> type) {
		return DEFERRED.stream().anyMatch((deferred) -> deferred.isAssignableFrom(type))
				|| ReactiveAdapterRegistry.getSharedInstance().getAdapter(type) != null;
	}

	InvalidSettingException returnTypeRefusal(String why, String cure) {
		String content = (kind == ResultKind.IMMEDIATE || ClassUtils.isAssignable(returnType, valueClass())) ? ""
				: "<" + valueClass().getSimpleName() + ">";
		return refusal("does not support the return type " + returnType.getSimpleName() + content + ", " + why, cure);
	}

	InvalidSettingException refusal(String problem, String cure) {
		return new InvalidSettingException(label(), problem, cure);
	}

	String label() {
		return "@" + annotation + " on " + ClassUtils.getQualifiedMethodName(method);
	}

}
