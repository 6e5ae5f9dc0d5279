package dev.bloomstarter.test;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.BloomGuardCounts;
import dev.bloomstarter.CountingBloomFilter;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;

import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.context.TestPropertySource;
import org.springframework.test.context.jdbc.Sql;
import org.springframework.transaction.annotation.Transactional;

import static org.assertj.core.api.Assertions.assertThat;

@SpringBootTest(classes = { Shop.class, ShopDatabase.class })
@TestPropertySource(Shop.SETTINGS)
@AutoConfigureBloomFilters
class AutoConfigureBloomFiltersTests {

	@Autowired
	BloomFilterRegistry registry;

	@Autowired
	Shop.Users users;

	@Autowired
	BloomGuardCounts guards;

	@RepeatedTest(2)
	void eachTestFindsTheFiltersReadyAndWithoutTheKeysOfAnother(@Autowired CountingBloomFilter events) {
		assertThat(registry.get("events")).isSameAs(events);
		assertThat(registry.names()).hasSize(4).allSatisfy((name) -> {
			assertThat(registry.status(name).state()).isEqualTo(BloomFilterState.READY);
			assertThat(registry.status(name).warnings()).isEmpty();
			assertThat(registry.status(name).backend()).isEqualTo("memory");
		});
		assertThat(Stream.of("emails", "shared-keys", "events")).allMatch((name) -> registry.get(name).add("key"));
		assertThat(registry.ids("seen")).isEmpty();
		assertThat(registry.getOrCreate("seen", "a").add("key")).isTrue();
		AtomicInteger runs = new AtomicInteger();
		users.once("event", runs::incrementAndGet);
		users.once("event", runs::incrementAndGet);
		assertThat(runs).hasValue(1);
		assertThat(registry.get("emails").mightContain("seeded")).isTrue();
		assertThat(registry.get("prebuilt").stats().estimatedInsertions()).isPositive();
		registry.suspend("emails");
		assertThat(Shop.DATA).doesNotExist();
	}

	@Test
	@Transactional
	@Sql(statements = "insert into users values ('inserted')")
	void guardsHideNoRow() {
		assertThat(users.exists("inserted")).isTrue();
		assertThat(users.exists("stranger")).isFalse();
		assertThat(guards.callsSpared("emails")).isZero();
		assertThat(guards.falseNegatives("emails")).isZero();
		assertThat(registry.status("emails").problems()).isEmpty();
	}

	@Nested
	class Inner {

		@RepeatedTest(2)
		void aNestedTestIsRenewedToo() {
			assertThat(registry.get("events").add("key")).isTrue();
		}

	}

}
