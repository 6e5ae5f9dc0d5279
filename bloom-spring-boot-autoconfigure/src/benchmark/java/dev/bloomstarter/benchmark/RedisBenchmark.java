package dev.bloomstarter.benchmark;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingSystem;

import dev.bloomstarter.benchmark.Comparison.Goal;

/**
 * A shared filter of a million addresses beside Redisson's. Needs {@code redis-server} on
 * the path.
 */
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 15, time = 1)
@Measurement(iterations = 5, time = 400, timeUnit = TimeUnit.MILLISECONDS)
public class RedisBenchmark extends Timing {

	private static final String REDISSON = "Redisson";

	/** Ours on an empty server, where it first has to notice the loss. */
	private static final String AFTER_FLUSH = "ours after a flush";

	private static final int PROBES = 100_000;

	private RedisProcess redis;

	private SharedContender filter;

	private List<String> keys;

	private int next;

	@Setup
	public void start() throws Exception {
		LoggingSystem.get(getClass().getClassLoader()).setLogLevel(null, LogLevel.WARN);
		keys = Keys.halfPresent(Keys.MILLION).limit(PROBES).mapToObj(Keys::email).toList();
		redis = new RedisProcess(Path.of(contender.equals(REDISSON) ? "redis-peer" : "redis"));
		filter = contender.equals(REDISSON) ? SharedContender.WithRedisson.seeded(redis)
				: new SharedContender.Starter(redis);
	}

	// The rate also shows that the answers were real ones.
	@TearDown
	public void stop() throws IOException {
		try {
			long errors = 0;
			for (String[] batch : Keys.emailBatches(LongStream.range(-PROBES, 0))) {
				errors += filter.countPresent(List.of(batch));
			}
			Figures.record(Figures.FALSE_POSITIVE_RATE, (double) errors / PROBES);
			Figures.record(Figures.BITS_PER_KEY, (double) filter.bits() / Keys.MILLION);
			filter.close();
		}
		finally {
			redis.close();
		}
	}

	@Benchmark
	@Comparison(work = "Redis, one lookup", goals = @Goal(against = REDISSON, speedup = 0.9))
	public boolean lookUpOne() {
		next = (next + 1) % PROBES;
		return filter.contains(keys.get(next));
	}

	@Benchmark
	@Warmup(iterations = 3, time = 1)
	@Comparison(work = "Redis, 1,000 lookups in a call", goals = @Goal(against = REDISSON, speedup = 1.2))
	public long lookUpThousand() {
		next = (next + Keys.BATCH) % PROBES;
		return filter.countPresent(keys.subList(next, next + Keys.BATCH));
	}

	@Benchmark
	@BenchmarkMode(Mode.SingleShotTime)
	@OutputTimeUnit(TimeUnit.MILLISECONDS)
	@Warmup(iterations = 1)
	@Measurement(iterations = 3)
	@Comparison(work = "Redis, seeding 1M keys", slow = true,
			goals = @Goal(of = { Contenders.OURS, AFTER_FLUSH }, against = REDISSON, speedup = 10))
	public void seed() throws Exception {
		if (contender.equals(AFTER_FLUSH)) {
			redis.flush();
			filter.seedEmptyServer();
		}
		else {
			filter.seed();
		}
	}

}
