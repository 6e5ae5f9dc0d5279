package dev.bloomstarter.released;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;

import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.CountingBloomFilter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.context.runner.ContextConsumer;
import org.springframework.context.ApplicationContext;

import static dev.bloomstarter.released.ReleasedData.LATE;
import static dev.bloomstarter.released.ReleasedData.ONLY_STORED;
import static dev.bloomstarter.released.ReleasedData.RECORDED;
import static dev.bloomstarter.released.ReleasedData.REMOVED;
import static dev.bloomstarter.released.ReleasedData.ROWS;
import static dev.bloomstarter.released.ReleasedData.V0_2;
import static dev.bloomstarter.released.ReleasedData.application;
import static dev.bloomstarter.released.ReleasedData.assertLacks;
import static dev.bloomstarter.released.ReleasedData.fileName;
import static dev.bloomstarter.released.ReleasedData.runningFrom;
import static dev.bloomstarter.scenario.FilterContexts.KEYS;
import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static dev.bloomstarter.scenario.FilterContexts.filter;
import static dev.bloomstarter.scenario.FilterContexts.registry;
import static dev.bloomstarter.scenario.FilterContexts.status;
import static dev.bloomstarter.scenario.FilterContexts.with;
import static org.assertj.core.api.Assertions.assertThat;

/** Starts applications on the file journals that release 0.2.0 left at a kill -9. */
@ParameterizedClass
@CsvSource({ "STANDARD, xxh3, true", "COUNTING, xxh3, true", "SCALABLE, xxh3, true", "WINDOWED, xxh3, true",
		"COUNTING, xxh128, true", "WINDOWED, xxh128, false" })
class ReleasedJournalTests {

	/** In the second half of the window that the snapshot's keys began. */
	private static final Instant JOURNALLED = RECORDED.plus(Duration.ofHours(13));

	private final BloomFilterType type;

	private final String hash;

	private final boolean saved;

	@TempDir
	Path directory;

	ReleasedJournalTests(BloomFilterType type, String hash, boolean saved) {
		this.type = type;
		this.hash = hash;
		this.saved = saved;
	}

	@Test
	void startReplaysTheJournalAndTakesChanges() throws IOException {
		V0_2.copy(fixture(), directory);
		journalled(directory, runningFrom(JOURNALLED)).run((context) -> {
			assertReplayed(context);
			assertLacks(filter(context), LATE);
			filter(context).addAll(LATE);
		});
		journalled(directory, runningFrom(JOURNALLED.plusSeconds(60))).run((context) -> {
			assertReplayed(context);
			assertHolds(filter(context), LATE);
		});
	}

	@Test
	void startWithTheJournalSwitchedOffReplaysItToo() throws IOException {
		V0_2.copy(fixture(), directory);
		with(journalled(directory, runningFrom(JOURNALLED)), "journal.store=none").run(this::assertReplayed);
	}

	@Test
	void onlyAWindowForgetsKeysByTheTimeOfTheirAdd() throws IOException {
		V0_2.copy(fixture(), directory);
		AtomicReference<Instant> now = new AtomicReference<>(RECORDED.plus(Duration.ofHours(37)));
		journalled(directory, now::get).run((context) -> {
			assertHolds(filter(context), ONLY_STORED);
			assertThat(filter(context).mightContainEach(ROWS)).containsOnly(type != BloomFilterType.WINDOWED);
			now.set(RECORDED.plus(Duration.ofHours(49)));
			assertThat(filter(context).mightContainEach(ONLY_STORED)).containsOnly(type != BloomFilterType.WINDOWED);
		});
	}

	@Test
	void sameRunWritesTheSameBytes(@TempDir Path released) throws IOException {
		V0_2.copy(fixture(), released);
		write(directory, (context) -> assertThat(contents(directory)).isEqualTo(contents(released)));
	}

	String fixture() {
		return "journals/" + fileName(type) + "-" + hash + (saved ? "" : "-unsaved");
	}

	/** Repeats the run that wrote the fixture. */
	void write(Path folder, ContextConsumer<ApplicationContext> end) {
		AtomicReference<Instant> now = new AtomicReference<>(RECORDED);
		journalled(folder, now::get).run((context) -> {
			ROWS.forEach(filter(context)::add);
			if (filter(context) instanceof CountingBloomFilter counting) {
				REMOVED.forEach(counting::add);
			}
			if (saved) {
				registry(context).save(KEYS);
			}
			now.set(JOURNALLED);
			ONLY_STORED.forEach(filter(context)::add);
			if (filter(context) instanceof CountingBloomFilter counting) {
				REMOVED.forEach(counting::remove);
			}
			end.accept(context);
		});
	}

	private ApplicationContextRunner journalled(Path folder, InstantSource time) {
		return with(application(type, folder.resolve("keys.bloom"), time), "hash=" + hash, "journal.store=file");
	}

	private void assertReplayed(ApplicationContext context) {
		assertThat(status(context).state()).isEqualTo(BloomFilterState.READY);
		assertThat(status(context).snapshot().addsMissingSince()).isNull();
		assertHolds(filter(context), ROWS);
		assertHolds(filter(context), ONLY_STORED);
		assertLacks(filter(context), REMOVED);
	}

	/** Returns the files as text, less the bytes that differ between runs. */
	private Map<String, String> contents(Path folder) throws IOException {
		Map<String, String> contents = new TreeMap<>();
		if (saved) {
			contents.put("snapshot", HexFormat.of().formatHex(Files.readAllBytes(folder.resolve("keys.bloom"))));
		}
		contents.put("state", Files.readString(folder.resolve("keys.bloom.state")));
		byte[] head = Files.readAllBytes(folder.resolve("keys.bloom.journal"));
		// The random id, the count of forced records, and the checksum.
		Arrays.fill(head, 11, 27, (byte) 0);
		Arrays.fill(head, 508, 512, (byte) 0);
		contents.put("head", HexFormat.of().formatHex(head));
		contents.put("records", records(Files.readAllBytes(folder.resolve("keys.bloom.journal.0"))));
		return contents;
	}

	// A record's checksum covers the journal's random id, so only a replay can check it.
	private String records(byte[] part) {
		int length = hash.equals("xxh128") ? 21 : 13;
		StringBuilder records = new StringBuilder();
		for (int start = 0; start + length <= part.length && part[start] != 0; start += length) {
			records.append(HexFormat.of().formatHex(part, start, start + length - Integer.BYTES)).append('\n');
		}
		return records.toString();
	}

}
