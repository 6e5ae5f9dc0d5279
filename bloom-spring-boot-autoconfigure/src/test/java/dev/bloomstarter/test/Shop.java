package dev.bloomstarter.test;

import java.nio.file.Path;

import dev.bloomstarter.annotation.BloomGuard;
import dev.bloomstarter.annotation.BloomOnce;

import org.springframework.beans.factory.ObjectProvider;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.jdbc.core.JdbcTemplate;

/** An application whose filters would need Redis, a disk and a table. */
@Configuration(proxyBeanMethods = false)
@Import(Shop.Users.class)

class Shop {

	static final String SETTINGS = "/dev/bloomstarter/test/shop.properties";

	static final Path DATA = Path.of("target/never-written");

	static class Users {

		private final ObjectProvider<JdbcTemplate> jdbc;

		Users(ObjectProvider<JdbcTemplate> jdbc) {
			this.jdbc = jdbc;
		}

		@BloomGuard(filter = "emails")
		public boolean exists(String email) {
			return !jdbc.getObject().queryForList("select 1 from users where email = ?", email).isEmpty();
		}

		@BloomOnce(filter = "events", key = "#event")
		public void once(String event, Runnable work) {
			work.run();
		}

	}

}
