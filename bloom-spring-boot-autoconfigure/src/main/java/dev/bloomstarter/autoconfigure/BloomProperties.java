package dev.bloomstarter.autoconfigure;

import java.util.List;
import java.util.Map;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.NestedConfigurationProperty;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The {@code bloom.*} properties, as {@link PropertiesReader} binds them.
 *
 * @param enabled Whether to create the configured filters.
 * @param defaults Settings for every filter that does not have its own.
 * @param filters Filters by name, each with any of the settings that bloom.defaults has.
 */
@ConfigurationProperties("bloom")
record BloomProperties(@DefaultValue("true") boolean enabled,
		@NestedConfigurationProperty @DefaultValue FilterProperties defaults,
		@DefaultValue Map<String, FilterProperties> filters, @DefaultValue Health health, @DefaultValue Metrics metrics,
		@NestedConfigurationProperty @DefaultValue RedisProperties redis) {

	BloomProperties withFilters(Map<String, FilterProperties> filters) {
		return new BloomProperties(enabled, defaults, filters, health, metrics, redis);
	}

	List<MergedProperties> configured() {
		return filters.entrySet()
			.stream()
			.map((filter) -> new MergedProperties(filter.getKey(), filter.getValue(), defaults))
			.toList();
	}

	/**
	 * Settings of the health contributor.
	 *
	 * @param downWhenDegraded Whether to report DOWN in place of DEGRADED, which takes
	 * the whole application down.
	 * @param readiness Whether to add the contributor bloomReadiness, which is
	 * OUT_OF_SERVICE until each filter has been ready once.
	 */
	record Health(@DefaultValue("false") boolean downWhenDegraded, @DefaultValue("false") boolean readiness) {
	}

	/**
	 * Settings of the meters.
	 *
	 * @param countCalls Whether to count lookups, adds and removes.
	 */
	record Metrics(@DefaultValue("true") boolean countCalls) {
	}

}
