package dev.bloomstarter.benchmark.http;

import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.databases.DatabaseServer;
import dev.bloomstarter.databases.Engine;
import dev.bloomstarter.databases.UsersTable;
import dev.bloomstarter.scenario.RedisServer;
import dev.bloomstarter.scenario.Relay;
import org.redisson.Redisson;
import org.redisson.api.RBloomFilter;
import org.redisson.api.RedissonClient;
import org.redisson.client.codec.StringCodec;
import org.redisson.config.Config;

import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * Requests a second and statements a request, over HTTP with JPA and 1M rows of
 * PostgreSQL. The ways take turns within one application, so that a slow spell of the
 * machine meets all of them. The server counts the statements, those of the filters'
 * background reads among them.
 */
public final class GuardedRoutes {

	private static final int ROWS = 1_000_000;

	private static final String PREFIX = "user@example.com.";

	private static final List<String> WAYS = List.of("none", "cache", "redisson", "exact", "5s");

	private static final int ROUNDS = 9;

	private static final Duration TURN = Duration.ofSeconds(1);

	private final JdbcTemplate statistics;

	private final ExecutorService threads = Executors.newCachedThreadPool();

	private GuardedRoutes(JdbcTemplate statistics) {
		this.statistics = statistics;
	}

	public static void run() throws Exception {
		try (DatabaseServer server = Engine.POSTGRESQL.start("--shared_preload_libraries=pg_stat_statements",
				"--shared_buffers=512MB"); RedisServer redis = new RedisServer()) {
			UsersTable users = UsersTable
				.in(server.newDatabase().execute("create extension pg_stat_statements"), Engine.POSTGRESQL)
				.marked();
			users.insertMany("users", PREFIX, ROWS);
			users.database().execute("vacuum analyze users");
			Config config = new Config();
			config.useSingleServer().setAddress("redis://" + RedisServer.HOST + ":" + redis.port());
			RedissonClient client = Redisson.create(config);
			GuardedRoutes routes = new GuardedRoutes(users.database().jdbc());
			try {
				routes.compare(users.database().url(), seeded(client));
			}
			finally {
				routes.threads.shutdownNow();
				client.shutdown();
			}
		}
	}

	private static RBloomFilter<String> seeded(RedissonClient client) {
		RBloomFilter<String> filter = client.getBloomFilter("emails", StringCodec.INSTANCE);
		filter.tryInit(ROWS, 0.01);
		for (int from = 0; from < ROWS; from += 1000) {
			filter.add(IntStream.range(from, from + 1000).mapToObj((row) -> PREFIX + row).toList());
		}
		return filter;
	}

	private void compare(String url, RBloomFilter<String> redisson) throws Exception {
		System.out.println(
				"| Load | Way | Requests a second | Beside no guard | Range of rounds | Statements a request |\n|---|---|--:|--:|--:|--:|");
		try (ConfigurableApplicationContext shop = start(url, redisson)) {
			measure(shop, new Load(null, 16, 0.5), WAYS);
			measure(shop, new Load("all misses, 1 caller", 1, 0), WAYS);
			measure(shop, new Load("all misses, 64 callers", 64, 0), WAYS);
			measure(shop, new Load("90% hits, 1 caller", 1, 0.9), WAYS);
			measure(shop, new Load("90% hits, 64 callers", 64, 0.9), WAYS);
		}
		int port = URI.create(url.substring("jdbc:".length())).getPort();
		try (Relay relay = new Relay(port);
				ConfigurableApplicationContext shop = start(url.replace(":" + port, ":" + relay.port()), redisson)) {
			relay.delay(Duration.ofMillis(1));
			measure(shop, new Load(null, 64, 0.1), List.of("none", "exact"));
			measure(shop, new Load("all misses, 64 callers, the database 1 ms away", 64, 0),
					List.of("none", "exact", "5s"));
		}
	}

