package org.example;

import java.time.Instant;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import org.springframework.data.annotation.LastModifiedDate;

import dev.bloomstarter.jpa.BloomKey;

/**
 * A stored fingerprint covers this class's full name and fields: keep them as they are.
 */
@Entity(name = "users")
public class ReleasedUser {

	@Id
	Long id;

	@BloomKey("keys")
	String email;

	@LastModifiedDate
	Instant changed;

}
