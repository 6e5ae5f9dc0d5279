package dev.bloomstarter.events;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import dev.bloomstarter.databases.Database;
import dev.bloomstarter.databases.Engine;
import dev.bloomstarter.memory.ChildJvm;
import dev.bloomstarter.scenario.RedisRequired;
import dev.bloomstarter.scenario.RedisScenario;
import dev.bloomstarter.scenario.RedisServer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

/**
 * Two consumers of a real broker, which fail, abort, leave and are killed. A tenth of the
 * events are repeats.
 */
class EventFaultRunTests {

	@TempDir(cleanup = CleanupMode.ON_SUCCESS)
	Path directory;

	private final Process[] consumers = new Process[2];

	private KafkaBroker broker;

	@BeforeEach
	void findBroker() throws Exception {
		broker = KafkaBroker.shared();
	}

	@AfterEach
	void endConsumers() {
		Stream.of(consumers).filter(Objects::nonNull).forEach((consumer) -> consumer.destroyForcibly().onExit().join());
	}

	@Test
	@ExtendWith(RedisRequired.class)
	void confirmIsExactOnAFilterThatIsTooSmall() throws Exception {
		withConfirm(20_000, 1);
	}

	@Test
	void defaultSettingsLoseNoEvent() throws Exception {
		withoutConfirm(20_000, 1);
	}

	@Test
	@Tag("slow")
	void aMillionWithConfirm() throws Exception {
		withConfirm(1_000_000, 12);
	}

	@Test
	@Tag("slow")
	void aMillionWithoutConfirm() throws Exception {
		withoutConfirm(1_000_000, 12);
	}

	private void withConfirm(int events, int stops) throws Exception {
		Database database = Engine.POSTGRESQL.newDatabase()
			.execute("create table runs (id text, xid xid8, at_arrival pg_snapshot)", "create index on runs (id)");
		try (RedisServer redis = new RedisServer()) {
			Set<String> ids = run(events, stops, "database=" + database.url(), "redis=" + redis.port(),
					"bloom.filters.events.backend=redis", RedisScenario.CREATE,
					"bloom.filters.events.expected-insertions=10");
			List<String> runs = database.jdbc().queryForList("select id from runs", String.class);
			assertNoneLost(ids, runs);
			assertThat(database.jdbc()
				.queryForObject(
						"select count(*) from runs earlier join runs later using (id) where earlier.ctid <> later.ctid and (earlier.xid = later.xid or pg_visible_in_snapshot(earlier.xid, later.at_arrival))",
						Long.class))
				.as("events that ran after their work was committed")
				.isZero();
		}
	}

	private void withoutConfirm(int events, int stops) throws Exception {
		String output = broker.newTopic(1);
		Set<String> ids = run(events, stops, "spring.kafka.template.default-topic=" + output,
				"bloom.filters.events.expected-insertions=" + events,
				"bloom.filters.events.snapshot.location=" + directory.resolve("${consumer}.bloom"));
		List<String> runs = broker.read(output);
		assertNoneLost(ids, runs);
		assertThat(runs.size() - ids.size()).as("repeats that ran").isLessThan(events / 10 / 2);
	}

	private static void assertNoneLost(Set<String> ids, List<String> runs) {
		Set<String> ran = new HashSet<>(runs);
		System.out.printf("%,d distinct events, %,d runs%n", ids.size(), runs.size());
		assertThat(ids.stream().filter((id) -> !ran.contains(id)).limit(10)).as("lost events").isEmpty();
	}

	/** Returns the distinct events, once all are committed. */
	private Set<String> run(int events, int stops, String... settings) throws Exception {
		Random random = new Random(23);
		List<String> sent = new ArrayList<>();
		for (int i = 0; i < events; i++) {
			sent.add((i % 10 == 9) ? sent.get(i - 1 - random.nextInt(Math.min(i, 1000))) : String.valueOf(i));
		}
		String topic = broker.newTopic(4);
		start(0, topic, settings);
		start(1, topic, settings);
		// Each stretch is sent just before a stop, so that work is under way then.
		for (int round = 0; round <= stops; round++) {
			int from = (int) ((long) events * round / (stops + 1));
			int to = (int) ((long) events * (round + 1) / (stops + 1));
			broker.send(topic, sent.subList(from, to));
			long due = (round < stops) ? (from + to) / 2 : to;
			await().atMost(Duration.ofMinutes(5))
				.pollInterval(Duration.ofMillis(50))
				.failFast(() -> Stream.of(consumers).anyMatch((consumer) -> !consumer.isAlive()))
				.until(() -> broker.committed(topic) >= due);
			if (round < stops) {
				Process stopped = consumers[round % 2];
				if (round % 3 == 2) {
					stopped.destroy();
				}
				else {
					stopped.destroyForcibly();
				}
				stopped.waitFor();
				start(round % 2, topic, settings);
			}
		}
		try (Stream<String> lines = Files.lines(directory.resolve("output.txt"))) {
			Map<String, Long> faults = lines.filter((line) -> line.matches("fault: [a-z]+"))
				.collect(Collectors.groupingBy(Function.identity(), Collectors.counting()));
			System.out.println(faults + ", and " + stops + " stops");
			assertThat(faults).hasSize(3);
		}
		return new HashSet<>(sent);
	}

	private void start(int consumer, String topic, String... settings) throws IOException {
		List<String> command = ChildJvm.command("-Xmx512m", EventConsumer.class.getName(), "--consumer=" + consumer,
				"--topic=" + topic, "--logging.level.root=warn", "--logging.level.org.springframework.kafka=off");
		// With plain "manual", Spring Kafka itself commits an acknowledgment of an
		// aborted transaction, and the next rebalance loses that batch.
		Stream.of("bootstrap-servers=" + broker.address(), "listener.type=batch", "listener.ack-mode=manual-immediate",
				"listener.poll-timeout=50ms", "producer.transaction-id-prefix=" + topic + consumer,
				"producer.properties.transaction.timeout.ms=20000", "consumer.group-id=" + topic,
				"consumer.auto-offset-reset=earliest", "consumer.max-poll-records=80", "consumer.fetch-max-wait=20ms",
				"consumer.heartbeat-interval=300ms", "consumer.properties.session.timeout.ms=3000")
			.forEach((setting) -> command.add("--spring.kafka." + setting));
		Stream.of(settings).forEach((setting) -> command.add("--" + setting));
		consumers[consumer] = new ProcessBuilder(command).redirectErrorStream(true)
			.redirectOutput(ProcessBuilder.Redirect.appendTo(directory.resolve("output.txt").toFile()))
			.start();
	}

}
