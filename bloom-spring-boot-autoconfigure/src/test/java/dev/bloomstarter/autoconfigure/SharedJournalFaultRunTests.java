package dev.bloomstarter.autoconfigure;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

import dev.bloomstarter.memory.Conversation;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.Jedis;

import static org.awaitility.Awaitility.await;

/**
 * Three instances in processes of their own share a filter of each type through faults in
 * a seeded order. {@code -Dfaults.seed} and {@code -Dfaults.minutes} vary the long run.
 */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "needs signals")
class SharedJournalFaultRunTests extends RedisScenario {

	private static final List<Duration> MAX_STALENESS = List.of(Duration.ZERO, Duration.ofMillis(300),
			Duration.ofSeconds(1));

	private static final List<String> FILTERS = List.of("standard", "counting", "scalable", "windowed");

	private static final int INSTANCES = 3;

	private final SharedHistory history = new SharedHistory();

	private final AtomicReferenceArray<Conversation> instances = new AtomicReferenceArray<>(INSTANCES);

	private final List<Relay> links = new ArrayList<>();

	private final AtomicInteger newestKey = new AtomicInteger();

	private final ExecutorService threads = Executors.newCachedThreadPool();

	private volatile boolean running = true;

	@TempDir
	Path directory;

	private Random random;

	private int capacity;

	@AfterEach
	void stop() {
		running = false;
		IntStream.range(0, INSTANCES).mapToObj(instances::get).filter(Objects::nonNull).forEach(Conversation::close);
		threads.shutdownNow();
	}

	@Test
	void aFewFaults() throws Exception {
		run(1, 20_000, (rounds) -> rounds < 3);
	}

	@Test
	@Tag("slow")
	void halfAnHourOfFaults() throws Exception {
		long end = System.nanoTime() + TimeUnit.MINUTES.toNanos(Long.getLong("faults.minutes", 30));
		run(Long.getLong("faults.seed", 2), 200_000, (rounds) -> System.nanoTime() - end < 0);
	}

	private void run(long seed, int keys, IntPredicate goesOn) throws Exception {
		random = new Random(seed);
		capacity = keys;
		for (int instance = 0; instance < INSTANCES; instance++) {
			links.add(closing(new Relay(redis.port())));
			start(instance);
		}
		for (String filter : FILTERS) {
			instances.get(0).ask("resume " + filter);
		}
		awaitAllAnswering();
		List<Future<?>> work = IntStream.range(0, INSTANCES)
			.<Future<?>>mapToObj((instance) -> threads.submit(() -> use(instance, new Random(seed + instance))))
			.toList();
		Map<String, Integer> counts = new TreeMap<>();
		for (int round = 0; goesOn.test(round); round++) {
			pause(random.nextInt(2000));
			harm(round % 4).forEach((fault) -> counts.merge(fault.toString(), 1, Integer::sum));
		}
		running = false;
		for (Future<?> each : work) {
			each.get();
		}
		restart(0);
		awaitAllAnswering();
		for (int instance = 0; instance < INSTANCES; instance++) {
			for (String filter : FILTERS) {
				find(instance, filter, IntStream.range(0, newestKey.get() + 10));
			}
		}
		System.out.println("Fault run: " + counts + "; " + history);
		history.verify();
	}

	/**
	 * Harms an instance (0), the server while an instance is out (1), or the server twice
	 * (2) or once.
	 */
	private List<Object> harm(int kind) throws Exception {
		ServerFault server = ServerFault.values()[random.nextInt(ServerFault.values().length)];
		InstanceFault own = InstanceFault.values()[random.nextInt(InstanceFault.values().length)];
		int victim = random.nextInt(INSTANCES);

		List<Object> faults = (kind == 0) ? List.of(own) : (kind == 1) ? List.of(own, server) : List.of(server);
		System.out.println(Instant.now() + " " + faults + ", instance " + victim);
		long began = System.nanoTime();
		if (faults.contains(own)) {
			harm(own, victim, () -> {
				if (faults.contains(server)) {
					harm(server);
				}
				pause(random.nextInt(5000));
			});
		}
		else {
			harm(server);
		}
		// A second loss, while the first is being made up for.
		if (kind == 2) {
			pause(random.nextInt(2500));
			harm(random.nextBoolean() ? ServerFault.FLUSH : ServerFault.RESTART_FROM_OLD_FILE);
		}
		awaitAllAnswering();
		if (kind == 1) {
			history.excuse(victim, began - TimeUnit.MILLISECONDS.toNanos(500), System.nanoTime());
		}
		return faults;
	}

	private void harm(InstanceFault fault, int victim, Step meanwhile) throws Exception {
		switch (fault) {
			case FROZEN_INSTANCE -> {
				instances.get(victim).signal("STOP");
				meanwhile.run();
				instances.get(victim).signal("CONT");
			}
			case CUT_LINK -> {
				links.get(victim).cut();
				meanwhile.run();
				links.get(victim).mend();
			}
			case KILL -> {
				instances.get(victim).close();
				meanwhile.run();
				start(victim);
			}
		}
	}

