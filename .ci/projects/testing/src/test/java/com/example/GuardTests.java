package com.example;

import dev.bloomstarter.BloomGuardCounts;
import dev.bloomstarter.test.AutoConfigureBloomFilters;
import org.junit.jupiter.api.Test;

import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.data.jpa.test.autoconfigure.DataJpaTest;

import static org.assertj.core.api.Assertions.assertThat;

@DataJpaTest
@AutoConfigureBloomFilters(guardsSkip = true)
class GuardTests {

	@Autowired
	Accounts accounts;

	@Autowired
	BloomGuardCounts guards;

	@Test
	void skipsTheQueryForAStranger() {
		long before = guards.callsSpared("emails");
		assertThat(accounts.findByEmail("nobody@example.com")).isEmpty();
		assertThat(guards.callsSpared("emails")).isEqualTo(before + 1);
	}

}
