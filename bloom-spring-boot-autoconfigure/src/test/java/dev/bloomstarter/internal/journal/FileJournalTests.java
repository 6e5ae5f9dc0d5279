package dev.bloomstarter.internal.journal;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

import dev.bloomstarter.internal.settings.JournalSettings;
import dev.bloomstarter.internal.support.SharedThreads;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.test.util.ReflectionTestUtils;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

class FileJournalTests {

	private static final int RECORDS = 20;

	private final SharedThreads threads = new SharedThreads();

	@TempDir
	Path directory;

	@AfterEach
	void stop() {
		threads.close();
	}

	@ParameterizedTest
	@ValueSource(booleans = { false, true })
	void everyCutAndEveryFlippedByteGivesAllRecordsOrANamedRefusal(boolean wide) throws IOException {
		FileJournal journal = open(wide, Duration.ZERO);
		append(journal, RECORDS);
		journal.close(false);
		assertThat(replay()).hasSize(RECORDS);
		Map<Path, byte[]> whole = Map.of(files().head(), Files.readAllBytes(files().head()), files().part(0),
				Arrays.copyOf(Files.readAllBytes(files().part(0)), (RECORDS + 2) * (wide ? 21 : 13)));
		int refusals = 0;
		for (Path file : whole.keySet()) {
			for (int offset = 0; offset < whole.get(file).length; offset++) {
				byte[] flipped = whole.get(file).clone();
				flipped[offset] ^= (byte) (1 + offset % 255);
				for (byte[] damaged : List.of(flipped, Arrays.copyOf(whole.get(file), offset))) {
					for (Path each : whole.keySet()) {
						Files.write(each, each.equals(file) ? damaged : whole.get(each));
					}
					try {
						assertThat(replay()).isEqualTo(numbers(RECORDS));
					}
					catch (InvalidJournalException ex) {
						assertThat(ex).hasMessageContaining(file.toString());
						assertThat(file).hasBinaryContent(damaged);
						refusals++;
					}
				}
			}
		}
		assertThat(refusals).as("all but those in the zeros").isEqualTo(2 * (512 + RECORDS * (wide ? 21 : 13)));
	}

	@Test
	void aTornTailIsCutAndWhatLayBehindItNeverComesBack() throws IOException {
		append(open(false, Duration.ofHours(1)), RECORDS);
		try (RandomAccessFile part = new RandomAccessFile(files().part(0).toFile(), "rw")) {
			part.seek(5 * 13 + 12);
			part.write(new byte[13]);
		}
		JournalHead head = new JournalReader(files()).replay(JournalHead.NO_SNAPSHOT, (change, lower, upper) -> {
		});
		append(new FileJournal(new JournalSettings(Duration.ofHours(1), 1L << 16), files(), head, 0, threads), 2);
		assertThat(replay()).containsExactly(0L, 1L, 2L, 3L, 4L, 0L, 1L);
	}

	@Test
	void recordsAreForcedOnTimeAndAtOnceWithZero() throws IOException {
		FileJournal journal = open(false, Duration.ofMillis(20));
		append(journal, 3);
		await().until(() -> JournalHead.read(files().head()).forced() == 3);
		journal.close(false);
		FileJournal immediate = new FileJournal(new JournalSettings(Duration.ZERO, 1L << 16), files(),
				JournalHead.read(files().head()), 0, threads);
		append(immediate, 2);
		assertThat(immediate.awaitDurable()).isNull();
		assertThat(JournalHead.read(files().head()).forced()).isEqualTo(5);
	}

	@Test
	void aForceThatHangsHoldsWritersBackThenRefusesThemUntilItEnds() {
		FileJournal journal = open(false, Duration.ofMillis(20));
		// A force ends by writing the head.
		synchronized (ReflectionTestUtils.getField(journal, "head")) {
			append(journal, 1);
			await().until(() -> !journal.hasRoomFor(1));
			assertThat(journal.awaitRoom()).contains("overdue");
			assertThat(journal.obstacle()).contains("overdue");
		}
		await().until(() -> journal.hasRoomFor(1) && journal.obstacle() == null);
	}

	private FileJournal open(boolean wide, Duration sync) {
		return new FileJournal(new JournalSettings(sync, 1L << 16), files(),
				JournalHead.of(wide, new byte[88], JournalHead.NO_SNAPSHOT), 0, threads);
	}

	private static void append(FileJournal journal, int count) {
		assertThat(journal.awaitRoom()).isNull();
		numbers(count).forEach((number) -> journal.append(RecordKind.ADD, number, ~number));
	}

	private List<Long> replay() throws IOException {
		List<Long> hashes = new ArrayList<>();
		new JournalReader(files()).replay(JournalHead.NO_SNAPSHOT, (change, lower, upper) -> hashes.add(lower));
		return hashes;
	}

	private JournalFiles files() {
		return new JournalFiles(directory.resolve("keys.bloom"));
	}

	private static List<Long> numbers(int count) {
		return LongStream.range(0, count).boxed().toList();
	}

}
