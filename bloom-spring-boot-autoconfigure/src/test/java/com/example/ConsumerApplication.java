package com.example;

import java.util.Optional;

import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.annotation.BloomAdd;
import dev.bloomstarter.annotation.BloomGuard;

import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.stereotype.Component;

/** The application that {@code .ci/install-check} builds outside this project. */
@SpringBootApplication
public class ConsumerApplication {

	public static void main(String[] arguments) {
		SpringApplication.run(ConsumerApplication.class, arguments);
	}

	@Bean
	ApplicationRunner job(Users users, BloomFilterRegistry registry) {
		return (arguments) -> {
			while (registry.status("emails").state() != BloomFilterState.READY) {
				Thread.onSpinWait();
			}
			boolean known = users.find("ada@example.com").isPresent();
			users.create("ada@example.com");
			System.out.println("RESULT known=" + known + " stranger=" + users.find("bob@example.com").isPresent()
					+ " restore=" + registry.status("emails").snapshot().restore());
		};
	}

	@Component
	static class Users {

		@BloomGuard(filter = "emails", key = "#email")
		Optional<String> find(String email) {
			return Optional.of(email);
		}

		@BloomAdd(filter = "emails", key = "#email")
		void create(String email) {
		}

	}

}
