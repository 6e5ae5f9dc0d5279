package dev.bloomstarter.journal;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.internal.snapshot.SnapshotFailure;
import dev.bloomstarter.memory.BloomFilters;
import dev.bloomstarter.scenario.FilterContexts;
import dev.bloomstarter.scenario.JournalScenario;
import dev.bloomstarter.store.SnapshotStore;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import org.springframework.context.ApplicationContext;
import org.springframework.util.PatternMatchUtils;

import static dev.bloomstarter.scenario.FilterContexts.KEYS;
import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static dev.bloomstarter.scenario.FilterContexts.failure;
import static dev.bloomstarter.scenario.FilterContexts.filter;
import static dev.bloomstarter.scenario.FilterContexts.keys;
import static dev.bloomstarter.scenario.FilterContexts.registry;
import static dev.bloomstarter.scenario.FilterContexts.status;
import static dev.bloomstarter.scenario.FilterContexts.until;
import static dev.bloomstarter.scenario.Observations.assertAbsent;
import static dev.bloomstarter.scenario.Observations.assertDegraded;
import static dev.bloomstarter.scenario.Observations.assertUp;
import static dev.bloomstarter.scenario.Observations.meter;
import static dev.bloomstarter.scenario.Observations.warnings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

/** A journal whose files are damaged, or whose disk fails. */
class JournalTroubleTests extends JournalScenario {

	@ParameterizedTest
	@CsvSource({ "keys.bloom.journal, keys.bloom.journal is missing", "keys.bloom.journal.0, with record 0 is missing",
			"keys.bloom.journal.1260, keys.bloom.journal.1260 is missing",
			"keys.bloom.journal*, keys.bloom.journal is missing", "keys.bloom, a snapshot that is missing",
			", another snapshot" })
	void aMissingOrForeignFileIsNamedAndFollowsOnInvalid(String lost, String message) throws IOException {
		Path files = killedAfter((context) -> {
			registry(context).save(KEYS);
			filter(context).addAll(keys("key ", 3000));
		}, "journal.sync=0", "journal.max-size=64KB");
		if (lost == null) {
			try (OutputStream out = Files.newOutputStream(files.resolve("keys.bloom"))) {
				BloomFilters.builder().expectedInsertions(10_000).falsePositiveProbability(1e-9).build().save(out);
			}
		}
		else {
			Stream.of(files.toFile().listFiles((parent, name) -> PatternMatchUtils.simpleMatch(lost, name)))
				.forEach((file) -> assertThat(file.delete()).isTrue());
		}
		Map<String, Integer> before = contents(files);
		assertThat(failure(journalled(files), SnapshotFailure.class)).hasMessageContainingAll(message,
				"snapshot.on-invalid");
		assertThat(contents(files)).isEqualTo(before);
		Path emptied = killed(journalled(files, "snapshot.on-invalid=empty"), files, (context) -> {
			assertThat(warnings(context)).contains(message);
			assertAbsent(filter(context), List.of("key 0"));
			filter(context).add("new");
		});
		journalled(emptied).run((context) -> assertHolds(filter(context), List.of("new")));
		before.keySet().removeIf((name) -> !name.contains("journal"));
		Path aside = files.resolve("keys.bloom.journal.invalid");
		assertThat(Files.exists(aside) ? contents(aside) : Map.<String, Integer>of()).isEqualTo(before);
		assertThat(Files.exists(files.resolve("keys.bloom.invalid"))).isEqualTo(!"keys.bloom".equals(lost));
	}

	@Test
	void anotherSeedIsRefusedEvenWithoutASnapshot() throws IOException {
		Path files = killedAfter((context) -> filter(context).add("key"));
		assertThat(failure(journalled(files, "hash-seed=987654"), SnapshotFailure.class))
			.hasMessageContaining("hash-seed differs")
			.hasMessageNotContaining("987654");
	}

