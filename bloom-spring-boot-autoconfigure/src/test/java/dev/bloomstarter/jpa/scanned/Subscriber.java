package dev.bloomstarter.jpa.scanned;

import dev.bloomstarter.jpa.BloomKey;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;

/** The only entity of its package, for tests that scan for entities. */
@Entity
public class Subscriber {

	@Id
	@BloomKey("keys")
	String email;

}
