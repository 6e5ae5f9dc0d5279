package dev.bloomstarter.autoconfigure;

import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.StreamSupport;

import dev.bloomstarter.BloomFilterSource;
import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.autoconfigure.SourceKind.Origin;
import dev.bloomstarter.internal.settings.TestSettings;
import dev.bloomstarter.internal.source.BeanSource;
import dev.bloomstarter.internal.source.KeySource;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.PropertySourcesPlaceholdersResolver;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.env.OriginTrackedMapPropertySource;
import org.springframework.core.env.Environment;

import static dev.bloomstarter.autoconfigure.Settings.*;

/**
 * Rewrites a filter's properties for a test. Whatever would store, share or change it in
 * the background is taken as not given.
 *
 * @param ofEntities the filters that a {@code @BloomKey} declares
 */
record TestProperties(TestSettings test, Environment environment, Sources sources, Clock clock,
		Set<String> ofEntities) {

	private static final Log logger = LogFactory.getLog(TestProperties.class);

	MergedProperties rewrite(MergedProperties chosen) {
		// A slice may leave Hibernate out.
		MergedProperties given = (!chosen.hasSource() && ofEntities.contains(chosen.name())) ? withEmptySource(chosen)
				: chosen;
		// A test always reads its source whole, maybe from another kind of database.
		MergedProperties filter = given
			.ignoring("backend", "journal", "max-staleness", "snapshot.refresh", "source.follow", "source.catch-up-sql",
					"source.cursor-sql", "rebuild.cron")
			.with(TRUST_ADDS, true)
			.with(VERIFY, false)
			.with(AUDIT_RATE, 0.0);
		if (!isPrebuilt(given)) {
			filter = filter.ignoring("snapshot");
		}
		filter = filter.with(GRACE, grace(filter.name()));
		return needsEmptySource(filter) ? withEmptySource(filter) : filter;
	}

	private MergedProperties withEmptySource(MergedProperties filter) {
		return filter.ignoring("source").withSource(new Empty(clock), Origin.OWN_SETTING);
	}

	// Without a source, only a snapshot that is never written can stand in for a size.
	private static boolean isPrebuilt(MergedProperties filter) {
		return filter.get(READ_ONLY) || !(filter.has(EXPECTED_INSERTIONS) || filter.hasSource())
				|| (filter.has(SNAPSHOT_LOCATION) && filter.location(SNAPSHOT_LOCATION).startsWith("classpath:"));
	}

	// A test should not wait for as long as the application's own files say.
	private Duration grace(String filter) {
		List<ConfigurationPropertySource> outsideFiles = StreamSupport
			.stream(ConfigurationPropertySources.get(environment).spliterator(), false)
			.filter((source) -> !(source.getUnderlyingSource() instanceof OriginTrackedMapPropertySource))
			.toList();
		Binder binder = new Binder(outsideFiles, new PropertySourcesPlaceholdersResolver(environment));
		ConfigurationPropertyName own = ConfigurationPropertyName.adapt("bloom.filters." + filter + "." + GRACE.name(),
				'.');
		return binder.bind(own, Bindable.of(Duration.class))
			.orElseGet(
					() -> binder.bind("bloom.defaults." + GRACE.name(), Duration.class).orElseGet(() -> Duration.ZERO));
	}

	private boolean needsEmptySource(MergedProperties filter) {
		try {
			return sources.resolve(filter) != null && !test.loadSources();
		}
		catch (InvalidSettingException ex) {
			if (test.loadSources() && !isSlice()) {
				throw ex;
			}
			logger.info("Bloom filter '" + filter.name() + "' starts empty in this test: " + ex.setting() + " "
					+ ex.problem());
			return true;
		}
	}

	// A slice leaves out beans that the whole application has.
	private boolean isSlice() {
		return !environment.getProperty(EnableAutoConfiguration.ENABLED_OVERRIDE_PROPERTY, Boolean.class, true);
	}

	/**
	 * A source with no keys, so that the code under test can still rebuild and resume.
	 */
	private record Empty(Clock clock) implements SourceKind {

		@Override
		public boolean isNamed(MergedProperties filter, Origin origin) {
			return false;
		}

		@Override
		public KeySource create(MergedProperties filter) {
			return new BeanSource("", () -> (BloomFilterSource) (sink) -> {
			}, clock, Duration.ZERO);
		}

	}

}
