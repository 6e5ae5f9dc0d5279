package dev.bloomstarter.benchmark;

import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;

import com.zaxxer.hikari.HikariDataSource;
import dev.bloomstarter.annotation.BloomOnce;
import dev.bloomstarter.autoconfigure.BloomAnnotationAutoConfiguration;
import dev.bloomstarter.benchmark.Comparison.Goal;
import dev.bloomstarter.databases.DatabaseServer;
import dev.bloomstarter.databases.Engine;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * The queries that {@code confirm} sends to PostgreSQL for 100,000 events, of which a
 * tenth are repeats.
 */
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 0)
@Measurement(iterations = 1)
public class ConfirmBenchmark extends Timing {

	private static final String ASKING = "asking for every event";

	private static final String QUERIES = "queries for each event";

	private static final int EVENTS = 100_000;

	private DatabaseServer server;

	private HikariDataSource pool;

	private ConfigurableApplicationContext application;

	@Setup
	public void start() {
		server = Engine.POSTGRESQL.start("--synchronous_commit=off");
		pool = server.newDatabase().execute("create table orders (id text primary key)").pool();
		application = Applications.builder("bloom.filters.events.expected-insertions=" + Keys.MILLION)
			.sources(Annotated.class, Handler.class)
			.initializers((context) -> context.getBeanFactory()
				.registerSingleton("orders", new Orders(new JdbcTemplate(pool), new LongAdder())))
			.run();
	}

	@Benchmark
	@Comparison(work = "100,000 events with confirm", slow = true,
			goals = { @Goal(figure = QUERIES, atMost = 0.2), @Goal(against = ASKING) })
	public void handle() throws IOException {
		Handler handler = application.getBean(Handler.class);
		Orders orders = application.getBean(Orders.class);
		for (int i = 0; i < EVENTS; i++) {
			String id = "event " + ((i % 10 == 9) ? i - 5 : i);
			if (!contender.equals(ASKING)) {
				handler.once(id, orders);
			}
			else if (!orders.exists(id)) {
				orders.insert(id);
			}
		}
		Figures.record(QUERIES, orders.queries().doubleValue() / EVENTS);
	}

	@TearDown
	public void stop() {
		application.close();
		pool.close();
		server.close();
	}

	@ImportAutoConfiguration({ AopAutoConfiguration.class, BloomAnnotationAutoConfiguration.class })
	static class Annotated {

	}

	public record Orders(JdbcTemplate jdbc, LongAdder queries) {

		public boolean exists(String id) {
			queries.increment();
			return jdbc.queryForObject("select exists (select from orders where id = ?)", Boolean.class, id);
		}

		void insert(String id) {
			jdbc.update("insert into orders values (?)", id);
		}

	}

	public static class Handler {

		@BloomOnce(filter = "events", key = "#id", confirm = "@orders.exists(#id)")
		public void once(String id, Orders orders) {
			orders.insert(id);
		}

	}

}
