package dev.bloomstarter.internal.jpa;

import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.jpa.BloomKey;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Embedded;
import jakarta.persistence.EmbeddedId;
import org.hibernate.annotations.ColumnTransformer;
import org.jspecify.annotations.Nullable;

import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/**
 * A field or getter as its class shows it, which needs no running Hibernate.
 *
 * @param path the names that lead to it from the entity, through embeddables
 */
record Property(Class<?> entity, List<String> path, AnnotatedElement member, Class<?> type) {

	/** Returns an entity's keys, each once, though a field and its getter lead to it. */
	static List<Property> keysOf(Class<?> entity) {
		Map<String, Property> keys = new TreeMap<>();
		allOf(entity).filter((property) -> property.key() != null)
			.forEach((key) -> keys.putIfAbsent(key.path + key.filter(), key));
		return List.copyOf(keys.values());
	}

	private static Stream<Property> allOf(Class<?> entity) {
		return within(entity, entity, List.of(), Set.of());
	}

	private static Stream<Property> within(Class<?> entity, Class<?> owner, List<String> path, Set<Class<?>> outer) {
		if (outer.contains(owner)) {
			return Stream.empty();
		}
		Set<Class<?>> owners = new HashSet<>(outer);
		owners.add(owner);
		List<Property> found = new ArrayList<>();
		Visitor visitor = (member, name, type) -> {
			Property property = new Property(entity, Stream.concat(path.stream(), Stream.of(name)).toList(), member,
					type.toClass());
			found.add(property);
			property.embeddables(type)
				.forEach((part) -> within(entity, part, property.path, owners).forEach(found::add));
		};
		ReflectionUtils.doWithFields(owner,
				(field) -> visitor.visit(field, field.getName(), ResolvableType.forField(field, owner)));
		ReflectionUtils.doWithMethods(owner,
				(method) -> visitor.visit(method, nameOf(method), ResolvableType.forMethodReturnType(method, owner)),
				(method) -> ReflectionUtils.USER_DECLARED_METHODS.matches(method)
						&& (isGetter(method) || method.isAnnotationPresent(BloomKey.class)));
		return found.stream();
	}

	private static boolean isGetter(Method method) {
		return method.getName().startsWith("get") && method.getParameterCount() == 0;
	}

	private static String nameOf(Method method) {
		return isGetter(method) ? StringUtils.uncapitalizeAsProperty(method.getName().substring(3)) : method.getName();
	}

	// Those in a collection are looked into so that their keys can be refused.
	private Stream<Class<?>> embeddables(ResolvableType declared) {
		if (member.isAnnotationPresent(Embedded.class) || member.isAnnotationPresent(EmbeddedId.class)) {
			return Stream.of(type);
		}
		return Stream.concat(Stream.of(declared, declared.getComponentType()), Stream.of(declared.getGenerics()))
			.<Class<?>>map(ResolvableType::toClass)
			.filter((part) -> part.isAnnotationPresent(Embeddable.class));
	}

	private @Nullable BloomKey key() {
		return (member instanceof Method method) ? AnnotationUtils.findAnnotation(method, BloomKey.class)
				: member.getAnnotation(BloomKey.class);
	}

	String filter() {
		return Objects.requireNonNull(key()).value();
	}

	boolean isTransformed() {
		return member.isAnnotationPresent(ColumnTransformer.class);
	}

	String label() {
		return entity.getName() + "." + String.join(".", path);
	}

	InvalidSettingException refusal(String problem, String cure) {
		return new InvalidSettingException("@BloomKey(\"" + filter() + "\") on " + label(), problem, cure);
	}

	private interface Visitor {

		void visit(AnnotatedElement member, String name, ResolvableType type);

	}

}
