package dev.bloomstarter.autoconfigure;

import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.internal.health.FirstReadiness;
import dev.bloomstarter.internal.health.HealthCheck;

import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Creates the health contributor {@code bloomReadiness}, on request. */
@AutoConfiguration(after = BloomAutoConfiguration.class)
@ConditionalOnBooleanProperty("bloom.health.readiness")
@ConditionalOnBean(BloomFilterRegistry.class)
public final class BloomReadinessAutoConfiguration {

	BloomReadinessAutoConfiguration() {
	}

	@Configuration(proxyBeanMethods = false)
	@ConditionalOnClass(ConditionalOnEnabledHealthIndicator.class)
	@ConditionalOnEnabledHealthIndicator("bloom-readiness")
	static final class ContributorConfiguration {

		@Bean
		@ConditionalOnMissingBean(name = { "bloomReadinessHealthIndicator", "bloomReadinessHealthContributor" })
		HealthIndicator bloomReadinessHealthIndicator(BloomFilterRegistry registry) {
			HealthCheck check = new FirstReadiness(registry);
			return () -> {
				HealthCheck.Result result = check.run();
				return Health.status(result.status()).withDetails(result.details()).build();
			};
		}

	}

	@Configuration(proxyBeanMethods = false)
	@Boot35HealthContributor("bloomReadiness")
	static final class Boot35ContributorConfiguration {

		@Bean
		HealthCheck bloomReadinessHealthCheck(BloomFilterRegistry registry) {
			return new FirstReadiness(registry);
		}

	}

}
