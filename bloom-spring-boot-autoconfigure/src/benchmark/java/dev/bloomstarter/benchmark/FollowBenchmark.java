package dev.bloomstarter.benchmark;

import java.io.IOException;
import java.sql.Connection;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.LongStream;
import java.util.stream.Stream;

import javax.sql.DataSource;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.benchmark.Comparison.Goal;
import dev.bloomstarter.databases.Engine;
import org.aopalliance.intercept.MethodInterceptor;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Threads;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.BenchmarkParams;

import org.springframework.aop.framework.ProxyFactory;

import static org.awaitility.Awaitility.await;

/**
 * A followed filter beside the query that it spares, on a real database over loopback,
 * whose table has its change marker.
 */
@Warmup(iterations = 5, time = 1)
@Measurement(iterations = 5, time = 500, timeUnit = TimeUnit.MILLISECONDS)
public class FollowBenchmark extends Timing {

	private static final String QUERY = "indexed query";

	private static final String EXACT = "lookup under max-staleness 0";

	private static final String QUERIES_PER_CALL = "queries per call";

	private static final int PROBES = 1 << 16;

	@Param("POSTGRESQL")
	public Engine engine;

	@Param("1000000")
	public int rows;

	private final String[] missing = LongStream.range(-PROBES, 0).mapToObj(Keys::email).toArray(String[]::new);

	private final LongAdder queries = new LongAdder();

	private final LongAdder calls = new LongAdder();

	private FollowedUsers users;

	private BloomFilter filter;

	private int next;

	@Setup
	public void start(BenchmarkParams run) {
		users = new FollowedUsers(engine, rows, true);
		if (!contender.equals(QUERY)) {
			// Counting takes time, so it is left out where time is the goal.
			filter = users.follow((run.getThreads() > 1) ? counting(DataSource.class, users.pool) : users.pool,
					"max-staleness=" + (contender.equals(EXACT) ? "0" : "5s"));
			await().until(() -> filter.isCertainlyAbsent(missing[0]) || filter.isCertainlyAbsent(missing[1]));
			queries.reset();
		}
	}

	private <T> T counting(Class<T> type, T target) {
		ProxyFactory proxy = new ProxyFactory(type, (MethodInterceptor) (call) -> {
			queries.add(call.getMethod().getName().endsWith("Statement") ? 1 : 0);
			Object result = call.proceed();
			return (result instanceof Connection connection) ? counting(Connection.class, connection) : result;
		});
		proxy.setTarget(target);
		return type.cast(proxy.getProxy());
	}

	// The rate shows that the answers were real ones.
	@TearDown
	public void stop() throws IOException {
		if (filter != null) {
			Figures.record(QUERIES_PER_CALL, queries.doubleValue() / Math.max(1, calls.sum()));
			long unready = Stream.of(missing).limit(10_000).filter(filter::mightContain).count();
			Figures.record(Figures.FALSE_POSITIVE_RATE, unready / 10_000.0);
		}
		users.close();
	}

	@Benchmark
	@Comparison(work = "followed e-mail miss, PostgreSQL", goals = @Goal(against = QUERY, speedup = 1000))
	@Comparison(work = "followed e-mail miss, MariaDB", params = "engine=MARIADB",
			goals = @Goal(against = QUERY, speedup = 1000))
	@Comparison(work = "idle poll of 10M rows, PostgreSQL", params = "rows=10000000", slow = true,
			goals = @Goal(of = EXACT, against = QUERY, atMost = 1.5))
	@Comparison(work = "idle poll of 10M rows, MariaDB", params = { "rows=10000000", "engine=MARIADB" }, slow = true,
			goals = @Goal(of = EXACT, against = QUERY, atMost = 2))
	public boolean miss() {
		String key = missing[next++ & (PROBES - 1)];
		return (filter != null) ? filter.mightContain(key)
				: !users.jdbc.queryForList("select 1 from users where email = ?", key).isEmpty();
	}

	@Benchmark
	@Threads(64)
	@Comparison(work = "64 callers, PostgreSQL", goals = @Goal(of = EXACT, figure = QUERIES_PER_CALL, atMost = 0.1))
	@Comparison(work = "64 callers, MariaDB", params = "engine=MARIADB",
			goals = @Goal(of = EXACT, figure = QUERIES_PER_CALL, atMost = 0.1))
	public boolean crowd() {
		// Only an "absent" counts, so that giving up cannot pass for sharing.
		boolean found = filter.mightContain(missing[ThreadLocalRandom.current().nextInt(PROBES)]);
		calls.add(found ? 0 : 1);
		return found;
	}

}
