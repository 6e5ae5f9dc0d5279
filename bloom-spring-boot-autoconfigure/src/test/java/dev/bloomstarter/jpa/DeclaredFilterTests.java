package dev.bloomstarter.jpa;

import java.util.stream.Stream;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterStats;
import dev.bloomstarter.HashAlgorithm;
import dev.bloomstarter.autoconfigure.BloomAutoConfiguration;
import dev.bloomstarter.autoconfigure.BloomJpaAutoConfiguration;
import dev.bloomstarter.internal.settings.TestSettings;
import dev.bloomstarter.jpa.scanned.Subscriber;
import org.junit.jupiter.api.Test;

import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurationPackage;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.persistence.autoconfigure.EntityScan;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.transaction.autoconfigure.TransactionAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;

import static org.assertj.core.api.Assertions.assertThat;

/** A {@code @BloomKey} and no settings. */
class DeclaredFilterTests {

	private final ApplicationContextRunner withoutHibernate = new ApplicationContextRunner()
		.withConfiguration(AutoConfigurations.of(BloomAutoConfiguration.class, BloomJpaAutoConfiguration.class));

	private final ApplicationContextRunner runner = withoutHibernate
		.withConfiguration(AutoConfigurations.of(DataSourceAutoConfiguration.class, HibernateJpaAutoConfiguration.class,
				TransactionAutoConfiguration.class));

	private static void inItsPackage(ConfigurableApplicationContext context) {
		AutoConfigurationPackages.register((BeanDefinitionRegistry) context.getBeanFactory(),
				Subscriber.class.getPackageName());
	}

	@Test
	void itIsABeanThatFollowsItsTable() {
		Stream
			.of(runner.withInitializer(DeclaredFilterTests::inItsPackage), runner.withUserConfiguration(Scanning.class))
			.forEach((each) -> each.run((context) -> {
				App app = App.ready(context);
				BloomFilter filter = context.getBean(App.KEYS, BloomFilter.class);
				assertThat(filter.mightContain("plain")).isFalse();
				app.jdbc().update("insert into subscriber (email) values ('plain')");
				App.until(() -> filter.mightContain("plain"));
			}));
	}

	@Test
	void itTakesTheDefaultsAndItsOwnSettings() {
		runner.withUserConfiguration(Scanning.class)
			.withPropertyValues("bloom.defaults.false-positive-probability=0.001", "bloom.filters.keys.hash=xxh128")
			.run((context) -> assertThat(App.ready(context).filter().stats())
				.extracting(BloomFilterStats::falsePositiveProbability, BloomFilterStats::hash)
				.containsExactly(0.001, HashAlgorithm.XXH128));
	}

	@Test
	void aLaterAutoConfigurationStillAddsItsEntities() {
		runner
			.withInitializer((context) -> AutoConfigurationPackages
				.register((BeanDefinitionRegistry) context.getBeanFactory(), "no.entities"))
			.withConfiguration(AutoConfigurations.of(Library.class))
			.run((context) -> assertThat(App.ready(context).factory().getMetamodel().getEntities()).hasSize(1));
	}

	@Test
	void aTestWithoutHibernateGetsAnEmptyFilter() {
		withoutHibernate.withUserConfiguration(Scanning.class)
			.withBean(TestSettings.class, () -> new TestSettings(false, true))
			.run((context) -> assertThat(App.ready(context).filter().mightContain("missing")).isFalse());
	}

	@EntityScan(basePackageClasses = Subscriber.class)
	static class Scanning {

	}

	@AutoConfiguration(after = BloomAutoConfiguration.class)
	@AutoConfigurationPackage(basePackageClasses = Subscriber.class)
	static class Library {

	}

}
