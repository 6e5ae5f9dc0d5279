package dev.bloomstarter.sample;

import org.springframework.stereotype.Service;

import dev.bloomstarter.annotation.BloomOnce;

/**
 * Handles an event once within the window of the {@code events} filter. It is a bean of
 * its own because a skipped controller method could not answer with a body.
 */
@Service
class EventHandler {

	/** Returns {@code true}. A repeat is skipped, and its caller gets {@code false}. */
	@BloomOnce(filter = "events", key = "#id")
	public boolean handle(String id) {
		// An application does its work here. If that throws, the sender's retry runs.
		return true;
	}

}
