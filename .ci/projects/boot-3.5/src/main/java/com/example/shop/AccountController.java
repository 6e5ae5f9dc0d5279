package com.example.shop;

import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
class AccountController {

	private final Accounts accounts;

	AccountController(Accounts accounts) {
		this.accounts = accounts;
	}

	@PostMapping("/accounts/{email}")
	void signUp(@PathVariable String email) {
		accounts.save(new Account(email));
	}

	@GetMapping("/accounts/{email}")
	ResponseEntity<Long> id(@PathVariable String email) {
		return ResponseEntity.of(accounts.findByEmail(email).map((account) -> account.id));
	}

}
