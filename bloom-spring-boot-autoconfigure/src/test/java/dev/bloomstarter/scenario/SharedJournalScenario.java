package dev.bloomstarter.scenario;

import java.util.List;
import java.util.stream.Stream;

import dev.bloomstarter.BloomFilterSource;
import org.junit.jupiter.api.BeforeEach;

import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;

import static org.assertj.core.api.Assertions.assertThat;

/** Instances whose filter "keys" has its journal in Redis. */
public abstract class SharedJournalScenario extends RedisScenario {

	public static final String HEAD = "bloom:{keys:journal}:head";

	public static final String ENTRIES = "bloom:{keys:journal}:entries";

	public static final String SNAPSHOT = "bloom:{keys:journal}:snapshot";

	public static final List<String> JOURNAL = List.of("backend=memory", "journal.store=redis",
			"expected-insertions=100000", "false-positive-probability=1e-9", "max-staleness=0",
			"bloom.redis.settle-time=400ms");

	@BeforeEach
	public void promiseNothingYet() {
		promised.clear();
		promised.add("first");
	}

	/** Starts the instance that creates the filter. */
	public RedisInstance first(String... settings) {
		return first(connection(), settings);
	}

	public RedisInstance first(RedisConnectionFactory connection, String... settings) {
		RedisInstance instance = start(connection, null,
				Stream.concat(Stream.of(CREATE), Stream.of(settings)).toArray(String[]::new))
			.ready();
		assertThat(instance.filter.add("first")).isTrue();
		return instance;
	}

	public RedisInstance another(String... settings) {
		return start(connection(), null, settings);
	}

	public RedisInstance start(RedisConnectionFactory connection, BloomFilterSource source, String... settings) {
		return closing(new RedisInstance(connection, source,
				Stream.concat(JOURNAL.stream(), Stream.of(settings)).toArray(String[]::new)));
	}

	public static RedisConnectionFactory through(Relay relay) {
		return RedisInstance.lettuce(new RedisStandaloneConfiguration(RedisServer.HOST, relay.port()));
	}

	public void add(RedisInstance instance, List<String> keys) {
		instance.filter.addAll(keys);
		promised.addAll(keys);
	}

	public String head(String field) {
		return redis.call((jedis) -> jedis.hget(HEAD, field));
	}

	public long entries() {
		return redis.call((jedis) -> jedis.xlen(ENTRIES));
	}

}
