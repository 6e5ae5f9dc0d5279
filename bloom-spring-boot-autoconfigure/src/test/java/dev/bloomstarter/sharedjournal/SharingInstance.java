package dev.bloomstarter.sharedjournal;

import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.autoconfigure.BloomAutoConfiguration;
import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.memory.Conversation;
import dev.bloomstarter.scenario.RedisInstance;
import dev.bloomstarter.scenario.RedisServer;

import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.data.redis.connection.RedisClusterConfiguration;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;

/**
 * An instance with a shared filter of each type, as a program for a {@link Conversation}.
 */
final class SharingInstance {

	static final String JEDIS = "jedis:";

	private SharingInstance() {
	}

	/** Takes Redis's address, max-staleness and the capacity. */
	public static void main(String[] arguments) {
		AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
		TestPropertyValues.of("bloom.defaults.journal.store=redis", "bloom.defaults.journal.max-size=64KB",
				"bloom.defaults.max-staleness=" + arguments[1], "bloom.defaults.expected-insertions=" + arguments[2],
				"bloom.defaults.false-positive-probability=1e-8", "bloom.defaults.when-unready=maybe",
				"bloom.redis.settle-time=2s", "bloom.redis.timeout=1s", "bloom.filters.windowed.window=24h")
			.and(Stream.of(BloomFilterType.values())
				.map(FilterSpec::name)
				.map((type) -> "bloom.filters." + type + ".type=" + type))
			.applyTo(context);
		context.registerBean(RedisConnectionFactory.class, () -> connection(arguments[0]));
		context.register(BloomAutoConfiguration.class);
		context.refresh();
		BloomFilterRegistry registry = context.getBean(BloomFilterRegistry.class);
		Conversation.serve((line) -> answer(registry, line.split(" ", -1)));
		context.close();
	}

	// A server's port, or a cluster's ports, which may follow JEDIS.
	private static RedisConnectionFactory connection(String address) {
		List<Integer> ports = Stream.of(address.replace(JEDIS, "").split(",")).map(Integer::valueOf).toList();
		if (ports.size() == 1) {
			return RedisInstance.lettuce(new RedisStandaloneConfiguration(RedisServer.HOST, ports.get(0)));
		}
		RedisClusterConfiguration cluster = new RedisClusterConfiguration();
		ports.forEach((port) -> cluster.clusterNode(RedisServer.HOST, port));
		return address.startsWith(JEDIS) ? new JedisConnectionFactory(cluster) : RedisInstance.lettuce(cluster);
	}

	private static String answer(BloomFilterRegistry registry, String[] words) {
		String name = words[1];
		BloomFilter filter = registry.get(name);
		Stream<String> keys = Stream.of(words).skip(2);
		return switch (words[0]) {
			case "add" -> keys.map((key) -> outcome(() -> filter.add(key))).collect(Collectors.joining());
			case "remove" ->
				keys.map((key) -> outcome(() -> registry.getCounting(name).remove(key))).collect(Collectors.joining());
			case "find" -> {
				boolean[] found = filter.mightContainEach(keys.toList());
				yield IntStream.range(0, found.length)
					.mapToObj((index) -> found[index] ? "1" : "0")
					.collect(Collectors.joining());
			}
			case "resume" -> registry.resume(name).thenApply((done) -> "resumed").join();
			default -> throw new IllegalArgumentException(words[0]);
		};
	}

	private static String outcome(BooleanSupplier change) {
		try {
			return change.getAsBoolean() ? "1" : "0";
		}
		catch (BloomFilterUnavailableException ex) {
			return "x";
		}
	}

}
