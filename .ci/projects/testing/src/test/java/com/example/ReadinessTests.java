package com.example;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;

import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.BloomFilterSource;
import org.junit.jupiter.api.Test;

import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.TestConfiguration;
import org.springframework.boot.webmvc.test.autoconfigure.AutoConfigureMockMvc;
import org.springframework.context.annotation.Bean;
import org.springframework.test.web.servlet.assertj.MockMvcTester;

import static org.assertj.core.api.Assertions.assertThat;

/** Without the annotation, which would have waited for the load. */
@SpringBootTest(properties = { "bloom.defaults.snapshot.enabled=false", "bloom.filters.events.backend=memory" })
@AutoConfigureMockMvc
class ReadinessTests {

	private static final CountDownLatch loadMayEnd = new CountDownLatch(1);

	@Test
	void takesTrafficOnceTheFiltersHaveLoaded(@Autowired MockMvcTester mvc, @Autowired BloomFilterRegistry registry) {
		assertThat(mvc.get().uri("/actuator/health/readiness")).hasStatus(503);
		assertThat(mvc.get().uri("/actuator/health/liveness")).hasStatusOk();
		loadMayEnd.countDown();
		registry.names().forEach((name) -> registry.awaitReady(name, Duration.ofSeconds(30)));
		assertThat(mvc.get().uri("/actuator/health/readiness")).hasStatusOk();
	}

	@TestConfiguration
	static class SlowSource {

		@Bean
		BloomFilterSource eventsSource() {
			return (sink) -> loadMayEnd.await();
		}

	}

}
