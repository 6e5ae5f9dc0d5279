package dev.bloomstarter.following;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import dev.bloomstarter.FaultRunLength;
import dev.bloomstarter.databases.DatabaseServer;
import dev.bloomstarter.databases.Engine;
import dev.bloomstarter.databases.UsersTable;
import dev.bloomstarter.memory.Conversation;
import dev.bloomstarter.scenario.FilterContexts;
import dev.bloomstarter.scenario.Step;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

import org.springframework.dao.DataAccessException;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

/**
 * Instances in processes of their own follow one named table through faults, while every
 * answer is held against the commits. {@code -Dfaults.minutes} counts for each database.
 */
@Tag("slow")
class FollowingFaultRunTests {

	// The first has no other setting. The others share a snapshot.
	private static final List<Duration> MAX_STALENESS = List.of(Duration.ofSeconds(5), Duration.ZERO,
			Duration.ofMillis(500));

	private static final Duration LONG_TRANSACTION = Duration.ofSeconds(70);

	private static final int BATCH = 10;

	private static final int MISSING = 8;

	private static final int FIRST_ROWS = 1000;

	// When each commit had returned.
	private final ConcurrentSkipListMap<Long, String> commits = new ConcurrentSkipListMap<>();

	private final AtomicReferenceArray<Conversation> replicas = new AtomicReferenceArray<>(MAX_STALENESS.size());

	private final AtomicLongArray absentAnswers = new AtomicLongArray(MAX_STALENESS.size());

	private final AtomicLong checked = new AtomicLong();

	private final AtomicLong names = new AtomicLong();

	private final Map<String, Integer> faults = new TreeMap<>();

	private final Queue<String> wrong = new ConcurrentLinkedQueue<>();

	// A fault that takes rows away holds it, so that no commit or check spans that.
	private final ReadWriteLock history = new ReentrantReadWriteLock(true);

	private final ExecutorService threads = Executors.newCachedThreadPool();

	private volatile boolean running = true;

	@TempDir
	Path directory;

	private UsersTable users;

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
	@MethodSource(Engine.ALL)
	void noCommittedRowIsAbsentPastMaxStaleness(Engine engine) throws Exception {
		try (DatabaseServer server = engine.start(ZoneOffset.ofHours(-7))) {
			users = UsersTable.in(server.newDatabase(), engine);
			users.insertMany("users", "first", FIRST_ROWS);
			List<Future<?>> work = new ArrayList<>();
			for (int index = 0; index < replicas.length(); index++) {
				int replica = index;
				start(replica);
				work.add(repeat(100, () -> check(replica)));
				work.add(repeat(500, () -> persist(replica)));
			}
			work.add(repeat(100, this::insert));
			fault("none", () -> {
			});
			IntPredicate goesOn = FaultRunLength.orRounds(1);
			fault("migration", users::marked);
			fault("tenfold growth", () -> insertMany("users", 9 * FIRST_ROWS).forEach(this::committed));
			for (int round = 0; goesOn.test(round); round++) {
				playRound(server);
			}
			running = false;
			for (Future<?> each : work) {
				each.get();
			}
			System.out.printf(
					"%s: %d rows, %d lookups of committed rows, absent answers for missing keys %s, faults %s%n",
					engine, rows().size(), checked.get(), absentAnswers, faults);
		}
	}

	private void playRound(DatabaseServer server) throws Exception {
		Future<?> longTransaction = threads.submit(this::holdATransaction);
		for (int replica = 0; !longTransaction.isDone(); replica = (replica + 1) % replicas.length()) {
			harm(replica);
		}
		longTransaction.get();
		fault("bulk update", () -> {
			String suffix = "u" + names.incrementAndGet();
			List<String> renamed = rows().stream().filter((key) -> key.startsWith("first")).toList();
			users.database()
				.execute("update users set email = concat(email, '" + suffix + "') where email like 'first%'");
			renamed.forEach((key) -> committed(key + suffix));
		});
		fault("crash", server::crashAndRestart);
		fault("freeze", () -> {
			server.freeze();
			pause(8000);
			server.thaw();
		});
		server.leaveStandbyBehind();
		pause(3000);
		fault("failover", () -> replaceHistory(server::failOver));
		fault("swap", () -> replaceHistory(() -> {
			stageUnseenRows();
			users.swapIn("staged");
		}));
		fault("restore", () -> replaceHistory(this::restoreADumpWithUnseenRows));
	}

	private void harm(int replica) throws Exception {
		fault("rebuild", () -> assertThat(replicas.get(replica).ask("rebuild")).isEqualTo("done"));
		fault("stopped process", () -> {
			replicas.get(replica).signal("STOP");
			pause(6000);
			replicas.get(replica).signal("CONT");
		});
		fault("killed process", () -> {
			replicas.get(replica).close();
			start(replica);
		});
	}

