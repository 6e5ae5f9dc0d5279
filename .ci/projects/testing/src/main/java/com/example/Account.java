package com.example;

import java.time.Instant;

import dev.bloomstarter.jpa.BloomKey;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import org.hibernate.annotations.UpdateTimestamp;

@Entity
class Account {

	@Id
	@GeneratedValue
	Long id;

	@BloomKey("emails")
	String email;

	@UpdateTimestamp
	Instant changedAt;

	Account() {
	}

	Account(String email) {
		this.email = email;
	}

}
