package dev.bloomstarter.benchmark;

import java.io.IOException;
import java.time.Duration;

import dev.bloomstarter.benchmark.Comparison.Goal;
import dev.bloomstarter.databases.Engine;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Warmup;

import static org.awaitility.Awaitility.await;

/**
 * How much of one connection's time a filter takes after an update of all its 1M rows.
 */
@BenchmarkMode(Mode.SingleShotTime)
@Warmup(iterations = 0)
@Measurement(iterations = 1)
public class BudgetBenchmark extends Timing {

	private static final String SHARE = "share of the time spent reading";

	private static final Duration WATCHED = Duration.ofMinutes(1);

	@Param("POSTGRESQL")
	public Engine engine;

	@Param("true")
	public boolean marked;

	@Benchmark
	@Comparison(work = "bulk update, PostgreSQL", slow = true, goals = @Goal(figure = SHARE, atMost = 0.1))
	@Comparison(work = "bulk update, PostgreSQL without a marker", params = "marked=false", slow = true,
			goals = @Goal(figure = SHARE, atMost = 0.1))
	@Comparison(work = "bulk update, MariaDB", params = "engine=MARIADB", slow = true,
			goals = @Goal(figure = SHARE, atMost = 0.1))
	public void update() throws IOException {
		try (FollowedUsers users = new FollowedUsers(engine, 1_000_000, marked)) {
			users.follow(users.pool);
			Duration before = users.reads().readTime();
			long start = System.nanoTime();
			users.jdbc.update("update users set email = concat('new.', email)");
			await().pollDelay(WATCHED).atMost(WATCHED.multipliedBy(2)).until(() -> true);
			Figures.record(SHARE,
					(double) users.reads().readTime().minus(before).toNanos() / (System.nanoTime() - start));
		}
	}

}
