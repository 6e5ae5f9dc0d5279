package dev.bloomstarter.internal.advice;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

import dev.bloomstarter.annotation.BloomGuard;

import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.core.MethodClassKey;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** The advice of each bean method, all of which is checked during start-up. */
final class AnnotatedMethods implements SmartInitializingSingleton {

	private final ListableBeanFactory beans;

	private final AdviceParser parser;

	private final Map<Class<?>, List<Advice>> byClass = new ConcurrentHashMap<>();

	// Only annotated methods: every method of every bean is asked about.
	private final Map<MethodClassKey, List<Advice>> byMethod = new ConcurrentHashMap<>();

	private volatile boolean filtersAvailable;

	AnnotatedMethods(ListableBeanFactory beans, AdviceParser parser) {
		this.beans = beans;
		this.parser = parser;
	}

	/** Checks all of a class's annotations, and returns whether it has any. */
	boolean inspect(Class<?> beanClass) {
		List<Advice> advice = byClass.computeIfAbsent(ClassUtils.getUserClass(beanClass), this::parseAll);
		if (filtersAvailable) {
			advice.forEach(Advice::filter);
		}
		return !advice.isEmpty();
	}

	private List<Advice> parseAll(Class<?> beanClass) {
		if (!AnnotationUtils.isCandidateClass(beanClass, BloomGuard.class)) {
			return List.of();
		}
		return Arrays.stream(ReflectionUtils.getUniqueDeclaredMethods(beanClass, ReflectionUtils.USER_DECLARED_METHODS))
			.flatMap((method) -> advice(method, beanClass).stream())
			.toList();
	}

	List<Advice> advice(Method method, Class<?> beanClass) {
		MethodClassKey key = new MethodClassKey(method, beanClass);
		List<Advice> advice = byMethod.get(key);
		if (advice == null) {
			advice = parser.parse(method, beanClass);
			if (!advice.isEmpty()) {
				byMethod.put(key, advice);
			}
		}
		return advice;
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
		List.copyOf(byMethod.values()).forEach((advice) -> advice.forEach(Advice::filter));
	}

}
