package com.example.shop;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.springframework.http.HttpMethod.GET;
import static org.springframework.http.HttpMethod.POST;

class AheadOfTimeIT {

	@Test
	void thePackagedApplicationRunsFromGeneratedCode(@TempDir Path folder) throws Exception {
		Path log = folder.resolve("log");
		Process shop = new ProcessBuilder(Path.of(System.getProperty("java.home"), "bin", "java").toString(),
				"-Dspring.aot.enabled=true", "-jar", "target/shop-1.jar", "--server.port=0")
			.redirectErrorStream(true)
			.redirectOutput(log.toFile())
			.start();
		try {
			await().atMost(Duration.ofMinutes(3))
				.until(() -> !shop.isAlive() || Files.readString(log).contains("Started ShopApplication"));
			assertThat(log).content().contains("AOT-processed", "Started ShopApplication");
			Matcher port = Pattern.compile("started on port (\\d+)").matcher(Files.readString(log));
			assertThat(port.find()).isTrue();
			check(new Http(port.group(1)));
			assertThat(log).content().doesNotContain(" WARN ", " ERROR ");
		}
		finally {
			shop.destroyForcibly().waitFor();
		}
	}

	private void check(Http http) {
		await().atMost(Duration.ofMinutes(1))
			.until(() -> http.get("/actuator/health/bloom").path("status").asText().equals("UP"));
		assertThat(http.status(POST, "/accounts/ada")).isEqualTo(200);
		assertThat(http.status(GET, "/accounts/ada")).isEqualTo(200);
		assertThat(http.status(GET, "/accounts/bob")).isEqualTo(404);
		assertThat(http.get("/actuator/bloomfilters/emails").at("/guard/callsSpared").asLong()).isEqualTo(1);
		assertThat(http.status(GET, "/actuator/metrics/bloom.filter.ready")).isEqualTo(200);
	}

}
