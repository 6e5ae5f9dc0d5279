package dev.bloomstarter.sample;

import java.time.Instant;

import dev.bloomstarter.jpa.BloomKey;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import org.hibernate.annotations.CreationTimestamp;
import org.jspecify.annotations.Nullable;

import org.springframework.data.domain.Persistable;

/**
 * An address that has signed up. It feeds the {@code emails} filter, and is its source.
 */
@Entity
class Account implements Persistable<String> {

	@Id
	@BloomKey("emails")
	private String email = "";

	@CreationTimestamp
	@Column(name = "created_at")
	@Nullable Instant written;

	protected Account() {
	}

	Account(String email) {
		this.email = email;
	}

	@Override
	public String getId() {
		return email;
	}

	// Has save insert, so that the primary key refuses a second sign-up.
	@Override
	public boolean isNew() {
		return written == null;
	}

}