	/** Fills "staged" with all rows, and with old ones that no instance has seen. */
	private void stageUnseenRows() {
		users.copyAs("staged");
		users.database().execute("insert into staged (email) select email from users");
		insertMany("staged", 100);
		users.age("staged");
	}

	// The instances are stopped while the dump is made, so that they never see its rows.
	private void restoreADumpWithUnseenRows() throws Exception {
		Step restore;
		try {
			IntStream.range(0, replicas.length()).forEach((replica) -> signal(replica, "STOP"));
			stageUnseenRows();
			users.swapIn("staged");
			restore = users.dump(directory);
			users.database().execute("drop table users", "alter table former rename to users");
		}
		finally {
			IntStream.range(0, replicas.length()).forEach((replica) -> signal(replica, "CONT"));
		}
		pause(2000);
		restore.run();
	}

	private void signal(int replica, String name) {
		try {
			replicas.get(replica).signal(name);
		}
		catch (IOException ex) {
			throw new UncheckedIOException(ex);
		}
	}

	private void replaceHistory(Step step) throws Exception {
		history.writeLock().lock();
		try {
			step.run();
			List<String> rows = rows();
			Set<String> before = new HashSet<>(commits.values());
			commits.values().retainAll(new HashSet<>(rows));
			rows.stream().filter((key) -> key.startsWith("bulk") && !before.contains(key)).forEach(this::committed);
		}
		finally {
			history.writeLock().unlock();
		}
	}

	/**
	 * After each fault, all rows are looked up, and missing keys must come to be absent.
	 */
	private void fault(String name, Step step) throws Exception {
		step.run();
		faults.merge(name, 1, Integer::sum);
		List<String> rows = rows();
		pause(Collections.max(MAX_STALENESS).toMillis());
		for (int index = 0; index < replicas.length(); index++) {
			int replica = index;
			long before = absentAnswers.get(replica);
			await(name + ", replica " + replica).atMost(Duration.ofMinutes(3))
				.until(() -> absentAnswers.get(replica) > before + 5);
			find(replica, rows);
		}
		assertThat(wrong).as(name).isEmpty();
	}

	private List<String> rows() {
		return users.database().jdbc().queryForList("select email from users", String.class);
	}

	private void start(int replica) throws IOException {
		String[] more = (replica == 0) ? new String[0] : new String[] { "snapshot.location=emails.bloom",
				"snapshot.interval=2s", "max-staleness=" + MAX_STALENESS.get(replica) };
		Stream<String> settings = Stream.of(users.settings(more)).map((setting) -> "--bloom.filters.emails." + setting);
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
		find(replica, commits.headMap(due).descendingMap().values().stream().limit(BATCH).toList());
	}

	// Several missing keys, since one may be a false positive.
	private void find(int replica, List<String> keys) throws IOException {
		String answers = replicas.get(replica)
			.ask(String.join(" ",
					Stream.of(List.of("find"), keys, FilterContexts.keys("missing", MISSING))
						.flatMap(List::stream)
						.toList()));
		IntStream.range(0, keys.size())
			.filter((i) -> answers.charAt(i) != '1')
			.forEach((i) -> wrong.add(keys.get(i) + " on replica " + replica));
		checked.addAndGet(keys.size());
		absentAnswers.addAndGet(replica, answers.substring(keys.size()).contains("0") ? 1 : 0);
	}

	private void committed(String key) {
		commits.put(System.nanoTime(), key);
	}

	private void persist(int replica) throws IOException {
		String key = "jpa" + names.incrementAndGet();
		if (replicas.get(replica).ask("persist " + key).equals("done")) {
			committed(key);
		}
	}

	private void insert() {
		String key = "sql" + names.incrementAndGet();
		users.insert(key);
		committed(key);
	}

	private List<String> insertMany(String table, int count) {
		String prefix = "bulk" + names.incrementAndGet() + "-";
		users.insertMany(table, prefix, count);
		return FilterContexts.keys(prefix, count);
	}

	private Void holdATransaction() throws SQLException {
		String key = "late" + names.incrementAndGet();
		try (Connection open = users.beginInsert(key)) {
			pause(LONG_TRANSACTION.toMillis());
			open.commit();
			committed(key);
		}
		return null;
	}

	private Future<?> repeat(long pauseMillis, Step step) {
		return threads.submit(() -> {
			while (running) {
				history.readLock().lock();
				try {
					step.run();
				}
				catch (IOException | DataAccessException down) {
					// Its instance or the database is.
				}
				finally {
					history.readLock().unlock();
				}
				pause(pauseMillis);
			}
			return null;
		});
	}

	private static void pause(long millis) {
		await().pollDelay(Duration.ofMillis(millis)).atMost(Duration.ofMillis(millis).plusMinutes(1)).until(() -> true);
	}

}
