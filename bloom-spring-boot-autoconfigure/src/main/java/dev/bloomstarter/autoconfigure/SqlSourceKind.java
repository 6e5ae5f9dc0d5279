package dev.bloomstarter.autoconfigure;

import java.util.List;

import dev.bloomstarter.internal.source.JdbcSource;
import dev.bloomstarter.internal.source.KeySource;
import dev.bloomstarter.internal.source.SqlOptions;
import dev.bloomstarter.internal.source.UserQuery;

import static dev.bloomstarter.autoconfigure.Refusal.given;
import static dev.bloomstarter.autoconfigure.Settings.CATCH_UP_SQL;
import static dev.bloomstarter.autoconfigure.Settings.SQL;

/** The query in {@code source.sql}. */
record SqlSourceKind(DataSources dataSources) implements SourceKind {

	private static final List<Refusal> REFUSALS = List.of(withoutId(SQL), withoutId(CATCH_UP_SQL));

	// Each filter would hold the keys of all ids, or of a routing DataSource's default.
	private static Refusal withoutId(Setting<String> query) {
		return given(query, (f) -> f.isTemplate() && !UserQuery.usesId(f.get(query)), "does not use the parameter :id",
				"Add a condition such as 'where tenant = :id'. If each id has a database or a schema of its own, declare a TemplateBloomFilterSource bean instead.");
	}

	@Override
	public boolean isNamed(MergedProperties filter, Origin origin) {
		return origin.gives(filter, SQL);
	}

	@Override
	public boolean isTable() {
		return true;
	}

	@Override
	public KeySource create(MergedProperties filter) {
		SqlOptions options = dataSources.options(filter);
		dataSources.checkExists(SQL);
		Refusal.check(REFUSALS, filter);
		return JdbcSource.ofQuery(() -> dataSources.database(filter, null), filter.get(SQL), options);
	}

}
