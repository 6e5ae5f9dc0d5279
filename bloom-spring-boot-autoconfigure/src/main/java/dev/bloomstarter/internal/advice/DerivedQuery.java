package dev.bloomstarter.internal.advice;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

import dev.bloomstarter.internal.support.KeyFields;
import org.jspecify.annotations.Nullable;

import org.springframework.beans.PropertyAccessorFactory;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.data.annotation.QueryAnnotation;
import org.springframework.data.domain.Limit;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.ScrollPosition;
import org.springframework.data.domain.Sort;
import org.springframework.data.repository.Repository;
import org.springframework.data.repository.query.parser.Part;
import org.springframework.data.repository.query.parser.PartTree;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * What the name of a guarded Spring Data method says of its query. Needs Spring Data.
 *
 * @param keyPath the field that the key is compared with, if the key is one argument
 * @param ignoresCase whether that comparison does
 */
record DerivedQuery(Class<?> entity, @Nullable String keyPath, boolean ignoresCase) {

	private static final Pattern DERIVED = Pattern
		.compile("(find|read|get|query|search|stream|count|exists|delete|remove)(\\p{Lu}.*?)??By\\p{Lu}.*");

	private static final Set<String> BY_ID = Set.of("findById", "existsById");

	private static final List<Class<?>> NOT_BOUND = List.of(Pageable.class, Sort.class, Limit.class,
			ScrollPosition.class, Class.class);

	private static final String CURE = "Guard a query that finds rows only where the key's column equals the key.";

	/**
	 * Returns {@code null} for any other method, and refuses a query that a guard would
	 * change.
	 */
	static @Nullable DerivedQuery of(Declaration declaration, Class<?> beanClass, KeyExpression key) {
		Method method = declaration.method();
		Class<?> entity = ResolvableType.forClass(beanClass).as(Repository.class).getGeneric(0).resolve();
		if (entity == null || !Repository.class.isAssignableFrom(method.getDeclaringClass())
				|| !Modifier.isAbstract(method.getModifiers()) || !DERIVED.matcher(method.getName()).matches()
				|| MergedAnnotations.from(method).isPresent(QueryAnnotation.class)) {
			return null;
		}
		if (BY_ID.contains(method.getName())) {
			return new DerivedQuery(entity, key.isArgument(0) ? KeyFields.ID : null, false);
		}
		PartTree tree;
		try {
			tree = new PartTree(method.getName(), entity);
		}
		// It is a named query, or Spring Data will refuse it.
		catch (RuntimeException ex) {
			return null;
		}
		if (tree.stream().count() > 1) {
			throw declaration.refusal("is on a query with Or, which also finds rows that do not have the key", CURE);
		}
		return ofConditions(declaration, entity, tree.getParts().toList(), key);
	}

	private static DerivedQuery ofConditions(Declaration declaration, Class<?> entity, List<Part> conditions,
			KeyExpression key) {
		Class<?>[] types = declaration.method().getParameterTypes();
		Iterator<Integer> arguments = IntStream.range(0, declaration.parameterCount())
			.filter((i) -> NOT_BOUND.stream().noneMatch((special) -> special.isAssignableFrom(types[i])))
			.iterator();
		DerivedQuery query = new DerivedQuery(entity, null, false);
		for (Part condition : conditions) {
			for (int n = 0; n < condition.getNumberOfArguments() && arguments.hasNext(); n++) {
				int argument = arguments.next();
				if (key.uses(argument) && condition.getType() != Part.Type.SIMPLE_PROPERTY) {
					throw declaration.refusal("is on a query that compares the key by " + condition.getType().name()
							+ ", and not by equality", CURE);
				}
				if (key.isArgument(argument)) {
					query = new DerivedQuery(entity, path(condition),
							condition.shouldIgnoreCase() != Part.IgnoreCaseType.NEVER
									&& CharSequence.class.isAssignableFrom(types[argument]));
				}
			}
		}
		return query;
	}

	// By reflection, since Spring Data 4 has moved the class of the path.
	private static String path(Part condition) {
		Object path = Objects
			.requireNonNull(PropertyAccessorFactory.forBeanPropertyAccess(condition).getPropertyValue("property"));
		return String.valueOf(ReflectionUtils.invokeMethod(
				ClassUtils.getInterfaceMethodIfPossible(ClassUtils.getMethod(path.getClass(), "toDotPath"), null),
				path));
	}

}
