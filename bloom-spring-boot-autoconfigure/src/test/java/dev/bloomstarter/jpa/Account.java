package dev.bloomstarter.jpa;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

import jakarta.persistence.CascadeType;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityListeners;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import jakarta.persistence.OneToMany;

import org.springframework.data.annotation.LastModifiedDate;
import org.springframework.data.jpa.domain.support.AuditingEntityListener;

@Entity
@EntityListeners(AuditingEntityListener.class)
class Account {

	@Id
	@GeneratedValue
	Long id;

	@BloomKey(App.KEYS)
	String email;

	String note;

	@LastModifiedDate
	Instant changed;

	@OneToMany(cascade = CascadeType.ALL)
	List<Account> invited = new ArrayList<>();

	Account() {
	}

	Account(String email) {
		this.email = email;
	}

}
