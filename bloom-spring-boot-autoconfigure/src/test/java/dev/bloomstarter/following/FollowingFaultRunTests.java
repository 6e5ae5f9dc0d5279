package dev.bloomstarter.following;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import dev.bloomstarter.FaultRunLength;
import dev.bloomstarter.databases.DatabaseServer;
import dev.bloomstarter.databases.Engine;
import dev.bloomstarter.databases.FollowedTable;
import dev.bloomstarter.memory.Conversation;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

import org.springframework.dao.DataAccessException;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

/**
 * Three instances in processes of their own follow one table through faults, while every
 * answer is held against the commits. {@code -Dfaults.minutes} counts for each database.
 */
@Tag("slow")
class FollowingFaultRunTests {

	private static final List<Duration> MAX_STALENESS = List.of(Duration.ZERO, Duration.ofSeconds(1),
			Duration.ofSeconds(2));

	private static final Duration LONG_TRANSACTION = Duration.ofSeconds(70);

	private static final int BATCH = 10;

	// When each commit had returned.
	private final ConcurrentSkipListMap<Long, String> commits = new ConcurrentSkipListMap<>();

	private final AtomicReferenceArray<Conversation> replicas = new AtomicReferenceArray<>(MAX_STALENESS.size());

	private final AtomicLongArray absentAnswers = new AtomicLongArray(MAX_STALENESS.size());

	private final AtomicLong checked = new AtomicLong();

	private final AtomicLong names = new AtomicLong();

	private final Queue<String> wrong = new ConcurrentLinkedQueue<>();

	private final ExecutorService threads = Executors.newCachedThreadPool();

	private volatile boolean running = true;

	@TempDir
	Path directory;

	private FollowedTable users;

	@AfterEach
	void stop() {
		running = false;
		IntStream.range(0, replicas.length())
			.mapToObj(replicas::get)
			.filter(Objects::nonNull)
			.forEach(Conversation::close);
		threads.shutdownNow();
	}

	@ParameterizedTest
	@EnumSource
	void noCommittedRowIsAbsentPastMaxStaleness(Engine engine) throws Exception {
		try (DatabaseServer server = engine.start()) {
			users = FollowedTable.in(server.newDatabase(), engine);
			List<Future<?>> work = new ArrayList<>();
			for (int index = 0; index < replicas.length(); index++) {
				int replica = index;
				start(replica);
				work.add(repeat(50, () -> check(replica)));
				work.add(repeat(200, () -> persist(replica)));
			}
			work.add(repeat(20, this::insert));
			awaitAllAnswering();
			IntPredicate goesOn = FaultRunLength.orRounds(1);
			for (int round = 0; goesOn.test(round); round++) {
				playRound(server, "late" + round);
			}
			running = false;
			for (Future<?> each : work) {
				each.get();
			}
			List<String> all = users.database().jdbc().queryForList("select email from users", String.class);
			pause(2100);
			for (int replica = 0; replica < replicas.length(); replica++) {
				assertThat(replicas.get(replica).ask("find " + String.join(" ", all) + " missing"))
					.isEqualTo("1".repeat(all.size()) + "0");
			}
			System.out.printf("%s: %d rows, %d lookups of committed rows, absent answers for missing keys %s%n", engine,
					all.size(), checked.get(), absentAnswers);
			assertThat(wrong).isEmpty();
		}
	}

	private void playRound(DatabaseServer server, String lateKey) throws Exception {
		Future<?> longTransaction = threads.submit(() -> holdATransaction(lateKey));
		for (int replica = 0; !longTransaction.isDone(); replica = (replica + 1) % replicas.length()) {
			harm(replica);
		}
		longTransaction.get();
		awaitAllAnswering();
		server.crashAndRestart();
		awaitAllAnswering();
		server.freeze();
		pause(8000);
		server.thaw();
		awaitAllAnswering();
	}

	private void harm(int replica) throws IOException {
		assertThat(replicas.get(replica).ask("rebuild")).isEqualTo("done");
		awaitAllAnswering();
		replicas.get(replica).signal("STOP");
		pause(4000);
		replicas.get(replica).signal("CONT");
		awaitAllAnswering();
		replicas.get(replica).close();
		start(replica);
		awaitAllAnswering();
	}

	private void start(int replica) throws IOException {
		Stream<String> settings = Stream
			.of(users.settings("expected-insertions=100000", "false-positive-probability=1e-9",
					"snapshot.location=emails.bloom", "snapshot.interval=2s",
					"max-staleness=" + MAX_STALENESS.get(replica)))
			.map((setting) -> "--bloom.filters.emails." + setting.replace("follow=1s", "follow=200ms"));
		replicas.set(replica, new Conversation(directory, Replica.class, Stream
			.concat(settings,
					Stream.of("--spring.datasource.url=" + users.database().url(),
							"--spring.datasource.hikari.connection-timeout=2000", "--spring.main.banner-mode=off",
							"--logging.level.root=error", "--logging.level.dev.bloomstarter=info"))
			.toArray(String[]::new)));
	}

	// The rows that have only just become due are the ones most likely to be missing.
	private void check(int replica) throws IOException {
		long due = System.nanoTime() - MAX_STALENESS.get(replica).toNanos();
		List<String> keys = Stream
			.concat(Stream.of("old"), commits.headMap(due).descendingMap().values().stream().limit(BATCH))
			.toList();
		String answers = replicas.get(replica).ask("find " + String.join(" ", keys) + " missing");
		IntStream.range(0, keys.size())
			.filter((i) -> answers.charAt(i) != '1')
			.forEach((i) -> wrong.add(keys.get(i) + " on replica " + replica));
		checked.addAndGet(keys.size());
		absentAnswers.addAndGet(replica, answers.endsWith("0") ? 1 : 0);
	}

	private void persist(int replica) throws IOException {
		String key = "jpa" + names.incrementAndGet();
		if (replicas.get(replica).ask("persist " + key).equals("done")) {
			commits.put(System.nanoTime(), key);
		}
	}

	private void insert() {
		String key = "sql" + names.incrementAndGet();
		users.insert(key);
		commits.put(System.nanoTime(), key);
	}

	private Void holdATransaction(String key) throws SQLException {
		try (Connection open = users.beginInsert(key)) {
			pause(LONG_TRANSACTION.toMillis());
			open.commit();
			commits.put(System.nanoTime(), key);
		}
		return null;
	}

	private void awaitAllAnswering() {
		for (int index = 0; index < replicas.length(); index++) {
			int replica = index;
			long before = absentAnswers.get(replica);
			await().atMost(Duration.ofMinutes(2)).until(() -> absentAnswers.get(replica) > before + 20);
		}
	}

	private Future<?> repeat(long pauseMillis, Step step) {
		return threads.submit(() -> {
			while (running) {
				try {
					step.run();
				}
				catch (IOException | DataAccessException ex) {
					// Its instance or the database is down.
					pause(pauseMillis);
				}
				pause(pauseMillis);
			}
		});
	}

	private static void pause(long millis) {
		await().pollDelay(Duration.ofMillis(millis)).atMost(Duration.ofMillis(millis).plusMinutes(1)).until(() -> true);
	}

	private interface Step {

		void run() throws IOException;

	}

}
