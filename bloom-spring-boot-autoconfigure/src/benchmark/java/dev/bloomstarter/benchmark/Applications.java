package dev.bloomstarter.benchmark;

import dev.bloomstarter.autoconfigure.BloomAutoConfiguration;

import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** Starts Spring applications that have the configured filters and nothing else. */
@ImportAutoConfiguration(BloomAutoConfiguration.class)
final class Applications {

	private Applications() {
	}

	static ConfigurableApplicationContext start(String... properties) {
		return builder(properties).run();
	}

	static ConfigurableApplicationContext startWith(Object bean, String... properties) {
		return builder(properties).initializers((context) -> context.getBeanFactory().registerSingleton("client", bean))
			.run();
	}

	static SpringApplicationBuilder builder(String... properties) {
		return new SpringApplicationBuilder(Applications.class).web(WebApplicationType.NONE)
			.bannerMode(Banner.Mode.OFF)
			.properties("logging.level.root=warn")
			.properties(properties);
	}

}
