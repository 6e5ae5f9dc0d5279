package dev.bloomstarter.internal.advice;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

import org.springframework.core.BridgeMethodResolver;
import org.springframework.util.ClassUtils;

/**
 * A compiler's bridge method has copies of the annotations, but no generics, and in
 * Kotlin no parameter names.
 */
final class BridgeMethods {

	private BridgeMethods() {
	}

	/** Returns the method that a bridge calls, or any other method itself. */
	static Method resolve(Method method) {
		Method resolved = BridgeMethodResolver.findBridgedMethod(method);
		if (!resolved.isBridge()) {
			return resolved;
		}
		// Spring gives up on a suspending function, whose continuation's type differs
		// too.
		List<Method> targets = Arrays.stream(method.getDeclaringClass().getDeclaredMethods())
			.filter((other) -> !other.isBridge() && narrows(other, method))
			.toList();
		return (targets.size() == 1) ? targets.get(0) : method;
	}

	private static boolean narrows(Method target, Method bridge) {
		Class<?>[] narrow = target.getParameterTypes();
		Class<?>[] wide = bridge.getParameterTypes();
		return target.getName().equals(bridge.getName()) && narrow.length == wide.length
				&& IntStream.range(0, wide.length).allMatch((i) -> ClassUtils.isAssignable(wide[i], narrow[i]));
	}

}
