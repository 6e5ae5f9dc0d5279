package dev.bloomstarter.jpa;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

import javax.sql.DataSource;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.BloomFilterSource;
import dev.bloomstarter.BloomGuardBypass;
import dev.bloomstarter.WritePause;
import dev.bloomstarter.autoconfigure.BloomAutoConfiguration;
import dev.bloomstarter.autoconfigure.BloomJpaAutoConfiguration;
import dev.bloomstarter.jpa.scanned.Subscriber;
import jakarta.persistence.EntityManagerFactory;
import org.hibernate.boot.Metadata;
import org.hibernate.boot.spi.BootstrapContext;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.event.spi.EventType;
import org.hibernate.integrator.spi.Integrator;
import org.hibernate.jpa.boot.spi.IntegratorProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.beans.factory.InitializingBean;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.hibernate.autoconfigure.HibernatePropertiesCustomizer;
import org.springframework.boot.jpa.EntityManagerFactoryBuilder;
import org.springframework.boot.jpa.autoconfigure.EntityManagerFactoryBuilderCustomizer;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;

/** The feed among an application's other beans and settings. */
class FeedTests {

	private final ApplicationContextRunner runner = App.of(Account.class);

	@Test
	void aCountingFilterCountsARowOnce() {
		runner.withPropertyValues(App.settings("type=counting", "trust-adds=true")).run((context) -> {
			App app = App.ready(context);
			Account account = new Account("once");
			app.persist(account);
			app.inTransaction((entities) -> entities.find(Account.class, account.id).note = "edited");
			app.assertHolds("once");
			app.registry().getCounting(App.KEYS).remove("once");
			app.assertLacks("once");
		});
	}

	@Test
	void anUpdateThatBringsARowBackIntoTheQueryAddsItsKey() {
		runner.withPropertyValues(App.settings("source.sql=select email from account where note = 'active'"))
			.run((context) -> {
				App app = App.ready(context);
				Account account = new Account("back");
				app.persist(account);
				app.rebuild();
				app.assertLacks("back");
				app.inTransaction((entities) -> entities.find(Account.class, account.id).note = "active");
				app.assertHolds("back");
			});
	}

	@Test
	void onlyAnAddThatDidNotRecordFailsTheWrite(@TempDir Path directory) {
		runner
			.withPropertyValues(
					App.settings("when-unready=fail", "snapshot.location=" + directory.resolve("keys.bloom")))
			.run((context) -> {
				App app = App.ready(context);
				app.registry().suspend(App.KEYS);
				app.persist(new Account("recorded"));
				try (WritePause pause = app.filter().pauseWrites()) {
					assertThatException().isThrownBy(() -> app.persist(new Account("refused")))
						.withStackTraceContaining("pause");
				}
				((AutoCloseable) app.registry()).close();
				app.persist(new Account("late"));
				assertThat(app.jdbc().queryForList("select email from account", String.class))
					.containsExactlyInAnyOrder("recorded", "late");
			});
	}

	@ParameterizedTest
	@ValueSource(booleans = { false, true })
	void beansMayWriteAsTheyStartAndClose(boolean inBackground, @TempDir Path directory) {
		ApplicationContextRunner stored = runner.withPropertyValues(
				App.settings("source.on-restore=never", "snapshot.location=" + directory.resolve("keys.bloom")));
		// With a source that has no rows, only the feed can have added the keys.
		stored = stored.withBean("keysSource", BloomFilterSource.class, () -> (sink) -> {
		});
		stored
			.withBean(EntityManagerFactoryBuilderCustomizer.class,
					() -> (builder) -> builder
						.setBootstrapExecutor(inBackground ? new SimpleAsyncTaskExecutor() : null))
			.withBean(Buffer.class)
			.run((context) -> App.ready(context).assertHolds("starting"));
		stored.run((context) -> App.ready(context).assertHolds("starting", "closing"));
	}

	@Test
	void theApplicationsIntegratorMayInjectTheFilterAndChangeAKey() {
		runner.withBean(Renaming.class).run((context) -> {
			App app = App.ready(context);
			app.persist(new Account("original"));
			assertThat(app.jdbc().queryForList("select email from account", String.class))
				.containsExactly("integrated");
			app.assertHolds("integrated");
		});
	}

	@Test
	void aFactoryOfTheApplicationsOwnNeedsItsEntitiesListed() {
		ApplicationContextRunner own = App.withoutEntities().withUserConfiguration(OwnFactory.class);
		App.assertRefused(own, "Subscriber.email", "PersistenceManagedTypes");
		own.withInitializer((context) -> AutoConfigurationPackages
			.register((BeanDefinitionRegistry) context.getBeanFactory(), Subscriber.class.getPackageName()))
			.run((context) -> {
				App app = App.ready(context);
				app.jdbc().update("insert into subscriber (email) values ('scanned')");
				app.rebuild();
				app.assertHolds("scanned");
			});
	}

	@Test
	void aValueThatCannotBeConvertedFailsTheLoadAndStaysSecret() {
		App.of(RefusalTests.Plain.class).run((context) -> {
			App app = App.ready(context);
			app.jdbc().execute("alter table plain alter column weekday varchar(20)");
			app.jdbc().update("insert into plain (id, number, weekday) values (1, 1, 'SECRET')");
			assertThatException().isThrownBy(app::rebuild)
				.withMessageContaining("Plain.weekday has a value that cannot be converted")
				.satisfies((ex) -> assertThat(NestedExceptionUtils.getMostSpecificCause(ex))
					.hasMessageNotContaining("SECRET"));
		});
	}

	@Test
	void nothingIsSetUpWithoutHibernateOrWhenSwitchedOff() {
		new ApplicationContextRunner()
			.withConfiguration(AutoConfigurations.of(BloomAutoConfiguration.class, BloomJpaAutoConfiguration.class))
			.withClassLoader(new FilteredClassLoader("org.hibernate"))
			.run((context) -> assertThat(context).hasSingleBean(BloomFilterRegistry.class)
				.doesNotHaveBean(BloomGuardBypass.class));
		runner.withPropertyValues("bloom.enabled=false").run((context) -> {
			new App(context).persist(new Account("unfiltered"));
			assertThat(context).doesNotHaveBean(BloomGuardBypass.class);
		});
	}

	record Buffer(EntityManagerFactory factory) implements InitializingBean, AutoCloseable {

		@Override
		public void afterPropertiesSet() {
			factory.runInTransaction((entities) -> entities.persist(new Account("starting")));
		}

		@Override
		public void close() {
			factory.runInTransaction((entities) -> entities.persist(new Account("closing")));
		}

	}

	record Renaming(BloomFilter keys) implements HibernatePropertiesCustomizer, Integrator {

		@Override
		public void customize(Map<String, Object> properties) {
			properties.put("hibernate.integrator_provider", (IntegratorProvider) () -> List.of(this));
		}

		@Override
		public void integrate(Metadata metadata, BootstrapContext context, SessionFactoryImplementor factory) {
			factory.getEventEngine().getListenerRegistry().appendListeners(EventType.PRE_INSERT, (event) -> {
				event.getState()[List.of(event.getPersister().getPropertyNames()).indexOf("email")] = "integrated";
				return false;
			});
		}

	}

	@Configuration(proxyBeanMethods = false)
	static class OwnFactory {

		@Bean
		LocalContainerEntityManagerFactoryBean entityManagerFactory(EntityManagerFactoryBuilder builder,
				DataSource dataSource) {
			return builder.dataSource(dataSource)
				.managedTypes(PersistenceManagedTypes.of(Subscriber.class.getName()))
				.build();
		}

	}

}
