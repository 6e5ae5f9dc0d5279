package dev.bloomstarter.internal.advice;

import java.lang.reflect.Method;
import java.util.stream.Stream;

import org.springframework.core.MethodParameter;

/** Stands in for Spring's {@code Nullness}, which Spring Boot 3.5 lacks. */
public final class NullableResult {

	private NullableResult() {
	}

	/** Returns whether any library's {@code @Nullable}, or Kotlin's type, says so. */
	public static boolean isDeclaredBy(Method method) {
		return Stream.of(method, method.getAnnotatedReturnType())
			.flatMap((annotated) -> Stream.of(annotated.getAnnotations()))
			.anyMatch((annotation) -> annotation.annotationType().getSimpleName().equals("Nullable"))
				|| new MethodParameter(method, -1).isOptional();
	}

}
