package com.example.shop;

import java.util.concurrent.atomic.AtomicInteger;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.springframework.http.HttpMethod.GET;
import static org.springframework.http.HttpMethod.POST;

class ShopTests {

	@AutoClose
	private static final Shop shop = Shop.start();

	private final CouponService coupons = shop.bean(CouponService.class);

	private final Http http = shop.http();

	@Test
	void anotherWritersRowIsFollowed() {
		assertThat(http.status(GET, "/accounts/imported")).isEqualTo(404);
		shop.bean(JdbcTemplate.class).update("insert into account (email, changed_at) values ('imported', now())");
		await().until(() -> http.status(GET, "/accounts/imported") == 200);
		assertThat(shop.filter("emails").mightContain("stranger")).isFalse();
	}

	@Test
	void aKeyIsRemovedOnlyByACommit() {
		coupons.issue("SPRING");
		shop.bean(TransactionTemplate.class).executeWithoutResult((transaction) -> {
			coupons.redeem("SPRING");
			transaction.setRollbackOnly();
		});
		assertThat(coupons.find("SPRING")).isEqualTo("SPRING");
		coupons.redeem("SPRING");
		assertThat(shop.filter("coupons").mightContain("SPRING")).isFalse();
	}

	@Test
	void aBareNameGivesAFilterWithTheDefaults() {
		assertThat(shop.filter("visits").stats().expectedInsertions()).isEqualTo(10_000);
	}

	@Test
	void anEventIsHandledOnce() {
		AtomicInteger rewards = new AtomicInteger();
		coupons.onOrder("first", rewards::incrementAndGet);
		coupons.onOrder("first", rewards::incrementAndGet);
		coupons.onOrder("second", rewards::incrementAndGet);
		assertThat(rewards).hasValue(2);
	}

	@Test
	void theEndpointDescribesAFilter() {
		JsonNode filter = http.get("/actuator/bloomfilters").at("/filters/events");
		assertThat(filter.path("state").asText()).isEqualTo("READY");
		assertThat(filter.path("expectedInsertions").asLong()).isEqualTo(10_000);
		assertThat(filter.has("reason")).isFalse();
		assertThat(http.status(GET, "/actuator/bloomfilters/unknown")).isEqualTo(404);
		assertThat(http.status(POST, "/actuator/bloomfilters/events/rebuild")).isEqualTo(409);
	}

	@Test
	void aMeterCountsSkippedCalls() {
		String meter = "/actuator/metrics/bloom.filter.guard.spared?tag=filter:coupons";
		long before = http.get(meter).at("/measurements/0/value").asLong();
		assertThat(coupons.find("GUESSED")).isNull();
		assertThat(http.get(meter).at("/measurements/0/value").asLong()).isEqualTo(before + 1);
	}

	@Test
	void healthIsDegradedWhileAFilterIsSuspended() {
		assertThat(http.get("/actuator/health/bloom").path("status").asText()).isEqualTo("UP");
		assertThat(http.status(POST, "/actuator/bloomfilters/emails/suspend")).isEqualTo(200);
		JsonNode health = http.get("/actuator/health");
		assertThat(http.status(POST, "/actuator/bloomfilters/emails/resume")).isEqualTo(200);
		shop.awaitReady();
		assertThat(health.path("status").asText()).isEqualTo("UP");
		assertThat(health.at("/components/bloom/status").asText()).isEqualTo("DEGRADED");
		assertThat(health.at("/components/bloom/details/emails/reason").asText()).startsWith("not ready");
		assertThat(health.at("/components/bloom/details/coupons/state").asText()).isEqualTo("READY");
	}

}
