package dev.bloomstarter.internal.advice;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import dev.bloomstarter.annotation.BloomGuard;
import dev.bloomstarter.internal.support.EventFilters;

import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.core.MethodClassKey;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** The advice of each bean method, all of which is checked during start-up. */
final class AnnotatedMethods implements SmartInitializingSingleton, EventFilters {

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
		List<Advice> advice = adviceOf(beanClass);
		if (filtersAvailable) {
			advice.forEach(Advice::filter);
		}
		return !advice.isEmpty();
	}

	private List<Advice> adviceOf(Class<?> beanClass) {
		return byClass.computeIfAbsent(ClassUtils.getUserClass(beanClass), this::parseAll);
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

	@Override
	public Set<String> names() {
		return declaredTypes().flatMap((type) -> adviceOf(type).stream())
			.filter(OnceAdvice.class::isInstance)
			.map((once) -> once.declaration.filter())
			.collect(Collectors.toSet());
	}

	// Lazy beans have no proxy yet, nor has any bean that is made after the filters.
	private Stream<Class<?>> declaredTypes() {
		return Stream.of(beans.getBeanNamesForType(Object.class, true, false))
			.<Class<?>>flatMap((name) -> Stream.ofNullable(beans.getType(name, false)));
	}

	@Override
	public void afterSingletonsInstantiated() {
		filtersAvailable = true;
		declaredTypes().forEach(this::inspect);
		List.copyOf(byMethod.values()).forEach((advice) -> advice.forEach(Advice::filter));
	}

}