	private void harm(ServerFault fault) throws Exception {
		switch (fault) {
			case DELETED_KEY -> {
				String key = "bloom:{" + FILTERS.get(random.nextInt(4)) + ":journal}:"
						+ List.of("head", "entries", "snapshot").get(random.nextInt(3));
				redis.run((jedis) -> jedis.del(key));
			}
			case FLUSH -> redis.run(Jedis::flushAll);
			case SCRIPT_FLUSH -> redis.run(Jedis::scriptFlush);
			case RESTART_FROM_OLD_FILE -> {
				if (random.nextBoolean()) {
					redis.run(Jedis::save);
					pause(random.nextInt(1000));
				}
				redis.kill();
				pause(random.nextInt(3000));
				redis.start();
			}
			case FAILOVER -> failOver();
			case FROZEN_SERVER -> {
				redis.freeze();
				pause(random.nextInt(4000));
				redis.thaw();
			}
			case DEMOTION -> {
				try (ServerSocket nobody = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
					redis.run((jedis) -> jedis.replicaof(RedisServer.HOST, nobody.getLocalPort()));
					pause(random.nextInt(2000));
					redis.run(Jedis::replicaofNoOne);
				}
			}
			case OUT_OF_MEMORY -> {
				redis.run((jedis) -> jedis.configSet("maxmemory", "1"));
				pause(random.nextInt(2000));
				redis.run((jedis) -> jedis.configSet("maxmemory", "0"));
			}
		}
	}

	private void failOver() throws Exception {
		RedisServer replica = closing(new RedisServer());
		replica.run((jedis) -> jedis.replicaof(RedisServer.HOST, redis.port()));
		FilterContexts.until(() -> replica.call(Jedis::info).contains("master_link_status:up"));
		pause(random.nextInt(3000));
		replica.run(Jedis::replicaofNoOne);
		pause(random.nextInt(3000));
		redis.kill();
		replica.takeOver(redis);
		redis = replica;
	}

	// The instances race on the newest keys. Removes must cost none of those its count.
	private Void use(int instance, Random random) throws InterruptedException {
		for (int round = 0; running; round++) {
			String filter = FILTERS.get(round % 4);
			int newest = newestKey.addAndGet(filter.equals("standard") ? 2 : 0);
			try {
				List<String> keys = IntStream.generate(() -> Math.max(0, newest - random.nextInt(30)))
					.limit(5)
					.mapToObj((key) -> filter + key)
					.toList();
				Conversation process = instances.get(instance);
				String outcomes = process.ask("add " + filter + " " + String.join(" ", keys));
				IntStream.range(0, keys.size())
					.filter((i) -> outcomes.charAt(i) != 'x')
					.forEach((i) -> history.added(keys.get(i), instance, outcomes.charAt(i) == '1'));
				String token = " counting token" + instance + "-" + round;
				if (filter.equals("counting") && process.ask("add" + token).equals("1")) {
					process.ask("remove" + token);
				}
				find(instance, filter, IntStream.concat(IntStream.range(Math.max(0, newest - 100), newest),
						random.ints(50, 0, newest + 1)));
			}
			catch (IOException ex) {
				// It has been killed.
			}
			pause(20);
		}
		return null;
	}

	private void find(int instance, String filter, IntStream numbers) throws IOException {
		List<String> keys = numbers.mapToObj((key) -> filter + key).toList();
		long asOf = System.nanoTime() - MAX_STALENESS.get(instance).toNanos();
		String found = instances.get(instance).ask("find " + filter + " " + String.join(" ", keys));
		for (int i = 0; i < keys.size(); i++) {
			history.lookedUp(keys.get(i), instance, asOf, found.charAt(i) == '1');
		}
	}

	// The first instance waits for a read, so it cannot answer from before the fault.
	private void awaitAllAnswering() {
		for (int instance = 0; instance < INSTANCES; instance++) {
			Conversation process = instances.get(instance);
			for (String filter : FILTERS) {
				await("instance " + instance + " calls a missing key absent in " + filter).pollDelay(Duration.ZERO)
					.atMost(Duration.ofMinutes(2))
					.until(() -> process.ask("find " + filter + " missing").equals("0"));
			}
		}
	}

	private void restart(int instance) throws IOException {
		instances.get(instance).close();
		start(instance);
	}

	private void start(int instance) throws IOException {
		instances.set(instance,
				new Conversation(directory, SharingInstance.class, String.valueOf(links.get(instance).port()),
						MAX_STALENESS.get(instance).toString(), String.valueOf(capacity)));
	}

	// How long a fault lasts; nothing is waited for.
	private static void pause(long millis) throws InterruptedException {
		TimeUnit.MILLISECONDS.sleep(millis);
	}

	private enum ServerFault {

		DELETED_KEY, FLUSH, SCRIPT_FLUSH, RESTART_FROM_OLD_FILE, FAILOVER, FROZEN_SERVER, DEMOTION, OUT_OF_MEMORY

	}

	private enum InstanceFault {

		FROZEN_INSTANCE, CUT_LINK, KILL

	}

	private interface Step {

		void run() throws Exception;

	}

}
