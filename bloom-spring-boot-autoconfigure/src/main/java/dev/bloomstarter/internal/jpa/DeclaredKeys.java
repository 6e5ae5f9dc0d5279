package dev.bloomstarter.internal.jpa;

import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

import jakarta.persistence.Embeddable;
import jakarta.persistence.Entity;
import jakarta.persistence.Table;
import org.jspecify.annotations.Nullable;

import org.springframework.util.ClassUtils;

/**
 * The {@code @BloomKey} fields that entity classes show. A filter's settings need them
 * before Hibernate has started, which may itself need beans that inject the filter.
 */
public final class DeclaredKeys {

	private final List<Class<?>> classes;

	private final List<Property> keys;

	public DeclaredKeys(List<String> managedClasses, @Nullable ClassLoader loader) {
		this.classes = managedClasses.stream()
			.distinct()
			.sorted()
			.<Class<?>>map((name) -> ClassUtils.resolveClassName(name, loader))
			.toList();
		this.keys = classes.stream()
			.filter((type) -> type.isAnnotationPresent(Entity.class) && !Modifier.isAbstract(type.getModifiers()))
			.flatMap((entity) -> Property.keysOf(entity).stream())
			.toList();
	}

	boolean isEmpty() {
		return keys.isEmpty();
	}

	public boolean feed(String filter) {
		return of(filter).findAny().isPresent();
	}

	/** Returns an entity of that filter that has no field to follow it by. */
	public @Nullable String entityWithoutStamp(String filter) {
		return of(filter).map(Property::entity)
			.filter((entity) -> Property.stampsOf(entity).findAny().isEmpty())
			.map(Class::getName)
			.findFirst()
			.orElse(null);
	}

	/** Returns a text that changes with the filter's fields and their mapping. */
	public String describe(String filter) {
		return of(filter)
			.map((key) -> key.entity().getAnnotation(Table.class) + describe(key)
					+ Property.stampsOf(key.entity()).map(DeclaredKeys::describe).sorted().toList())
			.toList()
			.toString();
	}

	private static String describe(Property property) {
		return property.label() + property.type().getName() + Arrays.toString(property.member().getAnnotations());
	}

	private Stream<Property> of(String filter) {
		return keys.stream().filter((key) -> key.filter().equals(filter));
	}

	/** Refuses a key in an embeddable's subclass, which no field's type leads to. */
	void checkAllAreReached() {
		classes.stream()
			.filter((type) -> type.getSuperclass() != null
					&& type.getSuperclass().isAnnotationPresent(Embeddable.class))
			.flatMap((type) -> Property.keysOf(type).stream())
			.filter((key) -> keys.stream().noneMatch((reached) -> reached.member().equals(key.member())))
			.findFirst()
			.ifPresent((key) -> {
				throw key.refusal("is in a subclass of an embeddable",
						"Move the field to the class that the entity declares.");
			});
	}

}
