package dev.bloomstarter.autoconfigure;

import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.Set;

import dev.bloomstarter.internal.settings.TestSettings;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import org.springframework.boot.env.OriginTrackedMapPropertySource;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.test.context.support.TestPropertySourceUtils;

import static org.assertj.core.api.Assertions.assertThat;

class TestPropertiesTests {

	@ParameterizedTest
	@CsvSource(delimiter = '|', textBlock = """
			                                 |                                  | true  | PT0S
			                                 |                                  | false | PT0S
			bloom.defaults.rebuild.grace     |                                  | true  | PT0S
			bloom.filters.keys.rebuild.grace |                                  | true  | PT0S
			bloom.defaults.rebuild.grace     | bloom.filters.keys.rebuild.grace | true  | PT2S
			bloom.filters.keys.rebuild.grace | bloom.defaults.rebuild.grace     | true  | PT2S
			                                 | bloom.filters.keys.rebuild.grace | false | PT2S
			""")
	void theGraceIsZeroUnlessTheTestSetsIt(String inApplication, String inTest, boolean loadSources, Duration grace) {
		try (GenericApplicationContext context = new GenericApplicationContext()) {
			context.refresh();
			ConfigurableEnvironment environment = context.getEnvironment();
			TestPropertySourceUtils.addInlinedPropertiesToEnvironment(environment,
					"bloom.filters.keys.source.location=keys.txt");
			if (inApplication != null) {
				environment.getPropertySources()
					.addLast(new OriginTrackedMapPropertySource("application.yml", Map.of(inApplication, "5m")));
			}
			if (inTest != null) {
				TestPropertySourceUtils.addInlinedPropertiesToEnvironment(environment, inTest + "=2s");
			}
			Sources sources = new Sources(context, context, Clock.systemUTC());
			MergedProperties filter = new TestProperties(new TestSettings(false, loadSources), environment, sources,
					Clock.systemUTC(), Set.of())
				.rewrite(sources.choose(PropertiesReader.read(environment).configured().get(0)));
			assertThat(sources.resolve(filter).grace()).isEqualTo(grace);
		}
	}

}