	private static ConfigurableApplicationContext start(String url, RBloomFilter<String> redisson) throws IOException {
		ConfigurableApplicationContext shop = new SpringApplicationBuilder(Shop.class)
			.initializers((context) -> context.getBeanFactory().registerSingleton("redisson", redisson))
			.properties("spring.datasource.url=" + url, "server.address=127.0.0.1", "server.port=0",
					"server.tomcat.max-keep-alive-requests=-1", "spring.jpa.open-in-view=false",
					"spring.main.banner-mode=off", "logging.level.root=warn",
					"bloom.filters.bounded.source.table=users", "bloom.filters.bounded.source.column=email",
					"bloom.filters.bounded.max-staleness=5s")
			.run();
		List.of("exact", "bounded")
			.forEach((name) -> shop.getBean(BloomFilterRegistry.class).awaitReady(name, Duration.ofMinutes(2)));
		// Ends its probation.
		try (Caller caller = new Caller(port(shop))) {
			caller.find("5s", PREFIX + 0);
		}
		return shop;
	}

	private static int port(ConfigurableApplicationContext shop) {
		return shop.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
	}

	private void measure(ConfigurableApplicationContext shop, Load load, List<String> ways) throws Exception {
		Map<String, List<Turn>> turns = new LinkedHashMap<>();
		for (int round = 0; round < ROUNDS; round++) {
			for (String way : ways) {
				turns.computeIfAbsent(way, (name) -> new ArrayList<>()).add(turn(port(shop), load, way));
			}
		}
		if (load.name() != null) {
			turns.forEach((way, own) -> print(load, way, own, turns.get("none")));
		}
	}

	private static void print(Load load, String way, List<Turn> own, List<Turn> unguarded) {
		double[] rates = own.stream().mapToDouble(Turn::rate).sorted().toArray();
		double[] ratios = IntStream.range(0, ROUNDS)
			.mapToDouble((round) -> own.get(round).rate() / unguarded.get(round).rate())
			.sorted()
			.toArray();
		System.out.printf(Locale.ROOT, "| %s | %s | %.0f | %.2f | %.2f to %.2f | %.3f |%n", load.name(), way,
				rates[ROUNDS / 2], ratios[ROUNDS / 2], ratios[0], ratios[ROUNDS - 1],
				(double) own.stream().mapToLong(Turn::statements).sum() / own.stream().mapToLong(Turn::requests).sum());
	}

	private Turn turn(int port, Load load, String way) throws Exception {
		long statements = statements();
		long start = System.nanoTime();
		Callable<Long> caller = () -> call(port, load, way, start + TURN.toNanos());
		long requests = 0;
		for (Future<Long> each : threads.invokeAll(Collections.nCopies(load.callers(), caller))) {
			requests += each.get();
		}
		double seconds = (System.nanoTime() - start) / 1e9;
		return new Turn(requests, requests / seconds, statements() - statements);
	}

	// Missing keys never repeat, as in a flood. Every answer is checked.
	private static long call(int port, Load load, String way, long end) throws IOException {
		ThreadLocalRandom random = ThreadLocalRandom.current();
		long requests = 0;
		try (Caller caller = new Caller(port)) {
			for (; System.nanoTime() - end < 0; requests++) {
				boolean hit = random.nextDouble() < load.hits();
				if (caller.find(way,
						PREFIX + (hit ? random.nextInt(ROWS) : random.nextLong(ROWS, Long.MAX_VALUE))) != hit) {
					throw new IllegalStateException(way + " gave a wrong answer");
				}
			}
		}
		return requests;
	}

	private long statements() {
		return statistics.queryForObject(
				"select sum(calls) from pg_stat_statements where query !~* 'pg_stat_statements|^set (application_name|extra_float)'",
				Long.class);
	}

	/** One without a name only warms up. */
	private record Load(String name, int callers, double hits) {
	}

	private record Turn(long requests, double rate, long statements) {
	}

}
