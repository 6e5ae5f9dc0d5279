package dev.bloomstarter.benchmark;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

import org.redisson.Redisson;
import org.redisson.api.RBloomFilter;
import org.redisson.api.RedissonClient;
import org.redisson.client.codec.StringCodec;
import org.redisson.config.Config;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.BloomFilterSource;
import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.autoconfigure.BloomAutoConfiguration;

import static org.awaitility.Awaitility.await;

/**
 * A filter in Redis for a million e-mail addresses, with its library's default settings.
 */
interface SharedContender extends Contender, AutoCloseable {

	/** Leaves the filter with all addresses, whatever Redis holds. */
	void seed() throws Exception;

	/** As {@link #seed()}, on a server that has just been emptied. */
	void seedEmptyServer() throws Exception;

	long countPresent(List<String> keys);

	@Override
	void close();

	final class Starter implements SharedContender {

		private static final String NAME = "emails";

		private final AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();

		private final BloomFilterRegistry registry;

		private final BloomFilter filter;

		Starter(RedisProcess redis) {
			TestPropertyValues
				.of("bloom.filters.emails.backend=redis", "bloom.filters.emails.expected-insertions=" + Keys.MILLION,
						// By default each seeding first waits for this long, which is no
						// work to time.
						"bloom.filters.emails.rebuild.grace=0s")
				.applyTo(context);
			context.registerBean(LettuceConnectionFactory.class,
					() -> new LettuceConnectionFactory(RedisProcess.HOST, redis.port));
			context.registerBean("emailsSource", BloomFilterSource.class,
					() -> (sink) -> LongStream.range(0, Keys.MILLION).mapToObj(Keys::email).forEach(sink));
			context.register(BloomAutoConfiguration.class);
			context.refresh();
			this.registry = context.getBean(BloomFilterRegistry.class);
			this.filter = registry.get(NAME);
			awaitReady();
		}

		@Override
		public void seed() throws Exception {
			registry.rebuild(NAME).get();
		}

		// The lookup notices the loss, and the filter then seeds itself.
		@Override
		public void seedEmptyServer() {
			if (filter.isCertainlyAbsent("") || registry.status(NAME).state() == BloomFilterState.READY) {
				throw new IllegalStateException("The loss was not noticed");
			}
			awaitReady();
		}

		private void awaitReady() {
			await().pollInterval(Duration.ofMillis(5))
				.until(() -> registry.status(NAME).state() == BloomFilterState.READY);
		}

		@Override
		public boolean contains(String key) {
			return filter.mightContain(key);
		}

		@Override
		public long countPresent(List<String> keys) {
			boolean[] found = filter.mightContainEach(keys);
			return IntStream.range(0, found.length).filter((index) -> found[index]).count();
		}

		@Override
		public long bits() {
			return filter.stats().memoryBytes() * Byte.SIZE;
		}

		@Override
		public void close() {
			context.close();
		}

	}

	final class WithRedisson implements SharedContender {

		private final RedissonClient client;

		private final RBloomFilter<String> filter;

		WithRedisson(RedisProcess redis) {
			Config config = new Config();
			config.useSingleServer().setAddress("redis://" + RedisProcess.HOST + ":" + redis.port);
			this.client = Redisson.create(config);
			this.filter = client.getBloomFilter("emails", StringCodec.INSTANCE);
		}

		/**
		 * Seeds it only once, since that takes a minute: later forks start from the file.
		 */
		static WithRedisson seeded(RedisProcess redis) {
			WithRedisson redisson = new WithRedisson(redis);
			if (!redisson.filter.isExists()) {
				redisson.seed();
				redis.save();
			}
			return redisson;
		}

		@Override
		public boolean add(String key) {
			return filter.add(key);
		}

		@Override
		public void seed() {
			filter.delete();
			seedEmptyServer();
		}

		@Override
		public void seedEmptyServer() {
			filter.tryInit(Keys.MILLION, Contenders.RATE);
			for (int from = 0; from < Keys.MILLION; from += Keys.BATCH) {
				filter.add(LongStream.range(from, from + Keys.BATCH).mapToObj(Keys::email).toList());
			}
		}

		@Override
		public boolean contains(String key) {
			return filter.contains(key);
		}

		@Override
		public long countPresent(List<String> keys) {
			return filter.contains(keys);
		}

		@Override
		public long bits() {
			return filter.getSize();
		}

		@Override
		public void close() {
			client.shutdown();
		}

	}

}
