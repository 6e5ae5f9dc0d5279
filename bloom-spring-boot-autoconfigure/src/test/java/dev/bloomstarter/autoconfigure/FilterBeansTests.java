package dev.bloomstarter.autoconfigure;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.BloomFilterStats;
import dev.bloomstarter.BloomFilterStatus.Call;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.CountingBloomFilter;
import dev.bloomstarter.HashAlgorithm;
import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.SnapshotStatus;
import dev.bloomstarter.internal.bean.ManagedFilters;
import dev.bloomstarter.internal.support.SharedThreads;
import dev.bloomstarter.memory.BloomFilters;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.support.BeanDefinitionOverrideException;
import org.springframework.beans.factory.support.BeanDefinitionRegistryPostProcessor;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

import static dev.bloomstarter.scenario.FilterContexts.KEYS;
import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static dev.bloomstarter.scenario.FilterContexts.empty;
import static dev.bloomstarter.scenario.FilterContexts.failure;
import static dev.bloomstarter.scenario.FilterContexts.filter;
import static dev.bloomstarter.scenario.FilterContexts.inMemory;
import static dev.bloomstarter.scenario.FilterContexts.keys;
import static dev.bloomstarter.scenario.FilterContexts.registry;
import static dev.bloomstarter.scenario.FilterContexts.status;
import static dev.bloomstarter.scenario.FilterContexts.stored;
import static dev.bloomstarter.scenario.FilterContexts.type;
import static dev.bloomstarter.scenario.FilterContexts.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

class FilterBeansTests {

	@Test
	void injectsFiltersByName() {
		empty()
			.withPropertyValues("bloom.filters.user-emails.expected-insertions=1000",
					"bloom.filters.sessions.expected-insertions=500", "bloom.filters.sessions.type=counting")
			.withBean(Service.class)
			.run((context) -> {
				Service service = context.getBean(Service.class);
				assertThat(service.emails()).isSameAs(registry(context).get("user-emails"));
				assertThat(service.sessions()).isSameAs(registry(context).getCounting("sessions"));
				assertThat(registry(context).names()).containsExactly("sessions", "user-emails");
				assertThatIllegalArgumentException().isThrownBy(() -> registry(context).getCounting("user-emails"))
					.withMessageContaining("not a counting filter");
				assertThatIllegalArgumentException().isThrownBy(() -> registry(context).get("other"))
					.withMessageContaining("[sessions, user-emails]");
			});
	}

	@ParameterizedTest
	@EnumSource
	void buildsEachType(BloomFilterType type) {
		inMemory(type(type)).run((context) -> {
			assertThat(filter(context).addAll(keys("k", 3000))).isEqualTo(3000);
			assertHolds(filter(context), keys("k", 3000));
			assertThat(status(context).stats().type()).isEqualTo(type);
			assertThat(status(context).snapshot().condition()).isEqualTo(SnapshotStatus.Condition.NONE);
		});
	}

	@Test
	void aFiltersOwnSettingsWinOverTheDefaults() {
		empty()
			.withPropertyValues("bloom.defaults.expected-insertions=100",
					"bloom.defaults.false-positive-probability=0.001", "bloom.defaults.ignore-case=true",
					"bloom.filters.plain=", "bloom.filters.own.memory=1MB", "bloom.filters.own.expected-insertions=200",
					"bloom.filters.own.hash=murmur3")
			.run((context) -> {
				BloomFilterStats plain = registry(context).get("plain").stats();
				assertThat(plain.expectedInsertions()).isEqualTo(100);
				assertThat(plain.falsePositiveProbability()).isEqualTo(0.001);
				BloomFilter own = registry(context).get("own");
				assertThat(own.stats().hash()).isEqualTo(HashAlgorithm.MURMUR3);
				assertThat(own.stats().memoryBytes()).isBetween(1_000_000L, 1L << 20);
				own.add("Admin");
				assertHolds(own, List.of("ADMIN"));
			});
	}

	@ParameterizedTest
	@ValueSource(strings = { "BLOOM_FILTERS_USEREMAILS_EXPECTEDINSERTIONS",
			"BLOOM_FILTERS_USER_EMAILS_EXPECTED_INSERTIONS" })
	void aVariableOverridesTheFilterThatTheYamlNames(String variable) {
		variables(Map.of(variable, "777", "BLOOM_PORT", "tcp://service:80"))
			.withPropertyValues("bloom.filters.user-emails.hash=xxh64")
			.run((context) -> {
				assertThat(registry(context).names()).containsExactly("user-emails");
				assertThat(registry(context).get("user-emails").stats().expectedInsertions()).isEqualTo(777);
				assertThat(registry(context).get("user-emails").stats().hash()).isEqualTo(HashAlgorithm.XXH64);
			});
	}

