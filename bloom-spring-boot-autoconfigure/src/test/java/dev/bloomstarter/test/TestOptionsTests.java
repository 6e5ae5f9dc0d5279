package dev.bloomstarter.test;

import java.time.Duration;

import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.BloomGuardCounts;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.beans.BeanUtils;
import org.springframework.boot.test.autoconfigure.OverrideAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Import;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.test.context.TestContextManager;
import org.springframework.test.context.TestPropertySource;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

/** Runs test classes by hand, since some of them must fail. */
class TestOptionsTests {

	@Test
	void guardsSkipOnRequest() throws Exception {
		ApplicationContext context = begin(Skipping.class);
		context.getBean(JdbcTemplate.class).update("insert into users values ('behind its back')");
		Shop.Users users = context.getBean(Shop.Users.class);
		assertThat(users.exists("seeded")).isTrue();
		assertThat(users.exists("behind its back")).isFalse();
		assertThat(context.getBean(BloomGuardCounts.class).callsSpared("emails")).isOne();
	}

	@Test
	void aSourceThatFailsFailsTheTestWithTheReason() throws Exception {
		begin(Failing.class).getBean(JdbcTemplate.class).execute("drop table users");
		assertThatIllegalStateException().isThrownBy(() -> begin(Failing.class))
			.withMessageContainingAll("'emails'", "USERS", "loadSources = false");
	}

	@ParameterizedTest
	@ValueSource(classes = { Unloaded.class, Slice.class })
	void aSourceThatIsNotWantedOrNotInTheSliceCountsAsEmpty(Class<?> test) throws Exception {
		BloomFilterRegistry registry = begin(test).getBean(BloomFilterRegistry.class);
		assertThat(registry.get("emails").isCertainlyAbsent("seeded")).isTrue();
		assertThat(registry.rebuild("emails")).succeedsWithin(Duration.ofSeconds(30));
	}

	@Test
	void outsideASliceAMissingSourceIsStillAMistake() {
		assertThatIllegalStateException().isThrownBy(() -> begin(WithoutDatabase.class))
			.withStackTraceContaining("has no DataSource");
	}

	private static ApplicationContext begin(Class<?> type) throws Exception {
		TestContextManager manager = new TestContextManager(type);
		Object test = BeanUtils.instantiateClass(type);
		manager.prepareTestInstance(test);
		manager.beforeTestMethod(test, Object.class.getMethod("toString"));
		return manager.getTestContext().getApplicationContext();
	}

	@SpringBootTest(classes = Shop.class)
	@TestPropertySource(Shop.SETTINGS)
	@AutoConfigureBloomFilters
	static class WithoutDatabase {

	}

	@OverrideAutoConfiguration(enabled = false)
	static class Slice extends WithoutDatabase {

	}

	@Import(ShopDatabase.class)
	static class Failing extends WithoutDatabase {

	}

	@AutoConfigureBloomFilters(guardsSkip = true)
	static class Skipping extends Failing {

	}

	@AutoConfigureBloomFilters(loadSources = false)
	static class Unloaded extends Failing {

	}

}
