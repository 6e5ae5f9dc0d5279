package dev.bloomstarter.autoconfigure;

import static dev.bloomstarter.autoconfigure.Settings.*;
import java.util.List;
import java.util.regex.Pattern;

import javax.sql.DataSource;

import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.internal.source.JdbcSource;
import dev.bloomstarter.internal.source.KeySource;
import dev.bloomstarter.internal.source.SqlQueries;
import org.jspecify.annotations.Nullable;

import org.springframework.beans.factory.ListableBeanFactory;

import static dev.bloomstarter.autoconfigure.Refusal.given;
import static dev.bloomstarter.autoconfigure.Refusal.missing;

/** The query in {@code source.sql}. */
final class SqlSourceKind implements SourceKind {

	private static final Pattern SINCE = Pattern.compile("(?<!:):since\\b");

	private final ListableBeanFactory beans;

	private final List<Refusal> refusals;

	SqlSourceKind(ListableBeanFactory beans) {
		this.beans = beans;
		this.refusals = List.of(
				missing(CATCH_UP_SQL, (f) -> f.has(CURSOR_SQL), "is missing, though source.cursor-sql is given",
						"Add the query for the keys since :since."),
				given(CATCH_UP_SQL, (f) -> !SINCE.matcher(f.get(CATCH_UP_SQL)).find(),
						"does not use the parameter :since", "Add a condition such as 'where changed_at >= :since'."),
				given(SQL, (f) -> !beans.containsBean(SqlSourceConfiguration.BEAN_NAME) || dataSources(beans).isEmpty(),
						"is set, but the application has no DataSource",
						"Add spring-boot-starter-jdbc and a driver, or use a BloomFilterSource bean."),
				withoutId(SQL), withoutId(CATCH_UP_SQL));
	}

	// A load runs on a thread that knows no tenant, so a DataSource that routes by one
	// would fill every filter from its default, and each would miss its own keys.
	private static Refusal withoutId(Setting<String> query) {
		return given(query, (f) -> f.isTemplate() && !SqlQueries.usesId(f.get(query)), "does not use the parameter :id",
				"Add a condition such as 'where tenant = :id'. If each id has a database or a schema of its own, declare a TemplateBloomFilterSource bean instead.");
	}

	@Override
	public boolean isNamed(MergedProperties filter, Origin origin) {
		return origin.gives(filter, SQL);
	}

	@Override
	public boolean usesDataSource() {
		return true;
	}

	@Override
	public KeySource create(MergedProperties filter) {
		Refusal.check(refusals, filter);
		String name = dataSource(filter, beans);
		SqlQueries queries = new SqlQueries(filter.get(SQL), filter.find(CATCH_UP_SQL), filter.find(CURSOR_SQL), name);
		boolean followed = filter.has(FOLLOW);
		return JdbcSource
			.ofQueries(() -> beans.getBean(SqlSourceConfiguration.BEAN_NAME, SqlSourceConfiguration.SqlSources.class)
				.database(name), queries, followed, filter.get(Settings.OVERLAP));
	}

	/** Returns {@code source.data-source}, and refuses a name that is no such bean's. */
	static @Nullable String dataSource(MergedProperties filter, ListableBeanFactory beans) {
		String name = filter.find(DATA_SOURCE);
		if (name != null && !(beans.containsBean(name) && beans.isTypeMatch(name, DataSource.class))) {
			throw new InvalidSettingException(DATA_SOURCE.name(), "is " + name + ", which is no DataSource bean",
					"Name one of " + dataSources(beans) + ".");
		}
		return name;
	}

	private static List<String> dataSources(ListableBeanFactory beans) {
		return List.of(beans.getBeanNamesForType(DataSource.class, true, false));
	}

}
