package dev.bloomstarter.autoconfigure;

import java.time.Clock;
import java.time.ZoneId;
import java.util.List;

import javax.sql.DataSource;

import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.internal.jpa.DeclaredKeys;
import dev.bloomstarter.internal.jpa.EntityColumns;
import dev.bloomstarter.internal.jpa.EntityFeed;
import dev.bloomstarter.internal.source.Database;
import dev.bloomstarter.internal.source.JdbcSource;
import dev.bloomstarter.internal.source.KeyColumn;
import dev.bloomstarter.internal.source.KeySource;
import org.jspecify.annotations.Nullable;

import org.springframework.beans.factory.ListableBeanFactory;

/** The entities that have a {@code @BloomKey} for the filter. Needs Hibernate. */
final class EntitySourceKind implements SourceKind {

	private final ListableBeanFactory beans;

	private final EntityFeed feed;

	private final Clock clock;

	EntitySourceKind(ListableBeanFactory beans, Clock clock) {
		this.beans = beans;
		this.feed = beans.getBean(BloomJpaAutoConfiguration.FEED, EntityFeed.class);
		this.clock = clock;
	}

	@Override
	public boolean isNamed(MergedProperties filter, Origin origin) {
		return origin == Origin.ANNOTATION && feed.declared().feed(filter.name());
	}

	@Override
	public boolean usesDataSource() {
		return true;
	}

	// The feed checks these filters once Hibernate has started.
	@Override
	public void afterChoice(MergedProperties filter) {
		if (!filter.hasSource()) {
			feed.noteNoSource(filter.name());
		}
		else if (filter.has(Settings.SQL)) {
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
		String name = filter.name();
		DeclaredKeys declared = feed.declared();
		boolean followed = filter.has(Settings.FOLLOW);
		String unstamped = declared.entityWithoutStamp(name);
		if (followed && unstamped != null) {
			throw cannotFollow("source.follow", unstamped);
		}
		String dataSource = SqlSourceKind.dataSource(filter, beans);
		String fingerprint = KeySource.fingerprintOf("entities", declared.describe(name), dataSource,
				followed ? ZoneId.systemDefault().normalized() : null);
		return JdbcSource.ofColumns(() -> columns(name, dataSource, followed), fingerprint, unstamped == null, followed,
				clock, filter.get(Settings.OVERLAP));
	}

	private List<KeyColumn> columns(String filter, @Nullable String dataSource, boolean followed) {
		List<KeyColumn> columns = EntityColumns.of(feed, filter, (own) -> database(dataSource, own));
		for (KeyColumn column : columns) {
			if (followed && column.stamp() == null) {
				throw cannotFollow("bloom.filters." + filter + ".source.follow", "the entity of " + column.label());
			}
		}
		return columns;
	}

	private Database database(@Nullable String named, @Nullable DataSource own) {
		SqlSourceConfiguration.SqlSources sources = beans.getBean(SqlSourceConfiguration.BEAN_NAME,
				SqlSourceConfiguration.SqlSources.class);
		return (named == null && own != null) ? sources.database(own) : sources.database(named);
	}

	private static InvalidSettingException cannotFollow(String setting, String entity) {
		return new InvalidSettingException(setting,
				"is set, but " + entity + " has no field that tells when a row was last written",
				"Give it an Instant with @UpdateTimestamp or @LastModifiedDate and an index on that column, or set source.sql and source.catch-up-sql.");
	}

}
