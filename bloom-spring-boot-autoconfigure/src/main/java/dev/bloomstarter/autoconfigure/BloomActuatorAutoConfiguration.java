package dev.bloomstarter.autoconfigure;

import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.BloomGuardCounts;
import dev.bloomstarter.actuate.BloomFilterMetrics;
import dev.bloomstarter.actuate.BloomFiltersEndpoint;
import dev.bloomstarter.actuate.BloomFiltersEndpointWebExtension;
import dev.bloomstarter.actuate.BloomHealthIndicator;
import dev.bloomstarter.internal.advice.NamedFilters;
import dev.bloomstarter.internal.health.FiltersHealth;
import dev.bloomstarter.internal.health.HealthCheck;
import io.micrometer.core.instrument.binder.MeterBinder;

import org.springframework.beans.factory.BeanFactory;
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
		BloomFiltersEndpoint bloomFiltersEndpoint(BloomFilterRegistry registry, BeanFactory beans) {
			return new BloomFiltersEndpoint(registry, guards(beans));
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
		BloomFilterMetrics bloomFilterMetrics(BloomFilterRegistry registry, ApplicationContext context) {
			return new BloomFilterMetrics(registry, guards(context),
					PropertiesReader.read(context.getEnvironment()).metrics().countCalls(),
					RegistryFactory.clock(context));
		}

	}

	// Without the annotations' auto-configuration no filter is ever found, so all counts
	// are 0.
	private static BloomGuardCounts guards(BeanFactory beans) {
		return beans.getBeanProvider(BloomGuardCounts.class).getIfAvailable(() -> new NamedFilters(beans));
	}

}
