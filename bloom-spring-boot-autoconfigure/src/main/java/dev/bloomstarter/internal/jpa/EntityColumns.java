package dev.bloomstarter.internal.jpa;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

import javax.sql.DataSource;

import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.internal.source.Database;
import dev.bloomstarter.internal.source.KeyColumn;
import org.hibernate.engine.jdbc.connections.spi.ConnectionProvider;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.metamodel.mapping.BasicValuedModelPart;
import org.hibernate.metamodel.mapping.JdbcMapping;
import org.jspecify.annotations.Nullable;

import org.springframework.beans.BeanWrapper;
import org.springframework.beans.PropertyAccessorFactory;

/**
 * Builds the SQL that reads a filter's fields. A query of Hibernate's own would leave out
 * rows that are soft-deleted, restricted or another tenant's, and they may come back.
 */
public final class EntityColumns {

	// What stands for the table's alias in Hibernate 6 and 7.
	private static final List<String> PLACEHOLDERS = List.of("$PlaceHolder$", "{@}");

	// By name, since Hibernate 6 has neither.
	private static final List<String> TENANT_MAPPERS = List.of("tenantSchemaMapper", "tenantCredentialsMapper");

	private EntityColumns() {
	}

	/**
	 * Returns a filter's columns, once Hibernate has started.
	 * @param hasDataSource whether {@code source.data-source} is set
	 * @param databases finds the database by the entity's data source, if that is known
	 */
	public static Map<KeyColumn, Database> of(EntityFeed feed, String filter, boolean hasDataSource,
			Function<@Nullable DataSource, Database> databases) {
		List<MappedKey> keys = feed.keysOf(filter)
			.sorted(Comparator.comparing((key) -> key.property().declared().label()))
			.toList();
		if (keys.isEmpty()) {
			throw new InvalidSettingException("bloom.filters." + filter + ".source",
					"is the entities that have @BloomKey, but Hibernate manages none of them",
					"Add them to a persistence unit of Hibernate's, or set source.table and source.column.");
		}
		// Subclasses share the columns that they inherit.
		Set<List<?>> seen = new HashSet<>();
		Map<KeyColumn, Database> columns = new LinkedHashMap<>();
		keys.stream().filter(feed::isInNamedTable).forEach((key) -> {
			Database database = databases.apply(hasDataSource ? null : dataSource(key));
			KeyColumn column = column(key);
			if (seen.add(List.of(database, column.key(), column.table(), key.property().declared().member()))) {
				columns.put(column, database);
			}
		});
		if (columns.isEmpty()) {
			throw new InvalidSettingException("bloom.filters." + filter + ".source.table",
					"is the table of no entity that has the filter's @BloomKey", "Name one of "
							+ keys.stream().map(MappedKey::table).distinct().toList() + ", or set source.column too.");
		}
		return columns;
	}

	private static @Nullable DataSource dataSource(MappedKey key) {
		SessionFactoryImplementor factory = key.property().persister().getFactory();
		BeanWrapper options = PropertyAccessorFactory.forBeanPropertyAccess(factory.getSessionFactoryOptions());
		if (factory.getSessionFactoryOptions().isMultiTenancyEnabled() || TENANT_MAPPERS.stream()
			.anyMatch((mapper) -> options.isReadableProperty(mapper) && options.getPropertyValue(mapper) != null)) {
			throw key.property()
				.declared()
				.refusal("has a table for each tenant, so the entity cannot be the source",
						"Give the filter a BloomFilterSource bean that reads them all, or name a DataSource that has all rows in source.data-source.");
		}
		ConnectionProvider connections = factory.getServiceRegistry().getService(ConnectionProvider.class);
		return (connections != null && connections.isUnwrappableAs(DataSource.class))
				? connections.unwrap(DataSource.class) : null;
	}

	private static KeyColumn column(MappedKey key) {
		return new KeyColumn(key.table(), key.column().getSelectionExpression(), expression(key.column(), "k"),
				new KeyColumn.Field(key.property().declared().label(), key.form(),
						(row) -> read(row, key.column().getJdbcMapping(), key.property().persister().getFactory())));
	}

	static boolean isReadAsItIs(BasicValuedModelPart column) {
		return expression(column, "k").equals("k." + column.getSelectionExpression());
	}

	private static String expression(BasicValuedModelPart column, String alias) {
		String expression = column.getCustomReadExpression();
		if (expression == null) {
			return alias + "." + column.getSelectionExpression();
		}
		for (String placeholder : PLACEHOLDERS) {
			expression = expression.replace(placeholder, alias);
		}
		return expression;
	}

	private static @Nullable Object read(ResultSet row, JdbcMapping mapping, SessionFactoryImplementor factory)
			throws SQLException {
		Object stored = mapping.getJdbcValueExtractor().extract(row, 1, factory.getWrapperOptions());
		return MappedKey.keyOf(mapping.convertToDomainValue(stored));
	}

}
