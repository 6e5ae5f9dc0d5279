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

import org.springframework.beans.factory.BeanFactory;

/** Makes the entities that feed a filter its source. Needs Hibernate. */
final class EntitySourceResolver {

	private final BeanFactory beans;

	private final EntityFeed feed;

	private final Clock clock;

	EntitySourceResolver(BeanFactory beans, Clock clock) {
		this.beans = beans;
		this.feed = beans.getBean(BloomJpaAutoConfiguration.FEED, EntityFeed.class);
		this.clock = clock;
	}

	void noteSqlSource(LayeredProperties filter) {
		feed.noteSqlSource(filter.name());
	}

	/** Returns the source of a filter that has no configured one. */
	@Nullable KeySource resolve(LayeredProperties filter) {
		String name = filter.name();
		DeclaredKeys declared = feed.declared();
		if (!declared.feed(name)) {
			feed.noteNoSource(name);
			return null;
		}
		boolean followed = filter.get((p) -> p.source().follow()) != null;
		String unstamped = declared.entityWithoutStamp(name);
		if (followed && unstamped != null) {
			throw cannotFollow("source.follow", unstamped);
		}
		String dataSource = filter.get((p) -> p.source().dataSource());
		String fingerprint = KeySource.fingerprintOf("entities", declared.describe(name), dataSource,
				followed ? ZoneId.systemDefault().normalized() : null);
		return JdbcSource.ofColumns(() -> columns(name, dataSource, followed), fingerprint, unstamped == null, followed,
				clock, SourceResolver.overlap(filter));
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
