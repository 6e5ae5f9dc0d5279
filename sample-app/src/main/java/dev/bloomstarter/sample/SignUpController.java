package dev.bloomstarter.sample;

import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** Signs addresses up and looks them up. */
@RestController
@RequestMapping("/signups")
class SignUpController {

	private final Accounts accounts;

	private final Blocklist blocklist;

	private final LookupCount lookups;

	SignUpController(Accounts accounts, Blocklist blocklist, LookupCount lookups) {
		this.accounts = accounts;
		this.blocklist = blocklist;
		this.lookups = lookups;
	}

	@GetMapping
	Answer check(Address address) {
		String email = address.normalized();
		return new Answer(email, accounts.existsByEmail(email), lookups.get() > 0);
	}

	@PostMapping
	ResponseEntity<Answer> signUp(@RequestBody Address address) {
		String email = address.normalized();
		if (blocklist.contains(email)) {
			throw new ResponseStatusException(HttpStatus.FORBIDDEN, "This address is blocked");
		}
		boolean created = !accounts.existsByEmail(email) && insert(email);
		return ResponseEntity.status(created ? HttpStatus.CREATED : HttpStatus.CONFLICT)
			.body(new Answer(email, true, lookups.get() > 0));
	}

	// The filter spares lookups; the primary key still decides between racing sign-ups.
	private boolean insert(String email) {
		try {
			accounts.save(new Account(email));
			return true;
		}
		catch (DataIntegrityViolationException ex) {
			return false;
		}
	}

	record Answer(String email, boolean registered, boolean databaseAsked) {
	}

}
