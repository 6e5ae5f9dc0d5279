package dev.bloomstarter.annotation;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.core.MethodClassKey;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** The operations of each bean method, all of which are checked during start-up. */
final class AnnotatedMethods implements SmartInitializingSingleton {

	private final ListableBeanFactory beans;

	private final OperationParser parser;

	private final Map<Class<?>, List<Operation>> byClass = new ConcurrentHashMap<>();

	// Only annotated methods: every method of every bean is asked about.
	private final Map<MethodClassKey, List<Operation>> byMethod = new ConcurrentHashMap<>();

	private volatile boolean filtersAvailable;

	AnnotatedMethods(ListableBeanFactory beans, OperationParser parser) {
		this.beans = beans;
		this.parser = parser;
	}

	/** Checks all of a class's annotations, and returns whether it has any. */
	boolean inspect(Class<?> beanClass) {
		List<Operation> operations = byClass.computeIfAbsent(ClassUtils.getUserClass(beanClass), this::parseAll);
		if (filtersAvailable) {
			operations.forEach(Operation::filter);
		}
		return !operations.isEmpty();
	}

	private List<Operation> parseAll(Class<?> beanClass) {
		if (!AnnotationUtils.isCandidateClass(beanClass, BloomGuard.class)) {
			return List.of();
		}
		return Arrays.stream(ReflectionUtils.getUniqueDeclaredMethods(beanClass, ReflectionUtils.USER_DECLARED_METHODS))
			.flatMap((method) -> operations(method, beanClass).stream())
			.toList();
	}

	List<Operation> operations(Method method, Class<?> beanClass) {
		MethodClassKey key = new MethodClassKey(method, beanClass);
		List<Operation> operations = byMethod.get(key);
		if (operations == null) {
			operations = parser.parse(method, beanClass);
			if (!operations.isEmpty()) {
				byMethod.put(key, operations);
			}
		}
		return operations;
	}

	// Lazy beans have no proxy yet, so their declared types are inspected instead.
	@Override
	public void afterSingletonsInstantiated() {
		filtersAvailable = true;
		for (String name : beans.getBeanNamesForType(Object.class, true, false)) {
			Class<?> type = beans.getType(name, false);
			if (type != null) {
				inspect(type);
			}
		}
		List.copyOf(byMethod.values()).forEach((operations) -> operations.forEach(Operation::filter));
	}

}
