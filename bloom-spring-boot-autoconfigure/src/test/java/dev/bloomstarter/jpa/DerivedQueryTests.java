package dev.bloomstarter.jpa;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

import dev.bloomstarter.BloomGuardCounts;
import dev.bloomstarter.annotation.BloomGuard;
import dev.bloomstarter.autoconfigure.BloomAutoConfiguration;
import dev.bloomstarter.jpa.scanned.Subscriber;
import dev.bloomstarter.jpa.unmanaged.JdbcRow;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import org.junit.jupiter.api.Test;

import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.data.domain.Sort;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.jpa.repository.support.JpaRepositoryFactoryBean;
import org.springframework.data.repository.Repository;
import org.springframework.orm.jpa.support.PersistenceAnnotationBeanPostProcessor;

import static org.assertj.core.api.Assertions.assertThat;

/** What start-up reads from the name of a guarded repository method. */
class DerivedQueryTests {

	private static ApplicationContextRunner with(Class<? extends Repository<?, ?>> repository, Class<?> entity) {
		return App.of(entity).withPropertyValues(App.settings("max-staleness=5s")).withInitializer((context) -> {
			RootBeanDefinition definition = new RootBeanDefinition(JpaRepositoryFactoryBean.class);
			definition.getConstructorArgumentValues().addIndexedArgumentValue(0, repository);
			definition.setAttribute(FactoryBean.OBJECT_TYPE_ATTRIBUTE, repository);
			((BeanDefinitionRegistry) context.getBeanFactory()).registerBeanDefinition("repository", definition);
		}).withBean(PersistenceAnnotationBeanPostProcessor.class);
	}

	@Test
	void aQueryOnTheKeysFieldNeedsNoProbationAndAnyOtherDoes() {
		with(Members.class, Member.class).run((context) -> {
			App.ready(context).persist(new Member());
			Members members = context.getBean(Members.class);
			BloomGuardCounts counts = context.getBean(BloomGuardCounts.class);
			assertThat(counts.passing(App.KEYS)).satisfiesExactly(
					(why) -> assertThat(why).contains("existsByEmailSomehow", "probation"),
					(why) -> assertThat(why).contains("existsByTenant ", "probation"));
			IntStream.range(0, 20)
				.forEach((call) -> assertThat(members.findByTenantStartingWithAndEmail("ac", Sort.unsorted(), "other"))
					.isEmpty());
			assertThat(counts.callsSpared(App.KEYS)).isPositive();
			assertThat(members.findByTenantStartingWithAndEmail("ac", Sort.unsorted(), "ada")).hasSize(1);
			assertThat(members.existsByTenant("acme")).as("by the wrong column").isTrue();
			assertThat(counts.falseNegatives(App.KEYS)).isOne();
		});
	}

	@Test
	void anIdMatchesWhateverItIsCalled() {
		with(Subscribers.class, Subscriber.class).run((context) -> {
			App.ready(context);
			assertThat(context.getBean(BloomGuardCounts.class).passing(App.KEYS)).isEmpty();
		});
	}

	@Test
	void aQueryThatIsNoEqualityOnTheKeyStopsTheStart() {
		App.assertRefused(with(ByPrefix.class, Member.class), "findByEmailStartingWith", "STARTING_WITH",
				"equals the key");
		App.assertRefused(with(ByEither.class, Member.class), "findByEmailOrTenant", "with Or");
		App.assertRefused(with(ByOther.class, Member.class), "findByEmailNot", "not by equality");
		App.assertRefused(with(InAnyCase.class, Member.class), "findByEmailIgnoreCase", "keys.ignore-case to true");
		with(InAnyCase.class, Member.class).withPropertyValues(App.settings("ignore-case=true")).run((context) -> {
			App.ready(context).persist(new Member());
			assertThat(context.getBean(InAnyCase.class).findByEmailIgnoreCase("ADA")).hasSize(1);
		});
	}

	@Test
	void aKeyOnAClassThatHibernateDoesNotManageStopsTheStart() {
		ApplicationContextRunner runner = new ApplicationContextRunner()
			.withConfiguration(AutoConfigurations.of(BloomAutoConfiguration.class));
		App.assertRefused(runner.withBean(JdbcRows.class, () -> new JdbcRows() {
		}), "JdbcRow", "keys.source.table");
		App.assertRefused(
				runner.withInitializer((context) -> AutoConfigurationPackages
					.register((BeanDefinitionRegistry) context.getBeanFactory(), JdbcRow.class.getPackageName())),
				"JdbcRow", "keys.source.table");
	}

	@Entity(name = "Member")
	static class Member {

		@Id
		long id;

		String tenant = "acme";

		@BloomKey(App.KEYS)
		String email = "ada";

	}

	interface Members extends Repository<Member, Long> {

		@BloomGuard(filter = App.KEYS, key = "#email")
		List<Member> findByTenantStartingWithAndEmail(String tenant, Sort sort, String email);

		@BloomGuard(filter = App.KEYS)
		boolean existsByTenant(String tenant);

		@BloomGuard(filter = App.KEYS)
		@Query("select count(m) > 0 from Member m where m.email = ?1")
		boolean existsByEmailSomehow(String email);

	}

	interface Subscribers extends Repository<Subscriber, String> {

		@BloomGuard(filter = App.KEYS)
		Optional<Subscriber> findById(String id);

	}

	interface ByPrefix extends Repository<Member, Long> {

		@BloomGuard(filter = App.KEYS)
		List<Member> findByEmailStartingWith(String email);

	}

	interface ByEither extends Repository<Member, Long> {

		@BloomGuard(filter = App.KEYS, key = "#email")
		List<Member> findByEmailOrTenant(String email, String tenant);

	}

	interface ByOther extends Repository<Member, Long> {

		@BloomGuard(filter = App.KEYS)
		List<Member> findByEmailNot(String email);

	}

	interface InAnyCase extends Repository<Member, Long> {

		@BloomGuard(filter = App.KEYS)
		List<Member> findByEmailIgnoreCase(String email);

	}

	interface JdbcRows extends Repository<JdbcRow, String> {

	}

}
