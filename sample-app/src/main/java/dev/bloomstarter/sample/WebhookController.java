package dev.bloomstarter.sample;

import org.jspecify.annotations.Nullable;

import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** Tells the sender of an event whether it was accepted, or dropped as a repeat. */
@RestController
class WebhookController {

	private final EventHandler handler;

	WebhookController(EventHandler handler) {
		this.handler = handler;
	}

	@PostMapping("/webhooks")
	Receipt receive(@RequestBody Event event) {
		String id = TypedText.trimmed(event.id()); if (id.isEmpty()) {
			throw new ResponseStatusException(HttpStatus.BAD_REQUEST, "id must not be empty");
		}
		return new Receipt(id, handler.handle(id));
	}

	record Event(@Nullable String id) {
	}

	record Receipt(String id, boolean accepted) {
	}

}
