package dev.bloomstarter.internal.jpa;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import dev.bloomstarter.internal.source.KeySource;
import jakarta.persistence.Column;
import jakarta.persistence.Convert;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Entity;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Table;
import org.hibernate.annotations.ColumnTransformer;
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

	/** Returns whether an entity has a key that this class declares. */
	public boolean reaches(Class<?> type) {
		return keys.stream().anyMatch((key) -> ((Member) key.member()).getDeclaringClass() == type);
	}

	/** Returns the names of the filters that they feed. */
	public Set<String> filters() {
		return keys.stream().map(Property::filter).collect(Collectors.toCollection(TreeSet::new));
	}

	/** Returns a text that changes with the filter's fields and their mapping. */
	public String describe(String filter) {
		return of(filter).map(DeclaredKeys::describe).toList().toString();
	}

	// Not the annotations' own text, which differs between JDKs and runs.
	private static String describe(Property key) {
		AnnotatedElement member = key.member();
		return KeySource.fingerprintOf(key.label(), key.type().getName(),
				attribute(key.entity(), Table.class, Table::schema), attribute(key.entity(), Table.class, Table::name),
				attribute(member, Column.class, Column::name),
				attribute(member, Convert.class, (convert) -> convert.converter().getName()),
				attribute(member, Enumerated.class, Enumerated::value),
				attribute(member, ColumnTransformer.class, ColumnTransformer::read));
	}

	private static <A extends Annotation> @Nullable Object attribute(AnnotatedElement element, Class<A> type,
			Function<A, Object> getter) {
		A annotation = element.getAnnotation(type);
		return (annotation != null) ? getter.apply(annotation) : null;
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
