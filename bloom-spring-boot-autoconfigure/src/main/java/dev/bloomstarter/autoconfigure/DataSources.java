package dev.bloomstarter.autoconfigure;

import java.util.List;
import java.util.regex.Pattern;

import javax.sql.DataSource;

import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.internal.source.Database;
import dev.bloomstarter.internal.source.Pace;
import dev.bloomstarter.internal.source.SqlOptions;
import org.jspecify.annotations.Nullable;

import org.springframework.beans.factory.ListableBeanFactory;

import static dev.bloomstarter.autoconfigure.Refusal.given;
import static dev.bloomstarter.autoconfigure.Refusal.missing;
import static dev.bloomstarter.autoconfigure.Settings.CATCH_UP_SQL;
import static dev.bloomstarter.autoconfigure.Settings.CURSOR_SQL;
import static dev.bloomstarter.autoconfigure.Settings.DATA_SOURCE;
import static dev.bloomstarter.autoconfigure.Settings.FOLLOW;
import static dev.bloomstarter.autoconfigure.Settings.MAX_STALENESS;
import static dev.bloomstarter.autoconfigure.Settings.OVERLAP;

/**
 * What the kinds of table source share: their settings, and the way to their database.
 */
record DataSources(ListableBeanFactory beans) {

	private static final Pattern SINCE = Pattern.compile("(?<!:):since\\b");

	private static final List<Refusal> REFUSALS = List.of(
			missing(CATCH_UP_SQL, (f) -> f.has(CURSOR_SQL), "is missing, though source.cursor-sql is given",
					"Add the query for the keys since :since."),
			given(CATCH_UP_SQL, (f) -> !SINCE.matcher(f.get(CATCH_UP_SQL)).find(), "does not use the parameter :since",
					"Add a condition such as 'where changed_at >= :since'."));

	/** Refuses a setting that names a table, if there is no database. */
	void checkExists(Setting<?> setting) {
		if (!beans.containsBean(SqlSourceConfiguration.BEAN_NAME) || names().isEmpty()) {
			throw new InvalidSettingException(setting.name(), "is set, but the application has no DataSource",
					"Add spring-boot-starter-jdbc and a driver, or use a BloomFilterSource bean.");
		}
	}

	SqlOptions options(MergedProperties filter) {
		Refusal.check(REFUSALS, filter);
		String name = filter.find(DATA_SOURCE);
		if (name != null && !(beans.containsBean(name) && beans.isTypeMatch(name, DataSource.class))) {
			throw new InvalidSettingException(DATA_SOURCE.name(), "is " + name + ", which is no DataSource bean",
					"Name one of " + names() + ".");
		}
		return new SqlOptions(filter.find(CATCH_UP_SQL), filter.find(CURSOR_SQL), name, filter.get(OVERLAP),
				filter.followsRecentKeys() ? new Pace(filter.get(FOLLOW), filter.get(MAX_STALENESS)) : null);
	}

	/**
	 * Returns a filter's database, once the schema is there.
	 * @param ofEntity what it reads unless {@code source.data-source} is set
	 */
	Database database(MergedProperties filter, @Nullable DataSource ofEntity) {
		return beans.getBean(SqlSourceConfiguration.BEAN_NAME, SqlSourceConfiguration.SqlSources.class)
			.database(filter.name(), filter.find(DATA_SOURCE), ofEntity);
	}

	private List<String> names() {
		return List.of(beans.getBeanNamesForType(DataSource.class, true, false));
	}

}
