package com.example.shop;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.test.AutoConfigureBloomFilters;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;

import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.test.autoconfigure.orm.jpa.DataJpaTest;
import org.springframework.boot.test.autoconfigure.web.servlet.WebMvcTest;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import org.springframework.test.context.jdbc.Sql;

import static org.assertj.core.api.Assertions.assertThat;

@AutoConfigureBloomFilters
class RenewedFiltersTests {

	@Nested
	@SpringBootTest(properties = "bloom.filters.visits.backend=redis")
	class WholeApplication {

		@RepeatedTest(2)
		void startsWithTheKeysOfTheSourceAlone(@Autowired BloomFilterRegistry registry) {
			assertThat(registry.get("coupons").mightContain("WELCOME")).isTrue();
			assertThat(registry.get("coupons").add("SPRING")).isTrue();
			assertThat(registry.get("visits").add("ada")).isTrue();
		}

	}

	@Nested
	@DataJpaTest
	class Repositories {

		@Autowired
		Accounts accounts;

		@RepeatedTest(2)
		void savingAnAccountAddsItsKey(@Autowired @Qualifier("emails") BloomFilter emails) {
			assertThat(emails.mightContain("ada")).isFalse();
			accounts.saveAndFlush(new Account("ada"));
			assertThat(emails.mightContain("ada")).isTrue();
		}

		@Test
		@Sql(statements = "insert into account (id, email, changed_at) values (-1, 'bob', now())")
		void aGuardHidesNoRowOfAScript() {
			assertThat(accounts.findByEmail("bob")).isPresent();
		}

	}

	@Nested
	@WebMvcTest
	@MockitoBean(types = Accounts.class)
	class Controllers {

		@RepeatedTest(2)
		void aTableCountsAsEmpty(@Autowired @Qualifier("coupons") BloomFilter coupons) {
			assertThat(coupons.add("WELCOME")).isTrue();
		}

	}

}
