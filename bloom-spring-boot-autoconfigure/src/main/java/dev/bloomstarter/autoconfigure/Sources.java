package dev.bloomstarter.autoconfigure;

import java.time.Clock;
import java.util.ArrayList;
import java.util.List;

import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.autoconfigure.MergedProperties.ChosenSource;
import dev.bloomstarter.autoconfigure.SourceKind.Origin;
import dev.bloomstarter.internal.jpa.EntityFeed;
import dev.bloomstarter.internal.settings.FollowSettings;
import dev.bloomstarter.internal.settings.SourceSettings;
import dev.bloomstarter.internal.settings.SourceSettings.OnRestore;
import dev.bloomstarter.internal.source.KeySource;
import org.jspecify.annotations.Nullable;

import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.core.io.ResourceLoader;

import static dev.bloomstarter.autoconfigure.Settings.*;

/** Chooses each filter's kind of source, and resolves the source's settings. */
final class Sources {

	private final List<SourceKind> kinds = new ArrayList<>();

	private final Clock clock;

	Sources(ListableBeanFactory beans, ResourceLoader resources, Clock clock) {
		this.clock = clock;
		kinds.add(new SqlSourceKind(new DataSources(beans)));
		kinds.add(new TableSourceKind(new DataSources(beans)));
		kinds.add(new ListSourceKind(resources));
		kinds.add(new BeanSourceKind(beans, clock));
		if (beans.containsBeanDefinition(BloomJpaAutoConfiguration.FEED)) {
			kinds.add(new EntitySourceKind(beans.getBean(BloomJpaAutoConfiguration.FEED, EntityFeed.class),
					new DataSources(beans)));
		}
		kinds.addAll(beans.getBeansOfType(SourceKind.class, true, false).values());
	}

	/** Returns the filter with its kind of source, if it has one. */
	MergedProperties choose(MergedProperties filter) {
		MergedProperties chosen = withFirstNamed(filter);
		kinds.forEach((kind) -> kind.afterChoice(chosen));
		return chosen;
	}

	private MergedProperties withFirstNamed(MergedProperties filter) {
		for (Origin origin : Origin.values()) {
			List<SourceKind> named = kinds.stream().filter((kind) -> kind.isNamed(filter, origin)).toList();
			if (named.size() > 1) {
				throw new InvalidSettingException("source", "has more than one of bean, table, sql and location",
						"Keep one.");
			}
			if (!named.isEmpty()) {
				return filter.withSource(named.get(0), origin);
			}
		}
		return filter;
	}

	@Nullable SourceSettings resolve(MergedProperties filter) {
		Refusal.check(Refusals.OF_SOURCES, filter);
		ChosenSource source = filter.source();
		return (source != null) ? resolve(filter, source.kind().create(filter)) : null;
	}

	SourceSettings resolve(MergedProperties filter, KeySource keys) {
		boolean follows = filter.followsRecentKeys();
		if (follows && !keys.canCatchUp()) {
			throw new InvalidSettingException(FOLLOW.name(), "is set, but the source cannot list its recent keys",
					"Name a table, or use an IncrementalBloomFilterSource bean.");
		}
		boolean table = filter.hasTableSource();
		// Others may have written to a table since a clean stop.
		OnRestore onRestore = (table && (follows || !filter.has(ON_RESTORE))) ? OnRestore.ALWAYS
				: filter.find(ON_RESTORE);
		return new SourceSettings(keys, onRestore, filter.get(TIMEOUT), filter.get(OVERLAP),
				filter.cron(REBUILD_CRON, clock), filter.get(GRACE),
				follows ? new FollowSettings(filter.get(FOLLOW), filter.get(MAX_STALENESS)) : null, table,
				table && filter.get(VERIFY));
	}

	void checkAllAreUsed() {
		kinds.forEach(SourceKind::checkAllAreUsed);
	}

}
