package dev.bloomstarter.guards;

import java.util.concurrent.atomic.AtomicInteger;

import javax.sql.DataSource;

import dev.bloomstarter.annotation.BloomGuard;
import dev.bloomstarter.scenario.FilterContexts;
import reactor.core.publisher.Mono;

import org.springframework.jdbc.core.JdbcTemplate;

/** Guarded queries of the table "users". */
class Users {

	private final JdbcTemplate jdbc;

	private final AtomicInteger queries = new AtomicInteger();

	Users(DataSource database) {
		this.jdbc = new JdbcTemplate(database);
	}

	int queries() {
		return queries.get();
	}

	@BloomGuard(filter = FilterContexts.KEYS)
	boolean exists(String email) {
		return unguarded(email);
	}

	@BloomGuard(filter = FilterContexts.KEYS, key = "#email")
	boolean existsAfter(String email, Runnable first) {
		first.run();
		return unguarded(email);
	}

	@BloomGuard(filter = FilterContexts.KEYS, key = "#tenant + ':' + #email")
	boolean existsWithAWrongKey(String tenant, String email) {
		return unguarded(email);
	}

	@BloomGuard(filter = FilterContexts.KEYS, key = "#email")
	Mono<Boolean> existsLater(String email, Mono<?> first) {
		return first.then(Mono.fromSupplier(() -> unguarded(email)));
	}

	boolean unguarded(String email) {
		queries.incrementAndGet();
		return !jdbc.queryForList("select 1 from users where email = ?", email).isEmpty();
	}

}
