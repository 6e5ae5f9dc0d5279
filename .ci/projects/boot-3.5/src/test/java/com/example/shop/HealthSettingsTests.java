package com.example.shop;

import dev.bloomstarter.BloomFilterRegistry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.annotation.Bean;

import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.http.HttpMethod.GET;

class HealthSettingsTests {

	@ParameterizedTest
	@CsvSource({ "management.health.bloom.enabled=false, 404", "management.health.defaults.enabled=false, 404",
			"management.health.defaults.enabled=false management.health.bloom.enabled=true, 200" })
	void theContributorIsSwitchedAsBootsOwnAre(String properties, int status) {
		try (Shop shop = Shop.start(properties.split(" "))) {
			assertThat(shop.http().status(GET, "/actuator/health/bloom")).isEqualTo(status);
		}
	}

	@Test
	void itCanTakeAGroupDownAndHideItsDetails() {
		try (Shop shop = Shop.start("bloom.health.down-when-degraded=true",
				"management.endpoint.health.group.filters.include=bloom",
				"management.endpoint.health.group.filters.show-components=always",
				"management.endpoint.health.group.filters.show-details=never")) {
			shop.bean(BloomFilterRegistry.class).suspend("coupons");
			assertThat(shop.http().status(GET, "/actuator/health/filters")).isEqualTo(503);
			assertThat(shop.http().get("/actuator/health/filters").at("/components/bloom"))
				.hasToString("{\"status\":\"DOWN\"}");
		}
	}

	@Test
	void aBeanOfTheApplicationReplacesIt() {
		try (Shop shop = Shop.start(new SpringApplicationBuilder(ShopApplication.class, OwnHealth.class))) {
			assertThat(shop.http().get("/actuator/health/bloom").path("status").asText()).isEqualTo("OWN");
		}
	}

	static class OwnHealth {

		@Bean
		HealthIndicator bloomHealthIndicator() {
			return () -> Health.status("OWN").build();
		}

	}

}
