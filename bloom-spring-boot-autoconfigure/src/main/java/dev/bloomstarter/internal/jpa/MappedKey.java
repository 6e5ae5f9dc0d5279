package dev.bloomstarter.internal.jpa;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.UUID;

import dev.bloomstarter.internal.hash.KeyForm;
import dev.bloomstarter.internal.support.KeyFields;
import org.hibernate.generator.Generator;
import org.hibernate.metamodel.mapping.BasicValuedModelPart;
import org.hibernate.metamodel.mapping.JdbcMapping;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.persister.entity.UnionSubclassEntityPersister;
import org.hibernate.type.CustomType;
import org.hibernate.type.SqlTypes;
import org.jspecify.annotations.Nullable;

import org.springframework.util.ClassUtils;

/** A {@code @BloomKey} field of one concrete entity, and its column. */
record MappedKey(String filter, MappedProperty property, BasicValuedModelPart column, Class<?> type) {

	private static final List<Class<?>> WHOLE_NUMBERS = List.of(Long.class, Integer.class, Short.class, Byte.class,
			BigInteger.class);

	private static final List<Class<?>> OTHER_TYPES = List.of(String.class, BigDecimal.class, UUID.class, byte[].class);

	/** Finds the column, and refuses a field whose values could not all be added. */
	static MappedKey of(Property key, EntityPersister persister) {
		MappedProperty property = MappedProperty.of(key, persister);
		if (property.isInCollection()) {
			throw key.refusal("is a collection, or lies in one",
					"Make each element an entity with a @BloomKey field, or use @BloomAdd and source.sql.");
		}
		if (property.part() == null) {
			throw key.refusal("is not persistent", "Put it on a field or getter that is mapped to a column.");
		}
		Class<?> type = ClassUtils.resolvePrimitiveIfNecessary(key.type());
		if (!(property.part() instanceof BasicValuedModelPart column)
				|| !(type.isEnum() || WHOLE_NUMBERS.contains(type) || OTHER_TYPES.contains(type))) {
			throw key.refusal("has the type " + type.getSimpleName(),
					"Put it on a String, a whole number, a BigDecimal, a UUID, a byte[] or an enum.");
		}
		if (property.origin() == MappedProperty.Origin.STATE && !isWrittenByHibernate(property, column)) {
			throw key.refusal("gets its value from the database or from another field, so a write does not show it",
					"Put it on a field that Hibernate inserts, or follow the column with source.table and source.column instead.");
		}
		return new MappedKey(key.filter(), property, column, type);
	}

	private static boolean isWrittenByHibernate(MappedProperty property, BasicValuedModelPart column) {
		Generator generator = property.steps().get(property.steps().size() - 1).getGenerator();
		return !column.isFormula() && column.isInsertable() && (generator == null || !generator.generatedOnExecution());
	}

	/** Returns the SQL for its table. */
	String table() {
		EntityPersister persister = property.persister();
		// With a table for each class, an inherited column names the superclass's.
		return (persister instanceof UnionSubclassEntityPersister) ? persister.getMappedTableDetails().getTableName()
				: column.getContainingTableExpression();
	}

	boolean isAt(String path) {
		return path.equals(KeyFields.ID) ? property.origin() == MappedProperty.Origin.ID && property.steps().isEmpty()
				: path.equals(String.join(".", property.declared().path()));
	}

	KeyForm form() {
		return Number.class.isAssignableFrom(type) ? KeyForm.NUMBER
				: (type == UUID.class) ? KeyForm.UUID_TEXT : (type == byte[].class) ? KeyForm.BYTES : KeyForm.AS_GIVEN;
	}

	static @Nullable Object keyOf(@Nullable Object value) {
		return (value instanceof Enum<?> constant) ? constant.name() : value;
	}

	/** Refuses a field whose column, as a query reads it, gives another key. */
	void checkEqualsColumn() {
		JdbcMapping mapping = column.getJdbcMapping();
		String difference = null;
		if (mapping.getValueConverter() != null || mapping instanceof CustomType) {
			difference = "has a converter or a custom type";
		}
		else if (property.declared().isTransformed() || !EntityColumns.isReadAsItIs(column)) {
			difference = "is read or written through an SQL expression";
		}
		else if (!keepsItsText(mapping.getJdbcType().getDdlTypeCode())) {
			difference = "is stored in another form, as an ordinal or a UUID's bytes are";
		}
		if (difference != null) {
			throw property.declared()
				.refusal(difference + ", so its keys would differ from those that source.sql or source.column reads",
						"Remove the filter's source.sql, source.catch-up-sql and source.column, which makes the entity the source.");
		}
	}

	private boolean keepsItsText(int sqlType) {
		if (type == byte[].class) {
			return SqlTypes.isBinaryType(sqlType);
		}
		if (Number.class.isAssignableFrom(type)) {
			return SqlTypes.isIntegral(sqlType) || SqlTypes.isNumericOrDecimal(sqlType)
					|| (type != BigDecimal.class && SqlTypes.isCharacterType(sqlType));
		}
		return SqlTypes.isCharacterType(sqlType) || sqlType == SqlTypes.UUID || sqlType == SqlTypes.ENUM
				|| sqlType == SqlTypes.NAMED_ENUM;
	}

}
