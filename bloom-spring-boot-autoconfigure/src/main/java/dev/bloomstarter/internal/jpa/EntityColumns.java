package dev.bloomstarter.internal.jpa;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

import javax.sql.DataSource;

import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.internal.source.Database;
import dev.bloomstarter.internal.source.KeyColumn;
import dev.bloomstarter.internal.source.Stamp;
import org.hibernate.engine.jdbc.connections.spi.ConnectionProvider;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.metamodel.mapping.BasicValuedModelPart;
import org.hibernate.metamodel.mapping.JdbcMapping;
import org.hibernate.persister.entity.AbstractEntityPersister;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.persister.entity.UnionSubclassEntityPersister;
import org.jspecify.annotations.Nullable;

/**
 * Builds the SQL that reads a filter's fields. A query of Hibernate's own would leave out
 * rows that are soft-deleted, restricted or another tenant's, and they may come back.
 */
public final class EntityColumns {

	// What stands for the table's alias in Hibernate 6 and 7.
	private static final List<String> PLACEHOLDERS = List.of("$PlaceHolder$", "{@}");

	private EntityColumns() {
	}

	/**
	 * Returns a filter's columns, once Hibernate has started.
	 * @param databases finds the database by the entity's data source, if that is known
	 */
	public static List<KeyColumn> of(EntityFeed feed, String filter,
			Function<@Nullable DataSource, Database> databases) {
		// Subclasses share the columns that they inherit.
		Map<List<?>, KeyColumn> columns = new LinkedHashMap<>();
		feed.keysOf(filter).sorted(Comparator.comparing((key) -> key.property().declared().label())).forEach((key) -> {
			KeyColumn column = column(key, databases.apply(dataSource(key)));
			columns.putIfAbsent(Arrays.asList(column.database(), column.key(), column.table(), column.stamp(),
					key.property().declared().member()), column);
		});
		if (columns.isEmpty()) {
			throw new InvalidSettingException("bloom.filters." + filter + ".source",
					"is the entities that have @BloomKey, but Hibernate manages none of them",
					"Add them to a persistence unit of Hibernate's, or set source.sql.");
		}
		return List.copyOf(columns.values());
	}

	private static @Nullable DataSource dataSource(MappedKey key) {
		SessionFactoryImplementor factory = key.property().persister().getFactory();
		if (factory.getSessionFactoryOptions().isMultiTenancyEnabled()) {
			throw key.property()
				.declared()
				.refusal("has a table for each tenant, so the entity cannot be the source",
						"Give the filter a BloomFilterSource bean that reads them all.");
		}
		ConnectionProvider connections = factory.getServiceRegistry().getService(ConnectionProvider.class);
		return (connections != null && connections.isUnwrappableAs(DataSource.class))
				? connections.unwrap(DataSource.class) : null;
	}

	private static KeyColumn column(MappedKey key, Database database) {
		EntityPersister persister = key.property().persister();
		String table = table(persister, key.column());
		return new KeyColumn(key.property().declared().label(), database, expression(key.column(), "k"), table + " k",
				(row) -> read(row, key.column().getJdbcMapping(), persister.getFactory()),
				(key.stamp() != null) ? stamp(key.stamp(), table) : null);
	}

	private static Stamp stamp(MappedStamp stamp, String keyTable) {
		EntityPersister persister = stamp.property().persister();
		String table = table(persister, stamp.column());
		TimeZone zone = persister.getFactory().getSessionFactoryOptions().getJdbcTimeZone();
		boolean apart = !table.equals(keyTable);
		return new Stamp(expression(stamp.column(), apart ? "s" : "k"),
				apart ? join((AbstractEntityPersister) persister, keyTable, table) : "", stamp.kind(),
				(zone != null) ? zone.toZoneId() : null);
	}

	// Only the root's table is sure to have a row.
	private static String join(AbstractEntityPersister persister, String keyTable, String stampTable) {
		String[] left = idColumns(persister, keyTable);
		String[] right = idColumns(persister, stampTable);
		return (stampTable.equals(persister.getIdentifierTableDetails().getTableName()) ? " join " : " left join ")
				+ stampTable + " s on "
				+ IntStream.range(0, left.length)
					.mapToObj((i) -> "k." + left[i] + " = s." + right[i])
					.collect(Collectors.joining(" and "));
	}

	private static String[] idColumns(AbstractEntityPersister persister, String table) {
		return persister.getKeyColumns(IntStream.range(0, persister.getTableSpan())
			.filter((i) -> persister.getTableName(i).equals(table))
			.findFirst()
			.orElseThrow());
	}

	// With a table for each class, an inherited column names the superclass's.
	private static String table(EntityPersister persister, BasicValuedModelPart column) {
		return (persister instanceof UnionSubclassEntityPersister) ? persister.getMappedTableDetails().getTableName()
				: column.getContainingTableExpression();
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
