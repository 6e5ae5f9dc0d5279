package com.example.shop;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

import dev.bloomstarter.jpa.BloomKey;
import jakarta.persistence.CascadeType;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.OneToMany;
import org.hibernate.annotations.UpdateTimestamp;

@Entity
class Account {

	@Id
	@GeneratedValue(strategy = GenerationType.IDENTITY)
	Long id;

	@BloomKey("emails")
	String email;

	@UpdateTimestamp
	Instant changedAt;

	@OneToMany(cascade = CascadeType.ALL)
	List<Account> invited = new ArrayList<>();

	Account() {
	}

	Account(String email) {
		this.email = email;
	}

}
