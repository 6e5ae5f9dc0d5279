package dev.bloomstarter.sample;

import dev.bloomstarter.annotation.BloomGuard;

import org.springframework.data.repository.CrudRepository;

/** The addresses that have signed up, behind the {@code emails} filter. */
interface Accounts extends CrudRepository<Account, String> {

	@BloomGuard(filter = "emails")
	boolean existsByEmail(String email);

}
