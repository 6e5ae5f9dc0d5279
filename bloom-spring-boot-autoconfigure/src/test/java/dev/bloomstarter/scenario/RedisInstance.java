package dev.bloomstarter.scenario;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.BloomFilterSource;
import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.BloomFilterStatus;
import dev.bloomstarter.autoconfigure.BloomAutoConfiguration;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.Delay;

import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

import static org.awaitility.Awaitility.await;

/** One instance of an application whose filter "keys" is in Redis. */
public final class RedisInstance implements AutoCloseable {

	private static final ClientResources RESOURCES = ClientResources.builder()
		.reconnectDelay(Delay.constant(Duration.ofMillis(20)))
		.build();

	// Two shards, so exact that every absent key can be expected to read as absent.
	private static final List<String> DEFAULTS = List.of("backend=redis", "expected-insertions=400000",
			"false-positive-probability=1e-6", "bloom.defaults.rebuild.grace=0s", "bloom.redis.poll-interval=40ms",
			"bloom.redis.timeout=5s", "bloom.redis.lease=2s");

	public final AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();

	public final BloomFilter filter;

	public final BloomFilterRegistry registry;

	/** Starts it. A setting that does not begin with "bloom." is the filter's. */
	public RedisInstance(RedisConnectionFactory factory, BloomFilterSource source, String... settings) {
		TestPropertyValues
			.of(Stream.concat(DEFAULTS.stream(), Arrays.stream(settings))
				.map((setting) -> setting.startsWith("bloom.") ? setting : "bloom.filters.keys." + setting))
			.applyTo(context);
		context.registerBean("redis", RedisConnectionFactory.class, () -> factory);
		if (source != null) {
			context.registerBean("keysSource", BloomFilterSource.class, () -> source);
		}
		context.register(BloomAutoConfiguration.class);
		context.refresh();
		this.filter = FilterContexts.filter(context);
		this.registry = FilterContexts.registry(context);
	}

	public static RedisConnectionFactory lettuce(RedisConfiguration server) {
		return new LettuceConnectionFactory(server,
				LettuceClientConfiguration.builder().clientResources(RESOURCES).build());
	}

	public BloomFilterStatus status() {
		return FilterContexts.status(context);
	}

	public RedisInstance await(BloomFilterState state) {
		try {
			FilterContexts.until(() -> status().state() == state);
			return this;
		}
		catch (RuntimeException ex) {
			throw new AssertionError("Not " + state + ": " + status(), ex);
		}
	}

	public RedisInstance ready() {
		return await(BloomFilterState.READY);
	}

	public void rebuild() throws Exception {
		FilterContexts.rebuild(context);
	}

	public void resume() throws Exception {
		registry.resume(FilterContexts.KEYS).get(30, TimeUnit.SECONDS);
	}

	@Override
	public void close() {
		context.close();
	}

}
