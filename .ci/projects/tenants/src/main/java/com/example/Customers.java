package com.example;

import java.time.Duration;

import dev.bloomstarter.BloomFilterRegistry;

import org.springframework.stereotype.Service;

@Service
class Customers {

	private final BloomFilterRegistry registry;

	Customers(BloomFilterRegistry registry) {
		this.registry = registry;
	}

	boolean mayExist(String tenant, String email) {
		registry.getOrCreate("customers", tenant);
		return registry.awaitReady("customers." + tenant, Duration.ofSeconds(30)).mightContain(email);
	}

}