	@Test
	void variablesAloneCanDefineAFilter() {
		variables(Map.of("BLOOM_FILTERS_KEYS_EXPECTEDINSERTIONS", "5"))
			.run((context) -> assertThat(filter(context).stats().expectedInsertions()).isEqualTo(5));
	}

	@Test
	void refusesAMisspeltVariable() {
		assertThat(failure(with(variables(Map.of("BLOOM_FILTERS_KEYS_SNAPSHOT_LOCATON", "x")), "expected-insertions=5"),
				InvalidSettingException.class))
			.hasMessageContaining("bloom.filters.keys.snapshot.locaton")
			.hasMessageContaining("environment variable");
	}

	@Test
	void canBeSwitchedOff() {
		inMemory().withPropertyValues("bloom.enabled=false")
			.run((context) -> assertThat(context).doesNotHaveBean(BloomFilter.class)
				.doesNotHaveBean(BloomFilterRegistry.class));
	}

	@Test
	void startsWithNoFilters() {
		empty().run((context) -> assertThat(registry(context).names()).isEmpty());
	}

	@Test
	void backsOffForAFilterBeanOfTheSameName(@TempDir Path directory) {
		BloomFilter own = BloomFilters.builder().expectedInsertions(5).build();
		stored(directory).withBean(KEYS, BloomFilter.class, () -> own).run((context) -> {
			assertThat(filter(context)).isSameAs(own);
			assertThat(registry(context).names()).isEmpty();
		});
		assertThat(directory).isEmptyDirectory();
	}

	@Test
	void refusesANameThatAnotherKindOfBeanHas() {
		assertThat(failure(inMemory().withBean(KEYS, String.class, () -> "text"), InvalidSettingException.class))
			.hasMessageContaining("bloom.filters.keys has the name of a bean");
	}

	@Test
	void namesTheClashBeforeABeanThatInjectsTheFilterFails() {
		assertThat(failure(inMemory().withBean(Injecting.class).withBean(KEYS, String.class, () -> "text"),
				InvalidSettingException.class))
			.hasMessageContainingAll("bloom.filters.keys has the name of a bean", "java.lang.String");
	}

	@Test
	void namesTheClashToABeanThatIsDefinedLater() {
		BeanDefinitionRegistryPostProcessor asRepositoriesAre = (beans) -> beans.registerBeanDefinition(KEYS,
				new RootBeanDefinition(String.class));
		assertThat(failure(inMemory().withBean(BeanDefinitionRegistryPostProcessor.class, () -> asRepositoriesAre),
				BeanDefinitionOverrideException.class))
			.hasMessageContaining("rename the filter");
	}

	@Test
	void backsOffForARegistryBean() {
		inMemory().withBean("own", BloomFilterRegistry.class, () -> new ManagedFilters(Map.of(), new SharedThreads()))
			.run((context) -> assertThat(context).hasSingleBean(BloomFilterRegistry.class)
				.doesNotHaveBean(BloomFilter.class));
	}

	@Test
	void countsCallsExactlyFromManyThreads() {
		inMemory("type=counting").run((context) -> {
			BloomFilter filter = filter(context);
			filter.addEach(new long[] { 1, 1, 2 });
			registry(context).getCounting(KEYS).remove(2);
			List<Thread> threads = Stream.generate(() -> new Thread(() -> {
				for (int i = 0; i < 1000; i++) {
					assertThat(filter.mightContain(i % 4)).isEqualTo(i % 4 == 1);
				}
			})).limit(600).toList();
			threads.forEach(Thread::start);
			for (Thread thread : threads) {
				thread.join();
			}
			assertThat(Arrays.stream(Call.values()).map(status(context)::calls)).containsExactly(150_000L, 450_000L, 2L,
					1L, 1L);
		});
	}

	@Test
	void mergesBeansWithPlainFilters() {
		inMemory().run((context) -> {
			BloomFilter plain = BloomFilters.builder()
				.expectedInsertions(10_000)
				.falsePositiveProbability(1e-9)
				.build();
			plain.add("plain");
			filter(context).add("bean");
			filter(context).merge(plain);
			plain.merge(filter(context));
			assertHolds(plain, List.of("plain", "bean"));
			assertHolds(filter(context), List.of("plain", "bean"));
		});
	}

	private static ApplicationContextRunner variables(Map<String, Object> variables) {
		String name = StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;
		return empty().withInitializer((context) -> context.getEnvironment()
			.getPropertySources()
			.replace(name, new SystemEnvironmentPropertySource(name, variables)));
	}

	record Service(@Qualifier("user-emails") BloomFilter emails, CountingBloomFilter sessions) {
	}

	record Injecting(@Qualifier(KEYS) BloomFilter filter) {
	}

}
