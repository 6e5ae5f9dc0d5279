package dev.bloomstarter.internal.advice;

import java.lang.reflect.Array;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Supplier;

import dev.bloomstarter.InvalidSettingException;
import org.jspecify.annotations.Nullable;

import org.springframework.core.CollectionFactory;
import org.springframework.util.ObjectUtils;

/** The values by which methods say that they found nothing. */
final class EmptyValues {

	private static final Map<Class<?>, Object> CONSTANTS = Map.of(boolean.class, false, Boolean.class, false,
			Optional.class, Optional.empty(), OptionalInt.class, OptionalInt.empty(), OptionalLong.class,
			OptionalLong.empty(), OptionalDouble.class, OptionalDouble.empty());

	private EmptyValues() {
	}

	/** Returns a source of the method's empty value; collections are new and mutable. */
	static Supplier<@Nullable Object> of(Declaration declaration, String cure) {
		if (declaration.kind() == ResultKind.MANY && !declaration.returnsVoid()) {
			return () -> null;
		}
		Class<?> type = declaration.valueClass();
		Object constant = CONSTANTS.get(type);
		if (constant != null) {
			return () -> constant;
		}
		if (type.isPrimitive() || declaration.returnsVoid()) {
			throw refusal(declaration, cure);
		}
		if (HttpResponses.isResponse(type)) {
			return HttpResponses::notFound;
		}
		// A byte[] is one value, not a collection.
		if (type.isArray() && type != byte[].class) {
			return () -> Array.newInstance(type.getComponentType(), 0);
		}
		if (type == Iterable.class) {
			return ArrayList::new;
		}
		if (Map.class.isAssignableFrom(type)) {
			return tried(() -> CollectionFactory.createMap(type, 0), declaration, cure);
		}
		if (Iterable.class.isAssignableFrom(type) && type != Path.class) {
			return tried(() -> CollectionFactory.createCollection(type, 0), declaration, cure);
		}
		return () -> null;
	}

	private static Supplier<@Nullable Object> tried(Supplier<@Nullable Object> empty, Declaration declaration,
			String cure) {
		try {
			Objects.requireNonNull(empty.get());
			return empty;
		}
		catch (IllegalArgumentException ex) {
			throw refusal(declaration, cure);
		}
	}

	private static InvalidSettingException refusal(Declaration declaration, String cure) {
		return declaration.returnTypeRefusal("which has no empty value", cure);
	}

	static boolean isEmpty(@Nullable Object value) {
		if (value == null || value instanceof CharSequence || value instanceof byte[]) {
			return value == null;
		}
		return ObjectUtils.isEmpty(value) || value.equals(CONSTANTS.get(value.getClass()));
	}

}
