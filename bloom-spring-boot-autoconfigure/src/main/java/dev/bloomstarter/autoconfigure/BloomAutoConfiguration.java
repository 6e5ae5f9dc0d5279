package dev.bloomstarter.autoconfigure;

import java.util.Optional;

import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.internal.bean.ManagedFilters;
import dev.bloomstarter.store.SnapshotStore;

import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

/** Creates a bean for each filter under {@code bloom.filters}, and their registry. */
@AutoConfiguration
@ConditionalOnBooleanProperty(name = "bloom.enabled", matchIfMissing = true)
@ConditionalOnMissingBean(BloomFilterRegistry.class)
@Import({ FilterBeanRegistrar.class, SqlSourceConfiguration.class })
public final class BloomAutoConfiguration {

	static final String REGISTRY = "bloomFilterRegistry";

	BloomAutoConfiguration() {
	}

	// The store is a parameter so that it outlives the last save.
	@Bean(REGISTRY)
	ManagedFilters bloomFilterRegistry(ConfigurableApplicationContext context, Optional<SnapshotStore> store) {
		return new RegistryFactory(context).create(store.orElse(null));
	}

	@Bean(FilterBeanRegistrar.FACTORY)
	FilterBeanRegistrar.Factory bloomFilterBeanFactory(ManagedFilters filters) {
		return new FilterBeanRegistrar.Factory(filters);
	}

	@Bean
	FiltersLifecycle bloomFiltersLifecycle(ConfigurableApplicationContext context, ManagedFilters filters) {
		return new FiltersLifecycle(context, filters);
	}

}
