package dev.bloomstarter.sample;

import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** Blocks and unblocks addresses. */
@RestController
@RequestMapping("/blocked")
class BlocklistController {

	private final Blocklist blocklist;

	private final LookupCount lookups;

	BlocklistController(Blocklist blocklist, LookupCount lookups) {
		this.blocklist = blocklist;
		this.lookups = lookups;
	}

	@GetMapping
	Answer check(Address address) {
		String email = address.normalized();
		return new Answer(email, blocklist.contains(email), lookups.get() > 0);
	}

	@PostMapping
	Change block(@RequestBody Address address) {
		String email = address.normalized();
		return new Change(email, blocklist.block(email));
	}

	@DeleteMapping
	Change unblock(Address address) {
		String email = address.normalized();
		return new Change(email, blocklist.unblock(email));
	}

	record Answer(String email, boolean blocked, boolean databaseAsked) {
	}

	record Change(String email, boolean changed) {
	}

}
