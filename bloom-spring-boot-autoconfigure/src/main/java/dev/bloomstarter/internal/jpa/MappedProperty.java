package dev.bloomstarter.internal.jpa;

import java.util.ArrayList;
import java.util.List;

import org.hibernate.bytecode.enhance.spi.LazyPropertyInitializer;
import org.hibernate.metamodel.mapping.AttributeMapping;
import org.hibernate.metamodel.mapping.EmbeddableValuedModelPart;
import org.hibernate.metamodel.mapping.EntityIdentifierMapping;
import org.hibernate.metamodel.mapping.ModelPart;
import org.hibernate.metamodel.mapping.NonAggregatedIdentifierMapping;
import org.hibernate.persister.entity.EntityPersister;
import org.jspecify.annotations.Nullable;

/**
 * A property as Hibernate maps it.
 *
 * @param steps the attributes that lead from the origin to its value
 * @param part {@code null} if it is not persistent
 */
record MappedProperty(Property declared, EntityPersister persister, Origin origin, List<AttributeMapping> steps,
		@Nullable ModelPart part) {

	static MappedProperty of(Property declared, EntityPersister persister) {
		List<String> path = declared.path();
		EntityIdentifierMapping id = persister.getIdentifierMapping();
		if (id instanceof NonAggregatedIdentifierMapping fields && child(fields, path.get(0)) != null) {
			return descend(declared, persister, Origin.ID_FIELDS, fields, path);
		}
		if (path.get(0).equals(persister.getIdentifierPropertyName())) {
			return descend(declared, persister, Origin.ID, id, path.subList(1, path.size()));
		}
		return descend(declared, persister, Origin.STATE, persister, path);
	}

	private static MappedProperty descend(Property declared, EntityPersister persister, Origin origin, ModelPart start,
			List<String> path) {
		List<AttributeMapping> steps = new ArrayList<>();
		ModelPart part = start;
		for (String name : path) {
			AttributeMapping next = child(part, name);
			if (next == null) {
				return new MappedProperty(declared, persister, origin, steps, null);
			}
			steps.add(next);
			part = next;
		}
		return new MappedProperty(declared, persister, origin, steps, part);
	}

	private static @Nullable AttributeMapping child(ModelPart parent, String name) {
		if (parent instanceof EntityPersister entity) {
			return entity.findAttributeMapping(name);
		}
		return (parent instanceof EmbeddableValuedModelPart embedded)
				? embedded.getEmbeddableTypeDescriptor().findAttributeMapping(name) : null;
	}

	boolean isInCollection() {
		return steps.stream().anyMatch(AttributeMapping::isPluralAttributeMapping);
	}

	/** Returns the value that a write gives it, or {@code null} if it gives none. */
	@Nullable Object value(Object entity, @Nullable Object id, @Nullable Object[] state) {
		Object value = switch (origin) {
			case ID -> id;
			case ID_FIELDS -> entity;
			case STATE -> state[steps.get(0).getStateArrayPosition()];
		};
		for (int i = (origin == Origin.STATE) ? 1 : 0; i < steps.size() && isPresent(value); i++) {
			value = steps.get(i).getValue(value);
		}
		return isPresent(value) ? value : null;
	}

	private static boolean isPresent(@Nullable Object value) {
		return value != null && !LazyPropertyInitializer.UNFETCHED_PROPERTY.equals(value);
	}

	/** Where a write holds the value. */
	enum Origin {

		ID, ID_FIELDS, STATE

	}

}
