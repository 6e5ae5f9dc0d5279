package dev.bloomstarter.autoconfigure;

import java.time.Clock;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

import dev.bloomstarter.BloomFilterSource;
import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.internal.settings.SourceSettings;
import dev.bloomstarter.internal.settings.TestSettings;
import dev.bloomstarter.internal.source.BeanSource;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.core.env.Environment;

/**
 * Rewrites a filter's properties for a test. Whatever would store, share or change it in
 * the background is taken as not given.
 */
final class TestProperties {

	private static final Log logger = LogFactory.getLog(TestProperties.class);

	// A test always reads its source whole, maybe from another kind of database.
	private static final List<String> IGNORED = List.of("backend", "journal", "max-staleness", "snapshot.refresh",
			"source.follow", "source.catch-up-sql", "source.cursor-sql", "rebuild.cron");

	private final TestSettings test;

	private final Environment environment;

	private final SourceResolver sources;

	private final Clock clock;

	TestProperties(TestSettings test, Environment environment, SourceResolver sources, Clock clock) {
		this.test = test;
		this.environment = environment;
		this.sources = sources;
		this.clock = clock;
	}

	LayeredProperties rewrite(LayeredProperties filter) {
		Set<String> ignored = new HashSet<>(IGNORED);
		if (!isPrebuilt(filter)) {
			ignored.add("snapshot");
		}
		return PropertiesReader.without(ignored, filter.name(), environment);
	}

	// Only a snapshot that is never written can stand in for expected-insertions.
	private static boolean isPrebuilt(LayeredProperties filter) {
		return filter.get((p) -> p.snapshot().readOnly(), false)
				|| filter.get(FilterProperties::expectedInsertions) == null
				|| filter.get((p) -> p.snapshot().location(), "").strip().startsWith("classpath:");
	}

	/** Returns the filter's source, or an empty one in its place. */
	@Nullable SourceSettings source(LayeredProperties filter) {
		try {
			SourceSettings source = sources.resolve(filter);
			return (source == null || test.loadSources()) ? source : empty();
		}
		catch (InvalidSettingException ex) {
			if (test.loadSources() && !isSlice()) {
				throw ex;
			}
			logger.info("Bloom filter '" + filter.name() + "' starts empty in this test: " + ex.setting() + " "
					+ ex.problem());
			return empty();
		}
	}

	// A slice leaves out beans that the whole application has.
	private boolean isSlice() {
		return !environment.getProperty(EnableAutoConfiguration.ENABLED_OVERRIDE_PROPERTY, Boolean.class, true);
	}

	// With it, the code under test can still rebuild, suspend and resume.
	private SourceSettings empty() {
		Duration ample = Duration.ofMinutes(1);
		return new SourceSettings(new BeanSource("", () -> (BloomFilterSource) (sink) -> {
		}, clock, ample), null, ample, ample, null, ample, null);
	}

}
