package dev.bloomstarter.benchmark.http;

import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.bloomstarter.annotation.BloomGuard;
import dev.bloomstarter.jpa.BloomKey;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import org.redisson.api.RBloomFilter;

import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.caffeine.CaffeineCacheManager;
import org.springframework.context.annotation.Bean;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;
import org.springframework.data.repository.Repository;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** One application that looks an address up in each of the ways that are compared. */
@EnableAutoConfiguration
@EnableCaching
@EnableJpaRepositories(considerNestedRepositories = true)
@RestController
class Shop {

	private final Map<String, Predicate<String>> ways;

	Shop(Users users, RBloomFilter<String> redisson) {
		ways = Map.of("none", (email) -> users.findByEmail(email).isPresent(), "cache",
				(email) -> users.readByEmail(email).isPresent(), "redisson",
				(email) -> redisson.contains(email) && users.findByEmail(email).isPresent(), "exact",
				(email) -> users.queryByEmail(email).isPresent(), "5s",
				(email) -> users.searchByEmail(email).isPresent());
	}

	@Bean
	static CacheManager cacheManager() {
		CaffeineCacheManager caches = new CaffeineCacheManager();
		caches.setCaffeine(Caffeine.newBuilder().maximumSize(100_000));
		return caches;
	}

	@GetMapping("/{way}")
	ResponseEntity<Void> find(@PathVariable String way, @RequestParam String email) {
		return ResponseEntity.status(ways.get(way).test(email) ? 200 : 404).contentLength(0).build();
	}

	// The filter "exact" has no settings. The other names the same table.
	@Entity(name = "User")
	@Table(name = "users")
	static class User {

		@Id
		@BloomKey("exact")
		String email;

	}

	interface Users extends Repository<User, String> {

		Optional<User> findByEmail(String email);

		@Cacheable("users")
		Optional<User> readByEmail(String email);

		@BloomGuard(filter = "exact")
		Optional<User> queryByEmail(String email);

		@BloomGuard(filter = "bounded")
		Optional<User> searchByEmail(String email);

	}

}
