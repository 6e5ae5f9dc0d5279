package dev.bloomstarter.test;

import java.util.List;

import dev.bloomstarter.BloomGuardBypass;
import dev.bloomstarter.internal.settings.TestSettings;
import org.jspecify.annotations.Nullable;

import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.test.context.ContextConfigurationAttributes;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.ContextCustomizerFactory;
import org.springframework.test.context.MergedContextConfiguration;
import org.springframework.test.context.TestContextAnnotationUtils;

/** Tells the context of an annotated test what the test has asked for. */
final class BloomContextCustomizerFactory implements ContextCustomizerFactory {

	@Override
	public @Nullable ContextCustomizer createContextCustomizer(Class<?> testClass,
			List<ContextConfigurationAttributes> attributes) {
		AutoConfigureBloomFilters annotation = TestContextAnnotationUtils.findMergedAnnotation(testClass,
				AutoConfigureBloomFilters.class);
		return (annotation != null)
				? new Customizer(new TestSettings(annotation.guardsSkip(), annotation.loadSources())) : null;
	}

	// A record, since tests share a context where their customizers are equal.
	private record Customizer(TestSettings settings) implements ContextCustomizer {

		@Override
		public void customizeContext(ConfigurableApplicationContext context, MergedContextConfiguration configuration) {
			context.getBeanFactory().registerSingleton("bloomTestSettings", settings);

			if (!settings.guardsSkip()) {
				context.getBeanFactory().registerSingleton("bloomTestBypass", (BloomGuardBypass) (filter) -> true);
			}
		}

	}

}
