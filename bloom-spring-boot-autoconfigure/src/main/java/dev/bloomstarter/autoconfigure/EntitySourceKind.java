package dev.bloomstarter.autoconfigure;

import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.internal.jpa.EntityColumns;
import dev.bloomstarter.internal.jpa.EntityFeed;
import dev.bloomstarter.internal.source.JdbcSource;
import dev.bloomstarter.internal.source.KeySource;

import static dev.bloomstarter.autoconfigure.Settings.CATCH_UP_SQL;
import static dev.bloomstarter.autoconfigure.Settings.COLUMN;
import static dev.bloomstarter.autoconfigure.Settings.DATA_SOURCE;
import static dev.bloomstarter.autoconfigure.Settings.SQL;
import static dev.bloomstarter.autoconfigure.Settings.TABLE;

/** The entities that have a {@code @BloomKey} for the filter. Needs Hibernate. */
record EntitySourceKind(EntityFeed feed, DataSources dataSources) implements SourceKind {

	@Override
	public boolean isNamed(MergedProperties filter, Origin origin) {
		return origin == Origin.ANNOTATION && feed.declared().feed(filter.name());
	}

	@Override
	public boolean isTable() {
		return true;
	}

	// The feed checks these filters once Hibernate has started.
	@Override
	public void afterChoice(MergedProperties filter) {
		if (filter.has(TABLE)) {
			feed.noteTable(filter.name(), filter.get(TABLE));
		}
		if (!filter.hasSource()) {
			feed.noteNoSource(filter.name());
		}
		else if (filter.has(SQL) || filter.has(CATCH_UP_SQL) || (filter.has(TABLE) && filter.has(COLUMN))) {
			feed.noteSqlSource(filter.name());
		}
	}

	@Override
	public KeySource create(MergedProperties filter) {
		if (filter.isTemplate()) {
			throw new InvalidSettingException("template",
					"is true for a filter that @BloomKey feeds, which knows no id",
					"Remove the annotation, set source.sql with :id, and add the keys yourself.");
		}
		return JdbcSource.ofEntities(
				() -> EntityColumns.of(feed, filter.name(), filter.has(DATA_SOURCE),
						(own) -> dataSources.database(filter, own)),
				feed.declared().describe(filter.name()) + filter.find(TABLE), dataSources.options(filter));
	}

}
