package dev.bloomstarter.autoconfigure;

import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.BloomGuardCounts;
import dev.bloomstarter.actuate.BloomFilterMetrics;
import dev.bloomstarter.actuate.BloomFiltersEndpoint;
import dev.bloomstarter.actuate.BloomFiltersEndpointWebExtension;
import dev.bloomstarter.actuate.BloomHealthIndicator;
import dev.bloomstarter.internal.health.FiltersHealth;
import dev.bloomstarter.internal.health.HealthCheck;
import io.micrometer.core.instrument.binder.MeterBinder;

import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.actuate.autoconfigure.endpoint.expose.EndpointExposure;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/**
 * Creates the endpoint, the health indicator and the meters, each where its library is.
 */
@AutoConfiguration(after = BloomAutoConfiguration.class)
@ConditionalOnBean(BloomFilterRegistry.class)
public final class BloomActuatorAutoConfiguration {

	BloomActuatorAutoConfiguration() {
	}

	@Configuration(proxyBeanMethods = false)
	@ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
	@ConditionalOnAvailableEndpoint(BloomFiltersEndpoint.class)
	static final class EndpointConfiguration {

		@Bean
		@ConditionalOnMissingBean
		BloomFiltersEndpoint bloomFiltersEndpoint(BloomFilterRegistry registry,
				ObjectProvider<BloomGuardCounts> guards) {
			return new BloomFiltersEndpoint(registry, guards.getIfAvailable(NoGuards::new));
		}

		@Bean
		@ConditionalOnMissingBean
		@ConditionalOnAvailableEndpoint(exposure = EndpointExposure.WEB)
		BloomFiltersEndpointWebExtension bloomFiltersEndpointWebExtension(BloomFiltersEndpoint endpoint) {
			return new BloomFiltersEndpointWebExtension(endpoint);
		}

	}

	@Configuration(proxyBeanMethods = false)
	@ConditionalOnClass(ConditionalOnEnabledHealthIndicator.class)
	@ConditionalOnEnabledHealthIndicator("bloom")
	static final class HealthConfiguration {

		@Bean
		@ConditionalOnMissingBean(value = BloomHealthIndicator.class,
				name = { "bloomHealthIndicator", "bloomHealthContributor" })
		BloomHealthIndicator bloomHealthIndicator(BloomFilterRegistry registry, Environment environment) {
			return new BloomHealthIndicator(registry, PropertiesReader.read(environment).health().downWhenDegraded());
		}

	}

	@Configuration(proxyBeanMethods = false)
	@Boot35HealthContributor("bloom")
	static final class Boot35HealthConfiguration {

		@Bean
		HealthCheck bloomHealthCheck(BloomFilterRegistry registry, Environment environment) {
			return new FiltersHealth(registry, PropertiesReader.read(environment).health().downWhenDegraded());
		}

	}

	@Configuration(proxyBeanMethods = false)
	@ConditionalOnClass(MeterBinder.class)
	static final class MetricsConfiguration {

		@Bean
		@ConditionalOnMissingBean
		BloomFilterMetrics bloomFilterMetrics(BloomFilterRegistry registry, ObjectProvider<BloomGuardCounts> guards,
				ApplicationContext context) {
			return new BloomFilterMetrics(registry, guards.getIfAvailable(NoGuards::new),
					PropertiesReader.read(context.getEnvironment()).metrics().countCalls(),
					RegistryFactory.clock(context));
		}

	}

	// For an application that excludes the annotations' auto-configuration.
	private static final class NoGuards implements BloomGuardCounts {

		@Override
		public long callsSpared(String filter) {
			return 0;
		}

		@Override
		public long falsePositives(String filter) {
			return 0;
		}

		@Override
		public long callsAudited(String filter) {
			return 0;
		}

		@Override
		public long falseNegatives(String filter) {
			return 0;
		}

		@Override
		public long repeatsSkipped(String filter) {
			return 0;
		}

	}

}
