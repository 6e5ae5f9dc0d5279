package com.example;

import dev.bloomstarter.BloomFilterRegistry;

import org.springframework.stereotype.Service;

@Service
class Crawls {

	private final BloomFilterRegistry registry;

	Crawls(BloomFilterRegistry registry) {
		this.registry = registry;
	}

	boolean isNew(String crawl, String url) {
		return registry.getOrCreate("seen", crawl).add(url);
	}

	void finish(String crawl) {
		registry.delete("seen", crawl);
	}

}
