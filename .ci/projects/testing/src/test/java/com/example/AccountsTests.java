package com.example;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.test.AutoConfigureBloomFilters;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;

import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.data.jpa.test.autoconfigure.DataJpaTest;
import org.springframework.test.context.jdbc.Sql;

import static org.assertj.core.api.Assertions.assertThat;

@DataJpaTest
@AutoConfigureBloomFilters
class AccountsTests {

	@Autowired
	Accounts accounts;

	@RepeatedTest(2)
	void savingAnAccountAddsItsKey(@Autowired @Qualifier("emails") BloomFilter emails) {
		assertThat(emails.mightContain("a@example.com")).isFalse();
		accounts.saveAndFlush(new Account("a@example.com"));
		assertThat(emails.mightContain("a@example.com")).isTrue();
	}

	@Test
	@Sql(statements = "insert into account (id, email, changed_at) values (-1, 'sql@example.com', now())")
	void findsARowOfAScript() {
		assertThat(accounts.findByEmail("sql@example.com")).isPresent();
		assertThat(accounts.findByEmail("nobody@example.com")).isEmpty();
	}

}
