package dev.bloomstarter.jpa;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

import dev.bloomstarter.BloomGuardCounts;
import dev.bloomstarter.autoconfigure.BloomAnnotationAutoConfiguration;
import dev.bloomstarter.autoconfigure.BloomAutoConfiguration;
import dev.bloomstarter.autoconfigure.BloomJpaAutoConfiguration;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.boot.transaction.autoconfigure.TransactionAutoConfiguration;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

import static org.assertj.core.api.Assertions.assertThat;

/** Every way of writing an entity, in one application that does not follow its table. */
class WritePathTests {

	@AutoClose
	private static AnnotationConfigApplicationContext context;

	private static App app;

	private static Accounts accounts;

	@BeforeAll
	static void start() {
		context = new AnnotationConfigApplicationContext();
		TestPropertyValues
			.of(App.settings("expected-insertions=10000", "false-positive-probability=1e-9", "trust-adds=true",
					"audit.rate=0"))
			.and("spring.jpa.properties.hibernate.jdbc.batch_size=10")
			.applyTo(context);
		context.registerBean(PersistenceManagedTypes.class, () -> PersistenceManagedTypes.of(Account.class.getName()));
		context.register(Application.class, Accounts.Repositories.class);
		context.refresh();
		app = App.ready(context);
		accounts = context.getBean(Accounts.class);
	}

	@Test
	void eachKindOfSave() {
		accounts.save(new Account("save"));
		accounts.saveAndFlush(new Account("saveAndFlush"));
		accounts.saveAll(List.of(new Account("all 1"), new Account(null), new Account("all 2")));
		app.persist(new Account("persist"));
		app.assertHolds("save", "saveAndFlush", "all 1", "all 2", "persist");
	}

	@Test
	void mergesCascadesAndChanges() {
		Account detached = accounts.save(new Account("first"));
		detached.email = "merged";
		detached.invited.add(new Account("merged child"));
		accounts.save(detached);
		app.inTransaction((entities) -> {
			Account managed = entities.find(Account.class, detached.id);
			managed.email = "changed";
			managed.invited.add(new Account("child at flush"));
		});
		app.assertHolds("first", "merged", "merged child", "changed", "child at flush");
	}

	@Test
	void aStatelessSession() {
		Account account = new Account("inserted");
		app.factory().inStatelessTransaction((session) -> {
			session.insert(account);
			account.email = "updated";
			session.update(account);
			account.email = "upserted";
			session.upsert(account);
		});
		app.assertHolds("inserted", "updated", "upserted");
	}

	@Test
	void theKeyIsThereBeforeTheCommit() {
		app.inTransaction((entities) -> {
			entities.persist(new Account("uncommitted"));
			entities.flush();
			app.assertHolds("uncommitted");
			assertThat(CompletableFuture.supplyAsync(() -> accounts.existsByEmail("uncommitted")).join()).isFalse();
		});
	}

	@Test
	void aGuardSeesWhatItsTransactionHasNotFlushed() {
		Long id = accounts.save(new Account("parent")).id;
		assertFoundBeforeFlush("new", (entities) -> entities.persist(new Account("new")));
		assertFoundBeforeFlush("edited", (entities) -> entities.find(Account.class, id).email = "edited");
		assertFoundBeforeFlush("invited",
				(entities) -> entities.find(Account.class, id).invited.add(new Account("invited")));
	}

	private void assertFoundBeforeFlush(String email, Consumer<EntityManager> change) {
		app.inTransaction((entities) -> {
			change.accept(entities);
			app.assertLacks(email);
			assertThat(accounts.existsByEmail(email)).isTrue();
		});
	}

	@Test
	void aGuardSkipsWhereNothingCanBeFlushed() {
		Long id = accounts.save(new Account("loaded")).id;
		assertSkips();
		app.inTransaction((entities) -> assertSkips());
		TransactionTemplate readOnly = app.transactions();
		readOnly.setReadOnly(true);
		readOnly.executeWithoutResult((transaction) -> {
			assertThat(accounts.findById(id)).isPresent();
			assertSkips();
		});
		// As with spring.jpa.open-in-view.
		EntityManagerFactory factory = context.getBean(EntityManagerFactory.class);
		try (EntityManager view = factory.createEntityManager()) {
			TransactionSynchronizationManager.bindResource(factory, new EntityManagerHolder(view));
			assertThat(view.contains(accounts.findById(id).orElseThrow())).isTrue();
			assertSkips();
		}
		finally {
			TransactionSynchronizationManager.unbindResource(factory);
		}
	}

	private void assertSkips() {
		BloomGuardCounts counts = context.getBean(BloomGuardCounts.class);
		long before = counts.callsSpared(App.KEYS);
		assertThat(accounts.existsByEmail("nobody")).isFalse();
		assertThat(counts.callsSpared(App.KEYS)).isEqualTo(before + 1);
	}

	@Configuration(proxyBeanMethods = false)
	@ImportAutoConfiguration({ DataSourceAutoConfiguration.class, HibernateJpaAutoConfiguration.class,
			TransactionAutoConfiguration.class, BloomAutoConfiguration.class, BloomAnnotationAutoConfiguration.class,
			BloomJpaAutoConfiguration.class })
	static class Application {

	}

}
