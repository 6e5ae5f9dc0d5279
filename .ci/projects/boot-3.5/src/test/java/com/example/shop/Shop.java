package com.example.shop;

import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterRegistry;

import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** The running application, with all its filters ready. */
record Shop(ConfigurableApplicationContext context) implements AutoCloseable {

	static Shop start(String... properties) {
		return start(new SpringApplicationBuilder(ShopApplication.class), properties);
	}

	static Shop start(SpringApplicationBuilder application, String... properties) {
		Shop shop = new Shop(application.properties(Map.of("server.port", 0))
			.run(Stream.of(properties).map((property) -> "--" + property).toArray(String[]::new)));
		shop.awaitReady();
		return shop;
	}

	void awaitReady() {
		BloomFilterRegistry registry = bean(BloomFilterRegistry.class);
		registry.names().forEach((name) -> registry.awaitReady(name, Duration.ofMinutes(1)));
	}

	<T> T bean(Class<T> type) {
		return context.getBean(type);
	}

	BloomFilter filter(String name) {
		return context.getBean(name, BloomFilter.class);
	}

	Http http() {
		return new Http(context.getEnvironment().getProperty("local.server.port"));
	}

	@Override
	public void close() {
		context.close();
	}

}
