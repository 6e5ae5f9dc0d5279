package dev.bloomstarter.annotation;

import java.lang.reflect.Method;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.stream.BaseStream;

import dev.bloomstarter.InvalidSettingException;

import org.springframework.core.KotlinDetector;
import org.springframework.core.Nullness;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.util.ClassUtils;

/**
 * One annotation on one method of a bean.
 *
 * @param method the method that carries it, whose parameter names its key uses
 * @param implementation the bean's own version of that method
 * @param returnType what that version returns
 */
record Declaration(String annotation, Method method, Method implementation, Class<?> returnType, String filter,
		String key) {

	private static final List<Class<?>> DEFERRED = List.of(Future.class, CompletionStage.class, Callable.class,
			Flow.Publisher.class, BaseStream.class, Iterator.class);

	boolean returnsVoid() {
		return returnType == void.class || returnType == Void.class;
	}

	boolean isNullable() {
		return Nullness.forMethodReturnType(method) == Nullness.NULLABLE
				|| Nullness.forMethodReturnType(implementation) == Nullness.NULLABLE;
	}

	/** Refuses a method whose outcome is not known yet when it returns. */
	void checkOutcomeIsImmediate(String cure) {
		if (KotlinDetector.isSuspendingFunction(method) || isDeferred(returnType)) {
			throw returnTypeRefusal("whose outcome comes later", cure);
		}
	}

	static boolean isDeferred(Class<?> type) {
		return DEFERRED.stream().anyMatch((deferred) -> deferred.isAssignableFrom(type))
				|| ReactiveAdapterRegistry.getSharedInstance().getAdapter(type) != null;
	}

	InvalidSettingException returnTypeRefusal(String why, String cure) {
		return refusal("does not support the return type " + returnType.getSimpleName() + ", " + why, cure);
	}

	InvalidSettingException refusal(String problem, String cure) {
		return new InvalidSettingException(label(), problem, cure);
	}

	String label() {
		return "@" + annotation + " on " + ClassUtils.getQualifiedMethodName(method);
	}

}
