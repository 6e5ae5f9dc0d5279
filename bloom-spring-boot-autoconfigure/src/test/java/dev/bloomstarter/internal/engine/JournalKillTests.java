package dev.bloomstarter.internal.engine;

import java.io.IOException;
import java.nio.MappedByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntPredicate;
import java.util.stream.LongStream;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.FaultRunLength;
import dev.bloomstarter.internal.bean.ManagedFilters;
import dev.bloomstarter.memory.Conversation;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import org.springframework.util.FileSystemUtils;

import static dev.bloomstarter.internal.engine.JournalledWriter.KEYS;
import static dev.bloomstarter.internal.engine.JournalledWriter.STAGE;
import static dev.bloomstarter.internal.engine.JournalledWriter.TYPES;
import static dev.bloomstarter.internal.engine.JournalledWriter.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

/**
 * Kills a process at random moments, ten times on the same files, and holds each outcome
 * against its ledger.
 */
class JournalKillTests {

	private static final int KILLS_IN_A_ROW = 10;

	private final Map<String, Long> seen = new TreeMap<>();

	@TempDir
	Path directory;

	@Test
	void tenKills() throws IOException {
		run(1, (rows) -> rows < 1);
	}

	@Test
	@Tag("slow")
	void aThousandKills() throws IOException {
		run(2, FaultRunLength.orRounds(1000 / KILLS_IN_A_ROW));
	}

	private void run(long seed, IntPredicate goesOn) throws IOException {
		SplittableRandom random = new SplittableRandom(seed);
		for (int row = 0; goesOn.test(row); row++) {
			Path files = Files.createTempDirectory(directory, "files");
			Path ledgerFile = Files.createTempFile(directory, "ledger", "");
			MappedByteBuffer ledger = JournalledWriter.ledger(ledgerFile);
			for (int kill = 0; kill < KILLS_IN_A_ROW; kill++) {
				kill(files, ledgerFile, ledger, random);
				check(files, ledger);
			}
			FileSystemUtils.deleteRecursively(files);
		}
		System.out.println("Kills: " + seen);
		assertThat(seen.get("returned adds checked")).isPositive();
	}

	private void kill(Path files, Path ledgerFile, MappedByteBuffer ledger, SplittableRandom random)
			throws IOException {
		// The first filter's start is mostly the loading of classes.
		boolean whileOpening = random.nextInt(4) == 0;
		int stage = whileOpening ? random.nextInt(2, TYPES.size() + 1) : TYPES.size() + 1;
		long delay = random.nextLong(TimeUnit.MILLISECONDS.toNanos(whileOpening ? 15 : 250));
		ledger.put(STAGE, (byte) 0);
		try (Conversation writer = new Conversation(directory, JournalledWriter.class, files.toString(),
				ledgerFile.toString(), List.of("PT0S", "PT0.02S", "PT1S").get(random.nextInt(3)))) {
			await().pollInterval(Duration.ofMillis(1))
				.atMost(Duration.ofMinutes(1))
				.until(() -> ledger.get(STAGE) >= stage);
			LockSupport.parkNanos(delay);
		}
		boolean saving = files.toFile().list((parent, name) -> name.endsWith(".bloom.tmp")).length > 0;
		seen.merge((ledger.get(STAGE) <= TYPES.size()) ? "while opening"
				: saving ? "while adding and saving" : "while adding", 1L, Long::sum);
	}

	// On a copy, so that the next process meets the files as they were left.
	private void check(Path files, MappedByteBuffer ledger) throws IOException {
		Path copy = Files.createTempDirectory(directory, "copy");
		FileSystemUtils.copyRecursively(files, copy);
		try (ManagedFilters filters = JournalledWriter.open(copy, Duration.ofSeconds(1), () -> {
		})) {
			for (int type = 0; type < TYPES.size(); type++) {
				BloomFilter filter = filters.get(TYPES.get(type).name());
				long returned = 0;
				for (int key = 0; key < KEYS; key++) {
					int first = ledger.get(entry(type, key, 0));
					int second = ledger.get(entry(type, key, 1));
					returned += Integer.signum(first + second);
					if (first + second > 0
							&& (!filter.mightContain(key) || Math.max(1, first) + Math.max(1, second) > 3)) {
						throw new AssertionError(
								filter + " has lost key " + key + ", or it has won twice: " + first + ", " + second);
					}
				}
				seen.merge("returned adds checked", returned, Long::sum);
				assertThat(filter.mightContainEach(LongStream.range(-500, 0).toArray())).containsOnly(false);
			}
		}
		FileSystemUtils.deleteRecursively(copy);
	}

}
