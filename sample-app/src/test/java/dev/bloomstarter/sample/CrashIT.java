package dev.bloomstarter.sample;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import javax.sql.DataSource;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.memory.BloomFilters;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

/**
 * Kills the sample again and again while a client signs up. Set {@code crash.rounds} and
 * {@code crash.seed} for more or other rounds.
 */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "needs SIGKILL")
class CrashIT {

	private static final Log logger = LogFactory.getLog(CrashIT.class);

	private static final int ROUNDS = Integer.getInteger("crash.rounds", 4);

	private static final long SEED = Long.getLong("crash.seed", 1);

	// A large filter and many rows, so that saves and loads last long enough to be hit.

	private static final String[] SETTINGS = { "--bloom.filters.emails.expected-insertions=10000000",
			"--bloom.filters.emails.snapshot.interval=300ms",
			"--management.endpoint.bloomfilters.access=unrestricted" };

	private static final int FIRST_ROWS = 30_000;

	private static final Pattern LOAD_BEGAN = Pattern.compile("'emails' is (catching up|loading all keys)");

	private final Random random = new Random(SEED);

	private final Set<String> acknowledged = ConcurrentHashMap.newKeySet();

	private final Set<String> checkedOverHttp = new HashSet<>();

	private final Map<String, Integer> tally = new TreeMap<>();

	@TempDir
	Path directory;

	private long startUpMillis;

	@Test
	void noAddressInTheDatabaseIsEverReportedAbsent() throws IOException {
		for (int round = 0; round < ROUNDS; round++) {
			// Each kind comes once in the first four rounds.
			Moment[] moments = Moment.values();
			crash(round, moments[(round < moments.length) ? round : random.nextInt(moments.length)]);
		}
		List<String> rows = rows();
		try (SampleProcess sample = new SampleProcess(directory, SETTINGS)) {
			verify(sample.awaitClient(), rows);
		}
		assertThat(acknowledged).isNotEmpty();
		logger.info(ROUNDS + " kills with seed " + SEED + ", " + acknowledged.size() + " sign-ups: " + tally);
	}

	private void crash(int round, Moment moment) throws IOException {
		List<String> rows = (round > 0) ? rows() : List.of();
		if (moment == Moment.LOADING && random.nextBoolean()) {
			Files.deleteIfExists(snapshot());
		}
		long launched = System.nanoTime();
		try (SampleProcess sample = new SampleProcess(directory, SETTINGS)) {
			if (moment == Moment.STARTING) {
				// The filters are restored in the second half of start-up.
				kill(sample, startUpMillis / 2 + random.nextInt(100) * startUpMillis / 200);
				tally.merge("while starting", 1, Integer::sum);
				return;
			}
			Client client = sample.awaitClient();
			startUpMillis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - launched);
			CompletableFuture<Void> signUps = CompletableFuture.runAsync(() -> signUpUntilKilled(client, round),
					(task) -> new Thread(task).start());
			if (moment == Moment.LOADING) {
				sample.awaitLog(LOAD_BEGAN);
				kill(sample, random.nextInt(40));
			}
			else {
				if (round == 0) {
					assertThat(client.post("/signups/generated", Map.of("count", FIRST_ROWS)).status()).isEqualTo(200);
				}
				verify(client, rows);
				killWhileServing(sample, moment);
			}
			signUps.join();
			boolean loading = !sample.log().contains("'emails' is READY");
			tally.merge(loading ? "while loading" : isSaving() ? "while saving" : "while serving", 1, Integer::sum);
		}
	}

	private void killWhileServing(SampleProcess sample, Moment moment) {
		int before = acknowledged.size();
		await().atMost(Client.PATIENCE).until(() -> acknowledged.size() > before);
		if (moment == Moment.SAVING) {
			await().atMost(Client.PATIENCE).pollInterval(Duration.ofMillis(1)).until(this::isSaving);
		}
		kill(sample, random.nextInt((moment == Moment.SAVING) ? 15 : 700));
	}

	private static void kill(SampleProcess sample, long delayMillis) {
		assertThat(sample.killAfter(delayMillis)).as("exit code after:%n%s", sample.log()).isEqualTo(137);
	}

	private void signUpUntilKilled(Client client, int round) {
		for (int i = 0;; i++) {
			String email = "client-" + round + "-" + i + "@example.com";
			try {
				assertThat(client.signUp(email).status()).isEqualTo(201);
			}
			catch (UncheckedIOException killed) {
				return;
			}
			acknowledged.add(email);
		}
	}

	private void verify(Client client, List<String> rows) throws IOException {
		// Newest first and without waiting, so that a filter that is still loading is
		// asked too.
		assertThat(rows.stream().filter((email) -> email.startsWith("client-") && checkedOverHttp.add(email)))
			.as("sign-ups reported absent, with seed %d", SEED)
			.allMatch((email) -> client.check(email).get("registered").asBoolean());
		client.awaitReady();
		assertThat(IntStream.range(0, 20).mapToObj((i) -> client.check("unknown-" + i + "@example.com")))
			.noneMatch((answer) -> answer.get("databaseAsked").asBoolean());
		// A request for each of the other rows would take too long.
		assertThat(client.operate("emails", "save").status()).isEqualTo(200);
		try (InputStream in = Files.newInputStream(snapshot())) {
			BloomFilter saved = BloomFilters.load(in);
			assertThat(rows.stream().filter(saved::isCertainlyAbsent)).as("rows missing, with seed %d", SEED).isEmpty();
		}
	}

	/** Reads the database while the sample is down. */
	private List<String> rows() {
		DataSource database = new DriverManagerDataSource("jdbc:h2:file:" + directory.resolve("data/signups"));
		List<String> rows = new JdbcTemplate(database)
			.queryForList("select email from account order by created_at desc", String.class);
		assertThat(new HashSet<>(rows).containsAll(acknowledged)).as("the database kept every sign-up").isTrue();
		return rows;
	}

	private Path snapshot() {
		return directory.resolve("data/emails.bloom");
	}

	private boolean isSaving() {
		return Stream.of(directory.resolve("data").toFile().list())
			.anyMatch((name) -> name.contains("emails.bloom") && name.endsWith(".tmp"));
	}

	private enum Moment {

		SAVING, STARTING, SERVING, LOADING

	}

}
