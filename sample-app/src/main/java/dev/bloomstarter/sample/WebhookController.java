package dev.bloomstarter.sample;

import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

import dev.bloomstarter.BloomFilter;

/**
 * Drops an event whose id has been seen within the window of the {@code events} filter.
 */
@RestController
class WebhookController {

	private final BloomFilter events;

	WebhookController(@Qualifier("events") BloomFilter events) {
		this.events = events;
	}

	@PostMapping("/webhooks")
	Receipt receive(@RequestBody Event event) {
		String id = event.id();
		if (id == null || id.isBlank()) {
			throw new ResponseStatusException(HttpStatus.BAD_REQUEST, "id must not be empty");
		}
		// The add is atomic: of deliveries that race, one is accepted.
		return new Receipt(id, events.add(id));
	}

	record Event(@Nullable String id) {
	}

	record Receipt(String id, boolean accepted) {
	}

}
