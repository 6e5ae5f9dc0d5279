package com.example;

import dev.bloomstarter.BloomFilter;

import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
class EventController {

	private final BloomFilter events;

	EventController(@Qualifier("events") BloomFilter events) {
		this.events = events;
	}

	@PostMapping("/events/{id}")
	String receive(@PathVariable String id) {
		return events.add(id) ? "new" : "repeat";
	}

}