	@Test
	void aKillJustAfterTheSnapshotIsInPlaceLosesNothing() throws IOException {
		Path copy = directory.resolve("copy");
		journalled(snapshots()).withBean(SnapshotStore.class, () -> storeThat(KEYS, (call) -> {
			Object result = call.proceed();
			if (call.getMethod().getName().equals("write") && !Files.exists(copy)) {
				FilterContexts.crashCopy(snapshots(), copy);
			}
			return result;
		})).run((context) -> filter(context).add("key"));
		journalled(copy).run((context) -> assertHolds(filter(context), List.of("key")));
	}

	@Test
	void whileSavesFailItStopsAtTwiceItsSizeAndThenRecovers() {
		AtomicBoolean failing = new AtomicBoolean(true);
		journalled(snapshots(), "expected-insertions=20000", "journal.max-size=64KB")
			.withBean(SnapshotStore.class, () -> JournalTests.storeThatFails(failing))
			.run((context) -> {
				assertThat(addUntilRefused(context, "twice journal.max-size")).hasSizeBetween(9500, 10_100);
				failing.set(false);
				assertRecovers(context);
			});
	}

	@Test
	void filesThatVanishAreNoticedAndReplaced() throws IOException {
		Path files = killed(journalled(snapshots()), snapshots(), (context) -> {
			filter(context).add("before");
			Files.move(snapshots(), directory.resolve("lost"));
			until(() -> status(context).journal().lastError() != null);
			until(() -> catchThrowable(
					() -> filter(context).add("refused")) instanceof BloomFilterUnavailableException);
			Files.createDirectory(snapshots());
			assertRecovers(context);
		});
		journalled(files).run((context) -> assertHolds(filter(context), List.of("before", "after")));
	}

	@Test
	void onAFullDiskAddsFailAndLookupsGoOnUntilThereIsRoom() throws Exception {
		Path disk = Files.createDirectory(directory.resolve("disk"));
		Assumptions.assumeTrue(run("mount", "-t", "tmpfs", "-o", "size=2m", "small", disk.toString()),
				"Mounting a small disk needs root");
		try {
			String[] settings = { "expected-insertions=20000", "journal.max-size=256KB" };
			List<String> added = new ArrayList<>();
			Path files = killed(journalled(disk, settings), disk, (context) -> {
				fill(disk.resolve("ballast"));
				added.addAll(addUntilRefused(context, "No space left"));
				Files.delete(disk.resolve("ballast"));
				assertRecovers(context);
			});
			journalled(files, settings).run((context) -> assertHolds(filter(context), added));
			fill(disk.resolve("ballast"));
			journalled(disk, settings).run((context) -> {
				assertHolds(filter(context), added);
				assertThatThrownBy(() -> filter(context).add("refused"))
					.isInstanceOf(BloomFilterUnavailableException.class);
				Files.delete(disk.resolve("ballast"));
				assertRecovers(context);
			});
		}
		finally {
			// Lazily, since mappings last until they are collected.
			assertThat(run("umount", "-l", disk.toString())).isTrue();
		}
	}

	private static List<String> addUntilRefused(ApplicationContext context, String reason) {
		List<String> added = new ArrayList<>();
		BloomFilter filter = filter(context);
		assertThatExceptionOfType(BloomFilterUnavailableException.class)
			.isThrownBy(() -> keys("key ", 20_000).forEach((key) -> {
				filter.add(key);
				added.add(key);
			}))
			.withMessageContaining(reason)
			.matches((ex) -> !ex.keysRecorded());
		assertHolds(filter, added);
		assertAbsent(filter, List.of("key " + added.size()));
		assertDegraded(context, reason);
		assertThat(meter(context, "bloom.journal.failing")).isOne();
		return added;
	}

	private static void assertRecovers(ApplicationContext context) {
		until(() -> status(context).journal().lastError() == null && status(context).snapshot().lastError() == null);
		filter(context).add("after");
		assertUp(context);
	}

	private static void fill(Path ballast) {
		assertThatThrownBy(() -> Files.write(ballast, new byte[4 << 20])).hasMessageContaining("No space left");
	}

	static boolean run(String... command) throws Exception {
		return System.getProperty("os.name").equals("Linux")
				&& new ProcessBuilder(command).inheritIO().start().waitFor() == 0;
	}

}
