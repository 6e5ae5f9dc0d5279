package dev.bloomstarter.internal.jpa;

import java.util.Objects;

import dev.bloomstarter.internal.source.Stamp;
import org.hibernate.metamodel.mapping.BasicValuedModelPart;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.type.SqlTypes;
import org.jspecify.annotations.Nullable;

/** The field that says when an entity was last written, and its column. */
record MappedStamp(MappedProperty property, BasicValuedModelPart column, Stamp.Kind kind) {

	static @Nullable MappedStamp find(Class<?> entity, EntityPersister persister) {
		return Property.stampsOf(entity)
			.map((stamp) -> of(MappedProperty.of(stamp, persister)))
			.filter(Objects::nonNull)
			.findFirst()
			.orElse(null);
	}

	private static @Nullable MappedStamp of(MappedProperty property) {
		if (!(property.part() instanceof BasicValuedModelPart column) || column.isFormula()
				|| column.getJdbcMapping().getValueConverter() != null) {
			return null;
		}
		Stamp.Kind kind = switch (column.getJdbcMapping().getJdbcType().getDefaultSqlTypeCode()) {
			case SqlTypes.TIMESTAMP_UTC, SqlTypes.TIMESTAMP_WITH_TIMEZONE, SqlTypes.INSTANT, SqlTypes.OFFSET_DATE_TIME,
					SqlTypes.ZONED_DATE_TIME ->
				Stamp.Kind.INSTANT;
			case SqlTypes.TIMESTAMP, SqlTypes.LOCAL_DATE_TIME -> Stamp.Kind.LOCAL;
			case SqlTypes.BIGINT, SqlTypes.NUMERIC, SqlTypes.DECIMAL -> Stamp.Kind.MILLISECONDS;
			default -> null;
		};
		return (kind != null) ? new MappedStamp(property, column, kind) : null;
	}

}
