package com.example;

import java.nio.file.Path;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.test.AutoConfigureBloomFilters;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;

import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.context.jdbc.Sql;
import org.springframework.transaction.annotation.Transactional;

import static org.assertj.core.api.Assertions.assertThat;

@SpringBootTest
@AutoConfigureBloomFilters
class WholeApplicationTests {

	@Autowired
	Accounts accounts;

	@Autowired
	@Qualifier("emails")
	BloomFilter emails;

	@RepeatedTest(2)
	void startsWithoutTheKeysOfAnEarlierTestAndStoresNothing() {
		assertThat(emails.add("a@example.com")).isTrue();
		assertThat(Path.of("data")).doesNotExist();
	}

	@Test
	void startsWithTheKeysOfTheSource(@Autowired @Qualifier("banned") BloomFilter banned) {
		assertThat(banned.mightContain("spam@example.com")).isTrue();
		assertThat(banned.mightContain("a@example.com")).isFalse();
	}

	@Test
	@Transactional
	@Sql(statements = "insert into account (id, email, changed_at) values (-1, 'sql@example.com', now())")
	void findsARowThatTheFilterDoesNotKnow() {
		assertThat(emails.mightContain("sql@example.com")).isFalse();
		assertThat(accounts.findByEmail("sql@example.com")).isPresent();
	}

}
