package dev.bloomstarter.sample;

import java.util.List;

import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Transactional;

import dev.bloomstarter.annotation.BloomAdd;
import dev.bloomstarter.annotation.BloomGuard;

/** The addresses that have signed up, behind the {@code emails} filter. */
@Repository
class Accounts {

	private static final String INSERT = "insert into account (email) values (?)";

	private final JdbcTemplate jdbc;

	private final LookupCount lookups;

	Accounts(JdbcTemplate jdbc, LookupCount lookups) {
		this.jdbc = jdbc;
		this.lookups = lookups;
	}

	@BloomGuard(filter = "emails", key = "#email")
	public boolean exists(String email) {
		lookups.increment();
		return !jdbc.queryForList("select 1 from account where email = ?", email).isEmpty();
	}

	@Transactional
	@BloomAdd(filter = "emails", key = "#email")
	public void insert(String email) {
		jdbc.update(INSERT, email);
	}

	@Transactional
	@BloomAdd(filter = "emails", key = "#emails")
	public void insertAll(List<String> emails) {
		jdbc.batchUpdate(INSERT, emails, 1000, (statement, email) -> statement.setString(1, email));
	}

}
