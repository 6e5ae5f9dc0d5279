package dev.bloomstarter.benchmark;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import java.util.stream.Stream;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.benchmark.Comparison.Goal;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.util.FileSystemUtils;

/**
 * The bean of a filter with the default journal, on the working directory's disk.
 */
@Warmup(iterations = 4, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 5, time = 500, timeUnit = TimeUnit.MILLISECONDS)
public class JournalBenchmark extends Timing {

	private static final String JOURNALLED = "journalled bean";

	private static final String PLAIN = "bean without a journal";

	private static final String REDIS = "bean on Redis, appendfsync everysec";

	private static final String REPLAY = "seconds to start with 10M keys in the journal";

	private static final Path DIRECTORY = Path.of("journal");

	private static final int TEN_MILLION = 10 * Keys.MILLION;

	@Benchmark
	@OperationsPerInvocation(Keys.MILLION)
	@Comparison(work = "long add with a journal, 1M keys", goals = @Goal(of = JOURNALLED, speedup = 1))
	public void add(Empty state, Blackhole sink) {
		Loops.add(state.filter, state.keys, sink);
	}

	@Benchmark
	@Warmup(iterations = 6, time = 1)
	@Comparison(work = "long adds without end, saves included",
			goals = @Goal(of = JOURNALLED, against = REDIS, speedup = 100))
	public boolean addWithoutEnd(Endless state) {
		return state.filter.add(Keys.number(state.next++));
	}

	@Benchmark
	@OperationsPerInvocation(Keys.MILLION)
	@Comparison(work = "long lookup with a journal, 1M keys",
			goals = @Goal(of = JOURNALLED, against = PLAIN, atMost = 1))
	public void lookUp(Full state, Blackhole sink) {
		Loops.lookUp(state.filter, state.keys, sink);
	}

	@Benchmark
	@BenchmarkMode(Mode.SingleShotTime)
	@OutputTimeUnit(TimeUnit.MILLISECONDS)
	@Warmup(iterations = 0)
	@Measurement(iterations = 1)
	@Comparison(work = "replay of 10M keys", goals = @Goal(of = JOURNALLED, figure = REPLAY, atMost = 1))
	public void replay(Unsaved state) throws IOException {
		long start = System.nanoTime();
		state.start(JOURNALLED, TEN_MILLION);
		Figures.record(REPLAY, (System.nanoTime() - start) / 1e9);
		if (!state.filter.contains(Keys.number(TEN_MILLION - 1))) {
			throw new IllegalStateException("The journal was not replayed");
		}
	}

	/** An application with one filter. */
	@State(Scope.Benchmark)
	public abstract static class Running {

		Contender filter;

		private ConfigurableApplicationContext application;

		void start(String contender, int capacity, String... settings) {
			if (contender.equals(Contenders.GUAVA)) {
				filter = Contenders.empty(contender, capacity, 0.01, false);
				return;
			}
			use(Applications.start(Stream
				.concat(Stream.of(settings),
						Stream.of("expected-insertions=" + capacity,
								"snapshot.location=" + DIRECTORY.resolve("numbers.bloom"), "snapshot.on-shutdown=false",
								contender.equals(JOURNALLED) ? "snapshot.enabled=true" : "journal.store=none"))
				.map((setting) -> "bloom.filters.numbers." + setting)
				.toArray(String[]::new)));
		}

		void use(ConfigurableApplicationContext started) {
			application = started;
			filter = new Ours(started.getBean(BloomFilter.class));
		}

		void stop() {
			if (application != null) {
				application.close();
			}
		}

		@Setup
		@TearDown
		public void clear() throws IOException {
			stop();
			FileSystemUtils.deleteRecursively(DIRECTORY);
		}

	}

	public static class Empty extends Running {

		final long[][] keys = Keys.numberBatches(LongStream.range(0, Keys.MILLION));

		@Setup(Level.Invocation)
		public void empty(JournalBenchmark benchmark) throws IOException {
			clear();
			start(benchmark.contender, Keys.MILLION);
		}

	}

	public static class Full extends Running {

		final long[][] keys = Keys.numberBatches(Keys.halfPresent(Keys.MILLION));

		@Setup(Level.Iteration)
		public void fill(JournalBenchmark benchmark) {
			if (filter == null) {
				start(benchmark.contender, Keys.MILLION);
				filter.fill(Keys.MILLION);
			}
		}

	}

	/** Large enough for its keys to stay new. */
	public static class Endless extends Running {

		long next;

		private RedisProcess redis;

		@Setup(Level.Iteration)
		public void begin(JournalBenchmark benchmark) throws IOException {
			if (filter == null && benchmark.contender.equals(REDIS)) {
				redis = new RedisProcess(DIRECTORY, "--appendonly", "yes", "--appendfsync", "everysec");
				LettuceConnectionFactory client = new LettuceConnectionFactory(RedisProcess.HOST, redis.port);
				client.start();
				use(Applications.startWith(client, "bloom.filters.numbers.backend=redis",
						"bloom.filters.numbers.expected-insertions=" + Keys.MILLION,
						"bloom.redis.create-empty-until=" + Instant.now().plusSeconds(60)));
			}
			else if (filter == null) {
				start(benchmark.contender, 5 * TEN_MILLION);
			}
		}

		@Override
		void stop() {
			super.stop();
			if (redis != null) {
				redis.close();
			}
		}

	}

	public static class Unsaved extends Running {

		@Setup(Level.Iteration)
		public void write() {
			start(JOURNALLED, TEN_MILLION, "journal.max-size=1GB");
			filter.fill(TEN_MILLION);
			stop();
		}

	}

}
