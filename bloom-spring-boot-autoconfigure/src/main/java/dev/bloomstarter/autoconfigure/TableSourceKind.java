package dev.bloomstarter.autoconfigure;

import java.util.List;

import dev.bloomstarter.internal.source.JdbcSource;
import dev.bloomstarter.internal.source.KeySource;
import dev.bloomstarter.internal.source.SqlNames;

import static dev.bloomstarter.autoconfigure.Refusal.given;
import static dev.bloomstarter.autoconfigure.Settings.COLUMN;
import static dev.bloomstarter.autoconfigure.Settings.TABLE;

/** The column that {@code source.table} and {@code source.column} name. */
record TableSourceKind(DataSources dataSources) implements SourceKind {

	private static final List<Refusal> REFUSALS = List.of(
			given(TABLE, MergedProperties::isTemplate, "is set for a template, whose filters would each hold all rows",
					"Set source.sql, with a condition such as 'where tenant = :id'."),
			given(TABLE, (f) -> SqlNames.parts(f.get(TABLE)).isEmpty(), "is no name of a table",
					"Give one such as users or shop.users."),
			given(COLUMN, (f) -> SqlNames.parts(f.get(COLUMN)).size() != 1, "is no name of a column",
					"Give one such as email. For an expression, use source.sql."));

	// Without a column, the table says which entity is meant.
	@Override
	public boolean isNamed(MergedProperties filter, Origin origin) {
		return origin.gives(filter, TABLE) && filter.has(COLUMN);
	}

	@Override
	public boolean isTable() {
		return true;
	}

	@Override
	public KeySource create(MergedProperties filter) {
		Refusal.check(REFUSALS, filter);
		dataSources.checkExists(TABLE);
		return JdbcSource.ofTable(() -> dataSources.database(filter, null), filter.get(TABLE), filter.get(COLUMN),
				dataSources.options(filter));
	}

}
