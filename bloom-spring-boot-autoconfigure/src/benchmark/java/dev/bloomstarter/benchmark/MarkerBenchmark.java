package dev.bloomstarter.benchmark;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;

import dev.bloomstarter.benchmark.Comparison.Goal;
import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.databases.Engine;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

import static org.awaitility.Awaitility.await;

/** What PostgreSQL's change marker costs a writer and a reader, in 10M rows. */
@Warmup(iterations = 5, time = 1)
@Measurement(iterations = 9, time = 1)
public class MarkerBenchmark extends Timing {

	private static final String MARKED = "with the marker";

	private static final String UNMARKED = "without it";

	private static final String FOLLOWED = "followed beside an open transaction";

	private static final String READS_OF_A_ROW = "reads of each new row";

	private FollowedUsers users;

	private BloomFilter filter;

	private Connection open;

	private long rowsBefore;

	private long inserted;

	@Setup
	public void start() throws SQLException {
		users = new FollowedUsers(Engine.POSTGRESQL, 10_000_000, !contender.equals(UNMARKED));
		if (contender.equals(FOLLOWED)) {
			open = users.table.beginInsert("never committed");
			filter = users.follow(users.pool, "max-staleness=0");
			rowsBefore = users.reads().rowsRead();
		}
	}

	@TearDown
	public void stop() throws IOException, SQLException {
		if (filter != null) {
			await().until(() -> filter.isCertainlyAbsent("missing") || filter.isCertainlyAbsent("also missing"));
			Figures.record(READS_OF_A_ROW, (double) (users.reads().rowsRead() - rowsBefore) / inserted);
			open.close();
		}
		users.close();
	}

	@Benchmark
	@Comparison(work = "insert of one row", slow = true, goals = @Goal(of = MARKED, against = UNMARKED))
	@Comparison(work = "insert and lookup of one row", slow = true,
			goals = @Goal(of = FOLLOWED, figure = READS_OF_A_ROW, atMost = 1))
	public boolean insert() {
		String key = Keys.email(inserted++);
		users.jdbc.update("insert into users (email) values (?)", key);
		return filter == null || filter.mightContain(key);
	}

	@Benchmark
	@Comparison(work = "insert of 1,000 rows in one statement", slow = true,
			goals = @Goal(of = MARKED, against = UNMARKED))
	public int insertMany() {
		return users.jdbc.update("insert into users (email) select ?::text || n from generate_series(1, 1000) n",
				Keys.email(inserted++));
	}

}
