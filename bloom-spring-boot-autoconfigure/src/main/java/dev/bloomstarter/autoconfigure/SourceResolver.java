package dev.bloomstarter.autoconfigure;

import java.time.Clock;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import javax.sql.DataSource;

import dev.bloomstarter.BloomFilterSource;
import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.TemplateBloomFilterSource;
import dev.bloomstarter.internal.settings.FollowSettings;
import dev.bloomstarter.internal.settings.Schedule;
import dev.bloomstarter.internal.settings.SourceSettings;
import dev.bloomstarter.internal.source.BeanSource;
import dev.bloomstarter.internal.source.JdbcSource;
import dev.bloomstarter.internal.source.KeySource;
import dev.bloomstarter.internal.source.SqlQueries;
import org.jspecify.annotations.Nullable;

import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.core.Conventions;
import org.springframework.core.io.ResourceLoader;
import org.springframework.util.StringUtils;

/**
 * Finds each filter's source. It creates none of the application's beans while it does: a
 * source may depend on beans that inject the filter.
 */
final class SourceResolver {

	private static final Duration DEFAULT_OVERLAP = Duration.ofMinutes(5);

	private static final Duration DEFAULT_GRACE = Duration.ofSeconds(30);

	private static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(10);

	private static final Pattern SINCE = Pattern.compile("(?<!:):since\\b");

	private final ListableBeanFactory beans;

	private final ResourceLoader resourceLoader;

	private final Clock clock;

	private final List<String> sourceBeans;

	private final @Nullable EntitySourceResolver entities;

	private final Set<String> usedBeans = new HashSet<>();

	SourceResolver(ListableBeanFactory beans, ResourceLoader resourceLoader, Clock clock) {
		this.beans = beans;
		this.resourceLoader = resourceLoader;
		this.clock = clock;
		this.sourceBeans = Stream.of(BloomFilterSource.class, TemplateBloomFilterSource.class)
			.flatMap((type) -> Stream.of(beans.getBeanNamesForType(type, true, false)))
			.filter((name) -> !ScopedProxyUtils.isScopedTarget(name))
			.toList();
		this.entities = beans.containsBeanDefinition(BloomJpaAutoConfiguration.FEED)
				? new EntitySourceResolver(beans, clock) : null;
	}

	static Duration overlap(LayeredProperties filter) {
		return filter.duration("source.overlap", (p) -> p.source().overlap(), DEFAULT_OVERLAP);
	}

	@Nullable SourceSettings resolve(LayeredProperties filter) {
		KeySource source = source(filter);
		Schedule rebuilds = filter.cron("rebuild.cron", (p) -> p.rebuild().cron(), clock);
		if (source == null) {
			checkExpectsNoSource(filter.own());
		}
		FollowSettings follow = FollowResolver.resolve(filter, source);
		if (source == null) {
			return null;
		}
		return new SourceSettings(source, filter.get((p) -> p.source().onRestore()),
				filter.positiveDuration("source.timeout", (p) -> p.source().timeout(), DEFAULT_TIMEOUT),
				filter.duration("source.overlap", (p) -> p.source().overlap(), DEFAULT_OVERLAP), rebuilds,
				filter.duration("rebuild.grace", (p) -> p.rebuild().grace(), DEFAULT_GRACE), follow);
	}

	// Such a setting most likely means that a source was meant and is not found.
	private static void checkExpectsNoSource(FilterProperties own) {
		Map<String, @Nullable Object> settings = new LinkedHashMap<>();
		settings.put("source.follow", own.source().follow());
		settings.put("source.on-restore", own.source().onRestore());
		settings.put("source.timeout", own.source().timeout());
		settings.put("source.overlap", own.source().overlap());
		settings.put("source.charset", own.source().charset());
		settings.put("source.trim", own.source().trim());
		settings.put("rebuild.cron", own.rebuild().cron());
		settings.put("rebuild.grace", own.rebuild().grace());
		settings.forEach((setting, value) -> {
			if (value != null && !"".equals(value)) {
				throw new InvalidSettingException(setting, "is set, but the filter has no source",
						"Set source.sql or source.location, declare a BloomFilterSource bean, or put @BloomKey on an entity's field.");
			}
		});
	}

	/** Refuses a source that feeds no filter, whose filter would pass for empty. */
	void checkAllBeansAreUsed() {
		for (String bean : sourceBeans) {
			if (!usedBeans.contains(bean)) {
				throw new InvalidSettingException("bloom.filters.<name>.source.bean",
						"names the BloomFilterSource bean '" + bean + "' for no filter",
						"Set it for the filter that the bean feeds, or name the bean after that filter, as in emailsSource.");
			}
		}
	}

