package com.example.shop;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

import dev.bloomstarter.annotation.BloomOnce;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.core.Ordered;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatRuntimeException;

@ExtendWith(OutputCaptureExtension.class)
class StartUpTests {

	@ParameterizedTest
	@ValueSource(strings = { "spring.main.lazy-initialization=true", "spring.jpa.defer-datasource-initialization=true",
			"spring.data.jpa.repositories.bootstrap-mode=deferred" })
	void filtersLoadAfterTheDatabaseIsInitialised(String property, CapturedOutput log) {
		try (Shop shop = Shop.start(property)) {
			assertThat(shop.filter("coupons").mightContain("WELCOME")).isTrue();
			assertThat(shop.filter("coupons").mightContain("GUESSED")).isFalse();
			shop.bean(Accounts.class).save(new Account("first"));
			assertThat(shop.filter("emails").mightContain("first")).isTrue();
			assertThat(shop.http().get("/actuator/health/bloom").path("status").asText()).isEqualTo("UP");
			assertThat(log).doesNotContain(" WARN ", " ERROR ");
		}
	}

	@Test
	void aBadSettingIsExplained(CapturedOutput log) {
		assertExplained(log, "bloom.filters.events.false-positive-probability=2",
				"bloom.filters.events.false-positive-probability");
	}

	@Test
	void aDamagedSnapshotIsExplained(@TempDir Path folder, CapturedOutput log) throws IOException {
		Path snapshot = Files.writeString(folder.resolve("events.bloom"), "no snapshot");
		assertExplained(log, "bloom.filters.events.snapshot.location=" + snapshot, "events.bloom");
	}

	@Test
	void anEventThatWouldBeRecordedBeforeItsHandlerRunsIsRefused() {
		assertThatRuntimeException()
			.isThrownBy(() -> Shop.start(new SpringApplicationBuilder(ShopApplication.class, LateHandler.class)).close())
			.withMessageContaining("before the @Async method has run");
	}

	private void assertExplained(CapturedOutput log, String property, String cause) {
		assertThatRuntimeException().isThrownBy(() -> Shop.start(property));
		assertThat(log).containsSubsequence("APPLICATION FAILED TO START", "Description:", cause, "Action:");
	}

	@EnableAsync(order = Ordered.HIGHEST_PRECEDENCE)
	static class LateHandler {

		@Async
		@BloomOnce(filter = "events", key = "#event")
		public void handle(String event) {
		}

	}

}
