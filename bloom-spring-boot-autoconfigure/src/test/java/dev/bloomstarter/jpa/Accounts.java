package dev.bloomstarter.jpa;

import dev.bloomstarter.annotation.BloomGuard;

import org.springframework.context.annotation.Configuration;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.config.EnableJpaAuditing;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;

interface Accounts extends JpaRepository<Account, Long> {

	@BloomGuard(filter = App.KEYS)
	boolean existsByEmail(String email);

	@Configuration(proxyBeanMethods = false)
	@EnableJpaRepositories(basePackageClasses = Accounts.class)
	class Repositories {

	}

	@Configuration(proxyBeanMethods = false)
	@EnableJpaAuditing
	class Auditing {

	}

}
