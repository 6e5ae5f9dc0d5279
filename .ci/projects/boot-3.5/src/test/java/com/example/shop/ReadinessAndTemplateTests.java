package com.example.shop;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;

import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.BloomFilterSource;
import org.junit.jupiter.api.Test;

import org.springframework.boot.SpringApplication;
import org.springframework.context.annotation.Bean;

import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.http.HttpMethod.GET;

class ReadinessAndTemplateTests {

	private static final String PROBE = "/actuator/health/readiness";

	private static final CountDownLatch loadMayEnd = new CountDownLatch(1);

	@Test
	void trafficIsHeldBackUntilTheFiltersAreFirstReady() {
		try (Shop shop = new Shop(SpringApplication.run(new Class<?>[] { ShopApplication.class, SlowSource.class },
				new String[] { "--server.port=0", "--bloom.health.readiness=true",
						"--management.endpoint.health.probes.enabled=true",
						"--management.endpoint.health.group.readiness.include=readinessState,bloomReadiness" }))) {
			assertThat(shop.http().status(GET, PROBE)).isEqualTo(503);
			assertThat(shop.http().get("/actuator/health/bloomReadiness").at("/details/visits").asText())
				.contains("loading");
			loadMayEnd.countDown();
			shop.awaitReady();
			assertThat(shop.http().status(GET, PROBE)).isEqualTo(200);
			shop.bean(BloomFilterRegistry.class).suspend("visits");
			assertThat(shop.http().status(GET, PROBE)).isEqualTo(200);
		}
	}

	@Test
	void aTemplateLoadsByIdAndShowsInHealth() {
		try (Shop shop = Shop.start("bloom.filters.codes.template=true",
				"bloom.filters.codes.trust-adds=true",
				"bloom.filters.codes.source.sql=select code from coupons where left(code, 1) = :id")) {
			BloomFilterRegistry registry = shop.bean(BloomFilterRegistry.class);
			registry.getOrCreate("codes", "W");
			registry.getOrCreate("codes", "X");
			assertThat(registry.awaitReady("codes.W", Duration.ofMinutes(1)).mightContain("WELCOME")).isTrue();
			assertThat(registry.awaitReady("codes.X", Duration.ofMinutes(1)).mightContain("WELCOME")).isFalse();
			assertThat(shop.http().get("/actuator/health/bloom").at("/details/codes/filters").asInt()).isEqualTo(2);
			assertThat(shop.http().get("/actuator/bloomfilters").at("/templates/codes/filters").asInt()).isEqualTo(2);
			assertThat(shop.http().status(GET, "/actuator/health/bloomReadiness")).isEqualTo(404);
		}
	}

	static class SlowSource {

		@Bean
		BloomFilterSource visitsSource() {
			return (sink) -> loadMayEnd.await();
		}

	}

}
