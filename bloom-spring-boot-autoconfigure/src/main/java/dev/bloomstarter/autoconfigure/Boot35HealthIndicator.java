package dev.bloomstarter.autoconfigure;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Map;

import dev.bloomstarter.internal.health.HealthCheck;
import org.jspecify.annotations.Nullable;

import org.springframework.util.ClassUtils;

/**
 * Implements the {@code HealthIndicator} of Spring Boot 3.5. The compiler cannot see it,
 * since Boot 4 has another artifact of the same name.
 */
record Boot35HealthIndicator(HealthCheck check) implements InvocationHandler {

	static final String TYPE = "org.springframework.boot.actuate.health.HealthIndicator";

	static Class<?> type() {
		return ClassUtils.resolveClassName(TYPE, Boot35HealthIndicator.class.getClassLoader());
	}

	static Object of(HealthCheck check) {
		Class<?> type = type();
		return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] { type }, new Boot35HealthIndicator(check));
	}

	@Override
	@SuppressWarnings("ReferenceEquality")
	public @Nullable Object invoke(Object proxy, Method method, @Nullable Object @Nullable [] arguments)
			throws Throwable {
		return switch (method.getName()) {
			case "health" -> health(method.getReturnType());
			case "equals" -> arguments != null && arguments[0] == proxy;
			case "hashCode" -> System.identityHashCode(proxy);
			case "toString" -> check.toString();
			default -> InvocationHandler.invokeDefault(proxy, method, arguments);
		};
	}

	private Object health(Class<?> health) throws ReflectiveOperationException {
		HealthCheck.Result result = check.run();
		Object builder = health.getMethod("status", String.class).invoke(null, result.status());
		builder.getClass().getMethod("withDetails", Map.class).invoke(builder, result.details());
		return builder.getClass().getMethod("build").invoke(builder);
	}

}
