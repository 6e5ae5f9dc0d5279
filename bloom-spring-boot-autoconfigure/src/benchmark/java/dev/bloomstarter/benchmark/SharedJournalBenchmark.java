package dev.bloomstarter.benchmark;

import dev.bloomstarter.benchmark.Comparison.Goal;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import java.util.stream.Stream;

import dev.bloomstarter.BloomFilter;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Threads;
import org.openjdk.jmh.annotations.Warmup;

import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/**
 * A filter of a million addresses with its journal in Redis, beside Redisson's. Needs
 * {@code redis-server} on the path.
 */
@Warmup(iterations = 10, time = 1)
@Measurement(iterations = 5, time = 500, timeUnit = TimeUnit.MILLISECONDS)
public class SharedJournalBenchmark extends Timing {

	private static final String REDISSON = "Redisson";

	private static final String FOLLOWED = "ours, with a second instance";

	private static final String DELAY = "ms until another instance sees an add, 99th percentile";

	private static final int PROBES = 1 << 16;

	private final String[] probes = Keys.halfPresent(Keys.MILLION)
		.limit(PROBES)
		.mapToObj(Keys::email)
		.toArray(String[]::new);

	private final AtomicLong added = new AtomicLong(Keys.MILLION);

	private final Deque<AutoCloseable> opened = new ArrayDeque<>();

	private RedisProcess redis;

	private Contender filter;

	private Contender second;

	private int next;

	@Setup
	public void start() throws Exception {
		LoggingSystem.get(getClass().getClassLoader()).setLogLevel(null, LogLevel.WARN);
		redis = new RedisProcess(Path.of(contender.equals(REDISSON) ? "redis-peer" : "redis"));
		opened.push(redis);
		if (contender.equals(REDISSON)) {
			SharedContender.WithRedisson redisson = SharedContender.WithRedisson.seeded(redis);
			opened.push(redisson);
			filter = redisson;
			return;
		}
		BloomFilter first = instance();
		first.addAll(LongStream.range(0, Keys.MILLION).mapToObj(Keys::email).toList());
		filter = new Ours(first);
		second = contender.equals(FOLLOWED) ? new Ours(instance()) : null;
	}

	private BloomFilter instance() {
		LettuceConnectionFactory client = new LettuceConnectionFactory(RedisProcess.HOST, redis.port);
		client.start();
		opened.push(client::destroy);
		ConfigurableApplicationContext application = Applications.startWith(client,
				"bloom.filters.emails.journal.store=redis", "bloom.filters.emails.expected-insertions=" + Keys.MILLION,
				"bloom.redis.create-empty-until=" + Instant.now().plusSeconds(60));
		opened.push(application);
		return application.getBean(BloomFilter.class);
	}

	// The rate shows that the answers were real ones. Adds have overfilled the filter.
	@TearDown
	public void stop() throws Exception {
		Figures.record(Figures.FALSE_POSITIVE_RATE,
				LongStream.range(-10_000, 0).mapToObj(Keys::email).filter(filter::contains).count() / 10_000.0);
		while (!opened.isEmpty()) {
			opened.pop().close();
		}
	}

	@Benchmark
	@Comparison(work = "journal in Redis, e-mail lookup", goals = @Goal(against = REDISSON, speedup = 1000))
	public boolean lookUp() {
		return filter.contains(probes[next++ & (PROBES - 1)]);
	}

	@Benchmark
	@Comparison(work = "journal in Redis, one thread adding",
			goals = @Goal(of = { Contenders.OURS, FOLLOWED }, against = REDISSON, speedup = 0.7))
	public boolean add() {
		return filter.add(Keys.email(added.getAndIncrement()));
	}

	@Benchmark
	@Threads(16)
	@Comparison(work = "journal in Redis, 16 threads adding",
			goals = @Goal(of = { Contenders.OURS, FOLLOWED }, against = REDISSON, speedup = 3))
	public boolean addWithSixteenThreads() {
		return add();
	}

	@Benchmark
	@BenchmarkMode(Mode.SingleShotTime)
	@OutputTimeUnit(TimeUnit.MILLISECONDS)
	@Warmup(iterations = 0)
	@Measurement(iterations = 1)
	@Comparison(work = "journal in Redis, 3,000 adds seen by another instance",
			goals = @Goal(of = FOLLOWED, figure = DELAY, atMost = 10))
	public void awaitInAnother() throws IOException {
		SplittableRandom random = new SplittableRandom(1);
		long[] delays = new long[3000];
		for (int i = 0; i < delays.length; i++) {
			String key = Stream.generate(() -> Keys.email(added.getAndIncrement()))
				.filter((each) -> !second.contains(each))
				.findFirst()
				.orElseThrow();
			LockSupport.parkNanos(random.nextInt(5_000_000));
			filter.add(key);
			long returned = System.nanoTime();
			while (!second.contains(key)) {
				LockSupport.parkNanos(20_000);
			}
			delays[i] = System.nanoTime() - returned;
		}
		Arrays.sort(delays);
		Figures.record(DELAY, delays[delays.length * 99 / 100] / 1e6);
	}

}
