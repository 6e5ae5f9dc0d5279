package com.example.shop;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

import dev.bloomstarter.BloomGuardCounts;
import jakarta.persistence.EntityManagerFactory;
import org.hibernate.ReplicationMode;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.Version;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

import org.springframework.transaction.support.TransactionTemplate;

import static org.assertj.core.api.Assertions.assertThat;

/** The filter does not follow its table here, so only Hibernate's events can add a key. */
class EntityTests {

	@AutoClose
	private static final Shop shop = Shop.start("bloom.filters.emails.source.follow=",
			"bloom.filters.emails.max-staleness=", "bloom.filters.emails.trust-adds=true");

	private final Accounts accounts = shop.bean(Accounts.class);

	private final SessionFactory factory = shop.bean(EntityManagerFactory.class).unwrap(SessionFactory.class);

	@Test
	void theFilterIsFedByHibernate6Alone() {
		assertThat(Version.getVersionString()).startsWith("6.");
		assertThat(shop.http().get("/actuator/bloomfilters/emails").has("stalenessMillis")).isFalse();
	}

	@Test
	void aRepository() {
		Account account = accounts.saveAll(List.of(new Account("saved"), new Account("saved too"))).get(0);
		account.email = "merged";
		account.invited.add(new Account("cascaded"));
		accounts.save(account);
		assertHolds("saved", "saved too", "merged", "cascaded");
	}

	@Test
	void aChangedFieldBeforeTheCommit() {
		Long id = accounts.save(new Account("unchanged")).id;
		factory.inTransaction((session) -> {
			session.find(Account.class, id).email = "changed";
			session.flush();
			assertHolds("changed");
		});
	}

	@Test
	void aStatelessSession() {
		Account account = new Account("inserted");
		factory.inStatelessTransaction((session) -> {
			session.insert(account);
			account.email = "updated";
			session.update(account);
			account.email = "upserted";
			session.upsert(account);
			assertHolds("inserted", "updated", "upserted");
		});
	}

	@Test
	@SuppressWarnings("deprecation")
	void theMethodsOfSessionThatAreDeprecated() {
		Account account = new Account();
		write(account, "by save", (session) -> session.save(account));
		write(account, "by update", (session) -> session.update(account));
		write(account, "by saveOrUpdate", (session) -> session.saveOrUpdate(account));
		write(account, "by replicate", (session) -> session.replicate(account, ReplicationMode.OVERWRITE));
	}

	private void write(Account account, String email, Consumer<Session> how) {
		account.email = email;
		factory.inTransaction(how::accept);
		assertHolds(email);
	}

	@Test
	void aGuardSkipsUnlessItsTransactionMayFlushTheKey() {
		BloomGuardCounts counts = shop.bean(BloomGuardCounts.class);
		long spared = counts.callsSpared("emails");
		assertThat(accounts.findByEmail("unflushed")).isEmpty();
		assertThat(counts.callsSpared("emails")).isEqualTo(spared + 1);
		shop.bean(TransactionTemplate.class).executeWithoutResult((transaction) -> {
			accounts.save(new Account("flushed")).email = "unflushed";
			assertThat(shop.filter("emails").mightContain("unflushed")).isFalse();
			assertThat(accounts.findByEmail("unflushed")).isPresent();
		});
	}

	private void assertHolds(String... emails) {
		assertThat(Stream.of(emails)).allMatch(shop.filter("emails")::mightContain);
		assertThat(shop.filter("emails").mightContain("never written")).isFalse();
	}

}
