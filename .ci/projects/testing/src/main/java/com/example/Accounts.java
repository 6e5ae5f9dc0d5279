package com.example;

import java.util.Optional;

import dev.bloomstarter.annotation.BloomGuard;

import org.springframework.data.jpa.repository.JpaRepository;

interface Accounts extends JpaRepository<Account, Long> {

	@BloomGuard(filter = "emails")
	Optional<Account> findByEmail(String email);

}
