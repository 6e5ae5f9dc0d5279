package dev.bloomstarter.internal.advice;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.annotation.BloomGuard;
import org.jspecify.annotations.Nullable;

import org.springframework.beans.BeanUtils;
import org.springframework.core.DefaultParameterNameDiscoverer;
import org.springframework.core.KotlinDetector;
import org.springframework.core.ParameterNameDiscoverer;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Creates the exception of {@link BloomGuard#orThrow}. Arguments are matched by name,
 * because a type does not tell a key from a message or a row count.
 */
final class ExceptionFactory {

	private static final String MESSAGE = "Not found";

	private static final String EMPTY_RESULT = "org.springframework.dao.EmptyResultDataAccessException";

	private static final ParameterNameDiscoverer NAMES = new DefaultParameterNameDiscoverer();

	private final Declaration declaration;

	private final Class<? extends Throwable> type;

	private final Recipe recipe;

	ExceptionFactory(Declaration declaration, Class<? extends Throwable> type) {
		this.declaration = declaration;
		this.type = type;
		if (Modifier.isAbstract(type.getModifiers())) {
			throw refusal("is abstract", "Name the subclass that the method throws.");
		}
		// A proxy would wrap it in an UndeclaredThrowableException.
		if (declaration.kind() == ResultKind.IMMEDIATE && !mayBeThrownBy(declaration.implementation())) {
			throw refusal("is a checked exception that the method does not declare",
					"Add it to the method's throws clause, or name an unchecked exception.");
		}
		this.recipe = withArguments().or(this::withConstant)
			.orElseThrow(() -> refusal("has no constructor that the guard can call",
					"Give it one that is not private and takes nothing, a message, or parameters with the names and "
							+ "types of the method's (compile with -parameters)."));
	}

	Class<? extends Throwable> type() {
		return type;
	}

	Throwable create(@Nullable Object[] arguments) {
		return type.cast(BeanUtils.instantiateClass(recipe.constructor(), recipe.values().apply(arguments)));
	}

	private boolean mayBeThrownBy(Method method) {
		return RuntimeException.class.isAssignableFrom(type) || Error.class.isAssignableFrom(type)
				|| ReflectionUtils.declaresException(method, type)
				|| KotlinDetector.isKotlinType(method.getDeclaringClass());
	}

	// The one that takes the most, down to the one that takes nothing.
	private Optional<Recipe> withArguments() {
		return constructors().flatMap((constructor) -> withArguments(constructor).stream())
			.max(Comparator.comparingInt((Recipe found) -> found.constructor().getParameterCount())
				.thenComparing((found) -> found.constructor().toString()));
	}

	private Optional<Recipe> withArguments(Constructor<?> constructor) {
		int[] sources = IntStream.range(0, constructor.getParameterCount())
			.map((parameter) -> argumentFor(constructor, parameter))
			.toArray();
		if (Arrays.stream(sources).anyMatch((source) -> source < 0)) {
			return Optional.empty();
		}
		return Optional.of(new Recipe(constructor,
				(arguments) -> Arrays.stream(sources).mapToObj((source) -> arguments[source]).toArray()));
	}

	private int argumentFor(Constructor<?> constructor, int parameter) {
		@Nullable String[] wanted = NAMES.getParameterNames(constructor);
		@Nullable String[] given = NAMES.getParameterNames(declaration.method());
		// An argument that happens to be called "message" may be a key.
		if (wanted == null || given == null || parameter >= wanted.length || "message".equals(wanted[parameter])) {
			return -1;
		}
		int source = Arrays.asList(given).indexOf(wanted[parameter]);
		return (source >= 0 && ClassUtils.isAssignable(constructor.getParameterTypes()[parameter],
				declaration.implementation().getParameterTypes()[source])) ? source : -1;
	}

	private Optional<Recipe> withConstant() {
		Object value = constant();
		return constructors()
			.filter((constructor) -> constructor.getParameterCount() == 1
					&& constructor.getParameterTypes()[0] != Object.class
					&& ClassUtils.isAssignableValue(constructor.getParameterTypes()[0], value))
			.findFirst()
			.map((constructor) -> new Recipe(constructor, (arguments) -> List.of(value).toArray()));
	}

	// Spring's own exceptions for a missing row take a status, or the expected row count.
	private Object constant() {
		if (HttpResponses.hasAnyStatus(type)) {
			return HttpResponses.notFoundStatus();
		}
		return type.getName().equals(EMPTY_RESULT) ? Integer.valueOf(1) : MESSAGE;
	}

	private Stream<Constructor<?>> constructors() {
		return Arrays.stream(type.getDeclaredConstructors())
			.filter((constructor) -> !Modifier.isPrivate(constructor.getModifiers()) && !constructor.isSynthetic()
					&& constructor.trySetAccessible());
	}

	private InvalidSettingException refusal(String problem, String cure) {
		return declaration.refusal("has orThrow = " + type.getSimpleName() + ", which " + problem, cure);
	}

	private record Recipe(Constructor<?> constructor, Function<@Nullable Object[], @Nullable Object[]> values) {
	}

}
