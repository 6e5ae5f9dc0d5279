package com.example;

import java.nio.file.Path;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.web.client.RestClient;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

class TenantsTests {

	private static final String PAGE = "https://example.com/";

	@TempDir
	Path data;

	@Test
	void eachCrawlRemembersItsOwnUrlsUntilItIsFinished() {
		try (ConfigurableApplicationContext application = start()) {
			Crawls crawls = application.getBean(Crawls.class);
			assertThat(crawls.isNew("news", PAGE)).isTrue();
			assertThat(crawls.isNew("News", PAGE)).isTrue();
			assertThat(crawls.isNew("../news", PAGE)).isTrue();
			assertThatIllegalStateException().isThrownBy(() -> crawls.isNew("a fourth", PAGE))
				.withMessageContaining("bloom.filters.seen.max-filters");
		}
		assertThat(data.resolve("seen.news.bloom")).exists();
		try (ConfigurableApplicationContext application = start()) {
			Crawls crawls = application.getBean(Crawls.class);
			crawls.finish("news");
			assertThat(data.resolve("seen.news.bloom")).doesNotExist();
			assertThat(crawls.isNew("news", PAGE)).isTrue();
			assertThat(crawls.isNew("News", PAGE)).isFalse();
			assertThat(crawls.isNew("../news", PAGE)).isFalse();
		}
	}

	@Test
	void eachTenantLoadsItsOwnRowsAndActuatorSumsThemUp() {
		try (ConfigurableApplicationContext application = start()) {
			Customers customers = application.getBean(Customers.class);
			assertThat(customers.mayExist("acme", "ann@example.com")).isTrue();
			assertThat(customers.mayExist("acme", "ole@example.com")).isFalse();
			assertThat(customers.mayExist("O'Neil & Sons", "ole@example.com")).isTrue();
			assertThat(customers.mayExist("O'Neil & Sons", "ann@example.com")).isFalse();

			assertThat(actuator(application, "bloomfilters")).contains("\"templates\":{\"customers\":{\"filters\":2");
			assertThat(actuator(application, "bloomfilters/customers.acme")).contains("\"state\":\"READY\"");
			assertThat(actuator(application, "health/bloom")).contains("\"UP\"", "\"filters\":2");
			assertThat(actuator(application, "metrics/bloom.template.filters?tag=template:customers"))
				.contains("\"value\":2.0");
		}
	}

	private ConfigurableApplicationContext start() {
		return SpringApplication.run(TenantsApplication.class, "--data=" + data, "--server.port=0");
	}

	private static String actuator(ConfigurableApplicationContext application, String path) {
		String port = application.getEnvironment().getProperty("local.server.port");
		return RestClient.create("http://127.0.0.1:" + port).get().uri("/actuator/" + path).retrieve().body(String.class);
	}

}