	private @Nullable KeySource source(LayeredProperties filter) {
		LayeredProperties chosen = filter.choice((p) -> p.source().bean(), (p) -> p.source().sql(),
				(p) -> p.source().location());
		String conventional = Conventions.attributeNameToPropertyName(filter.name()) + "Source";
		if (sourceBeans.contains(conventional)) {
			// Such a bean is the filter's own choice, so the defaults do not apply.
			chosen = new LayeredProperties(filter.name(), filter.own(), filter.own());
		}
		String bean = chosen.get((p) -> p.source().bean());
		String sql = chosen.get((p) -> p.source().sql());
		String catchUpSql = chosen.get((p) -> p.source().catchUpSql());
		String location = chosen.location((p) -> p.source().location());
		if (Stream.of(bean, sql, location).filter(Objects::nonNull).count() > 1) {
			throw new InvalidSettingException("source", "has more than one of bean, sql and location", "Keep one.");
		}
		if (location == null) {
			ListResolver.checkExpectsNoList(filter.own().source());
		}
		String cursorSql = chosen.get((p) -> p.source().cursorSql());
		if (sql != null) {
			if (entities != null) {
				entities.noteSqlSource(filter);
			}
			// These two suit many filters, so they are inherited even beside a filter's
			// own query.
			return sql(overlap(filter),
					new SqlQueries(sql, catchUpSql,
							(catchUpSql != null) ? filter.get((p) -> p.source().cursorSql()) : cursorSql,
							filter.get((p) -> p.source().dataSource())),
					filter.get((p) -> p.source().follow()) != null);
		}
		boolean configured = location != null || bean != null || sourceBeans.contains(conventional);
		KeySource entitySource = (!configured && entities != null) ? entities.resolve(filter) : null;
		if (catchUpSql != null || StringUtils.hasText(filter.own().source().cursorSql())
				|| (entitySource == null && StringUtils.hasText(filter.own().source().dataSource()))) {
			throw new InvalidSettingException("source.sql",
					"is missing, though source." + ((catchUpSql != null) ? "catch-up-sql"
							: (cursorSql != null) ? "cursor-sql" : "data-source") + " is given",
					"Add the query for all keys.");
		}
		if (entitySource != null) {
			checkDataSource(filter.get((p) -> p.source().dataSource()));
			return entitySource;
		}
		if (location != null) {
			return ListResolver.source(filter, location, resourceLoader);
		}
		return configured ? bean((bean != null) ? bean : conventional, overlap(filter)) : null;
	}

	private KeySource bean(String name, Duration overlap) {
		if (!sourceBeans.contains(name)) {
			throw new InvalidSettingException("source.bean", "is " + name + ", which is no BloomFilterSource bean",
					"Declare that bean, or name one of " + sourceBeans + ".");
		}
		usedBeans.add(name);
		return new BeanSource(name, () -> beans.getBean(name), clock, overlap);
	}

	private KeySource sql(Duration overlap, SqlQueries queries, boolean followed) {
		String catchUpSql = queries.catchUp();
		if (catchUpSql == null && queries.cursor() != null) {
			throw new InvalidSettingException("source.catch-up-sql", "is missing, though source.cursor-sql is given",
					"Add the query for the keys since :since.");
		}
		if (catchUpSql != null && !SINCE.matcher(catchUpSql).find()) {
			throw new InvalidSettingException("source.catch-up-sql", "does not use the parameter :since",
					"Add a condition such as 'where changed_at >= :since'.");
		}
		if (!beans.containsBean(SqlSourceConfiguration.BEAN_NAME) || dataSources().isEmpty()) {
			throw new InvalidSettingException("source.sql", "is set, but the application has no DataSource",
					"Add spring-boot-starter-jdbc and a driver, or use a BloomFilterSource bean.");
		}
		String name = queries.dataSource();
		checkDataSource(name);
		return JdbcSource
			.ofQueries(() -> beans.getBean(SqlSourceConfiguration.BEAN_NAME, SqlSourceConfiguration.SqlSources.class)
				.database(name), queries, followed, overlap);
	}

	private void checkDataSource(@Nullable String name) {
		if (name != null && !(beans.containsBean(name) && beans.isTypeMatch(name, DataSource.class))) {
			throw new InvalidSettingException("source.data-source", "is " + name + ", which is no DataSource bean",
					"Name one of " + dataSources() + ".");
		}
	}

	private List<String> dataSources() {
		return List.of(beans.getBeanNamesForType(DataSource.class, true, false));
	}

}
