package dev.bloomstarter.autoconfigure;

import java.util.List;
import java.util.stream.Stream;

import dev.bloomstarter.BloomFilterSource;
import org.junit.jupiter.api.BeforeEach;

import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;

import static org.assertj.core.api.Assertions.assertThat;

/** Instances whose filter "keys" has its journal in Redis. */
abstract class SharedJournalScenario extends RedisScenario {

	static final String HEAD = "bloom:{keys:journal}:head";

	static final String ENTRIES = "bloom:{keys:journal}:entries";

	static final String SNAPSHOT = "bloom:{keys:journal}:snapshot";

	static final List<String> JOURNAL = List.of("backend=memory", "journal.store=redis", "expected-insertions=100000",
			"false-positive-probability=1e-9", "max-staleness=0", "bloom.redis.settle-time=400ms");

	@BeforeEach
	void promiseNothingYet() {
		promised.clear();
		promised.add("first");
	}

	/** Starts the instance that creates the filter. */
	RedisInstance first(String... settings) {
		return first(connection(), settings);
	}

	RedisInstance first(RedisConnectionFactory connection, String... settings) {
		RedisInstance instance = start(connection, null,
				Stream.concat(Stream.of(CREATE), Stream.of(settings)).toArray(String[]::new))
			.ready();
		assertThat(instance.filter.add("first")).isTrue();
		return instance;
	}

	RedisInstance another(String... settings) {
		return start(connection(), null, settings);
	}

	RedisInstance start(RedisConnectionFactory connection, BloomFilterSource source, String... settings) {
		return closing(new RedisInstance(connection, source,
				Stream.concat(JOURNAL.stream(), Stream.of(settings)).toArray(String[]::new)));
	}

	static RedisConnectionFactory through(Relay relay) {
		return RedisInstance.lettuce(new RedisStandaloneConfiguration(RedisServer.HOST, relay.port()));
	}

	void add(RedisInstance instance, List<String> keys) {
		instance.filter.addAll(keys);
		promised.addAll(keys);
	}

	String head(String field) {
		return redis.call((jedis) -> jedis.hget(HEAD, field));
	}

	long entries() {
		return redis.call((jedis) -> jedis.xlen(ENTRIES));
	}

}
