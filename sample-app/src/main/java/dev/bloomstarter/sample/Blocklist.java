package dev.bloomstarter.sample;

import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Transactional;

import dev.bloomstarter.annotation.BloomAdd;
import dev.bloomstarter.annotation.BloomGuard;
import dev.bloomstarter.annotation.BloomRemove;

/** The addresses that may not sign up, behind the counting filter {@code blocked}. */
@Repository
class Blocklist {

	private final JdbcTemplate jdbc;

	private final LookupCount lookups;

	Blocklist(JdbcTemplate jdbc, LookupCount lookups) {
		this.jdbc = jdbc;
		this.lookups = lookups;
	}

	@BloomGuard(filter = "blocked", key = "#email")
	public boolean contains(String email) {
		lookups.increment();
		return !jdbc.queryForList("select 1 from blocked where email = ?", email).isEmpty();
	}

	// A counting filter counts every add, so only a new row may add its key.
	@Transactional
	@BloomAdd(filter = "blocked", key = "#result ? #email : null")
	public boolean block(String email) {
		try {
			return jdbc.update("insert into blocked (email) values (?)", email) == 1;
		}
		catch (DuplicateKeyException ex) {
			return false;
		}
	}

	@Transactional
	@BloomRemove(filter = "blocked", key = "#email")
	public boolean unblock(String email) {
		return jdbc.update("delete from blocked where email = ?", email) == 1;
	}

}
