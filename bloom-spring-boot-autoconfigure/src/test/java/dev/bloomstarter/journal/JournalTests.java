package dev.bloomstarter.journal;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.CountingBloomFilter;
import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.WritePause;
import dev.bloomstarter.memory.BloomFilters;
import dev.bloomstarter.scenario.FilterContexts;
import dev.bloomstarter.scenario.JournalScenario;
import dev.bloomstarter.scenario.Observations;
import dev.bloomstarter.store.SnapshotStore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mockito.Mockito;

import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.support.GenericApplicationContext;

import static dev.bloomstarter.scenario.FilterContexts.KEYS;
import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static dev.bloomstarter.scenario.FilterContexts.failure;
import static dev.bloomstarter.scenario.FilterContexts.filter;
import static dev.bloomstarter.scenario.FilterContexts.keys;
import static dev.bloomstarter.scenario.FilterContexts.ready;
import static dev.bloomstarter.scenario.FilterContexts.registry;
import static dev.bloomstarter.scenario.FilterContexts.sourced;
import static dev.bloomstarter.scenario.FilterContexts.status;
import static dev.bloomstarter.scenario.FilterContexts.stored;
import static dev.bloomstarter.scenario.FilterContexts.type;
import static dev.bloomstarter.scenario.FilterContexts.until;
import static dev.bloomstarter.scenario.FilterContexts.with;
import static dev.bloomstarter.scenario.Observations.assertAbsent;
import static dev.bloomstarter.scenario.Observations.assertUp;
import static dev.bloomstarter.scenario.Observations.meter;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/** What a journal brings back. */
class JournalTests extends JournalScenario {

	@ParameterizedTest
	@CsvSource({ "STANDARD, xxh3", "STANDARD, sha256", "COUNTING, murmur3", "SCALABLE, xxh64", "WINDOWED, xxh128" })
	void everyAddOutlastsKillsWithAndWithoutASnapshot(BloomFilterType type, String hash) throws IOException {
		UnaryOperator<ApplicationContextRunner> shaped = (runner) -> with(with(runner, type(type)), "hash=" + hash);
		Path first = killed(shaped.apply(journalled(snapshots())), snapshots(),
				(context) -> filter(context).addAll(keys("bulk ", 1000)));
		assertThat(first.resolve("keys.bloom")).doesNotExist();
		Path second = killed(shaped.apply(journalled(first)), first, (context) -> {
			// A start that has replayed a journal saves in the background, and cuts it.
			until(() -> status(context).snapshot().successes() > 0);
			keys("single ", 100).forEach(filter(context)::add);
			assertThat(meter(context, "bloom.journal.size")).isBetween(1300.0, 2200.0);
		});
		shaped.apply(journalled(second)).run((context) -> {
			assertThat(status(context).state()).isEqualTo(BloomFilterState.READY);
			assertThat(status(context).warnings()).isEmpty();
			assertHolds(filter(context), keys("bulk ", 1000));
			assertHolds(filter(context), keys("single ", 100));
		});
		assertThat(contents(second)).containsOnlyKeys("keys.bloom", "keys.bloom.lock", "keys.bloom.owner",
				"keys.bloom.state");
	}

	@Test
	void holdsNoKeyAndLeavesOutAddsThatChangeNothing() throws IOException {
		Path files = killedAfter((context) -> {
			registry(context).save(KEYS);
			assertThat(List.of(filter(context).add("secret"), filter(context).add("secret"))).containsExactly(true,
					false);
			assertThat(status(context).journal().sizeBytes()).isEqualTo(13);
		});
		assertThat(Files.readString(files.resolve("keys.bloom.journal.0"), StandardCharsets.ISO_8859_1))
			.doesNotContain("secret");
	}

	@Test
	void removesAreReplayedButNotThoseOfASave() throws IOException {
		AtomicReference<Runnable> duringSave = new AtomicReference<>(() -> {
		});
		ApplicationContextRunner runner = journalled(snapshots(), "type=counting").withBean(SnapshotStore.class,
				() -> storeThat(KEYS, (call) -> {
					if (call.getMethod().getName().equals("write")) {
						duringSave.getAndSet(() -> {
						}).run();
					}
					return call.proceed();
				}));
		Path files = killed(runner, snapshots(), (context) -> {
			CountingBloomFilter filter = registry(context).getCounting(KEYS);
			filter.addAll(List.of("twice", "twice", "gone", "kept"));
			duringSave.set(() -> filter.remove("twice"));
			registry(context).save(KEYS);
			assertThat(List.of(filter.remove("gone"), filter.remove("never added"))).containsExactly(true, false);
		});
		journalled(files, "type=counting").run((context) -> {
			assertHolds(filter(context), List.of("twice", "kept"));
			assertAbsent(filter(context), List.of("gone"));
		});
	}

	@Test
	void aWindowedKeyComesBackWithItsOwnTime() throws IOException {
		AtomicLong minutes = new AtomicLong();
		Clock clock = Mockito.mock(Clock.class);
		Mockito.when(clock.millis()).thenAnswer((call) -> TimeUnit.MINUTES.toMillis(minutes.get()));
		Mockito.when(clock.instant()).thenAnswer((call) -> Instant.ofEpochSecond(60 * minutes.get()));
		UnaryOperator<ApplicationContextRunner> timed = (runner) -> with(runner, type(BloomFilterType.WINDOWED))
			.withBean(Clock.class, () -> clock);
		Path files = killed(timed.apply(journalled(snapshots())), snapshots(), (context) -> {
			filter(context).addAll(List.of("early", "renewed"));
			registry(context).save(KEYS);
			filter(context).add("early too");
			minutes.set(60);
			filter(context).addAll(List.of("late", "renewed"));
		});
		minutes.set(89);
		timed.apply(journalled(files)).run((context) -> {
			assertHolds(filter(context), List.of("early", "early too", "late", "renewed"));
			minutes.set(90);
			assertAbsent(filter(context), List.of("early", "early too"));
			assertHolds(filter(context), List.of("late", "renewed"));
			minutes.set(150);
			assertAbsent(filter(context), List.of("late", "renewed"));
		});
	}

	@Test
	void aMergeAndAnIntersectionOutlastAKill() throws IOException {
		Path files = killedAfter((context) -> {
			filter(context).addAll(List.of("kept", "dropped"));
			filter(context).intersect(filterOf("kept"));
			filter(context).merge(filterOf("merged"));
		});
		journalled(files).run((context) -> {
			assertHolds(filter(context), List.of("kept", "merged"));
			assertAbsent(filter(context), List.of("dropped"));
		});
	}

	@Test
	void anAddThatOnlyAnUnsavedMergeMakesRedundantIsRecorded() throws IOException {
		AtomicBoolean failing = new AtomicBoolean();
		Path files = killed(journalled(snapshots()).withBean(SnapshotStore.class, () -> storeThatFails(failing)),
				snapshots(), (context) -> {
					registry(context).save(KEYS);
					failing.set(true);
					assertThatThrownBy(() -> filter(context).merge(filterOf("key")))
						.isInstanceOf(BloomFilterUnavailableException.class);
					assertThat(filter(context).add("key")).isFalse();
				});
		journalled(files).run((context) -> assertHolds(filter(context), List.of("key")));
	}

	@Test
	void aRebuildOutlastsAKill() throws IOException {
		Path files = killed(sourced(journalled(snapshots(), "rebuild.grace=0s"), table), snapshots(), (context) -> {
			ready(context).add("dropped");
			table.rows.add("imported");
			FilterContexts.rebuild(context);
			filter(context).add("later");
		});
		sourced(journalled(files, "source.on-restore=never"), table).run((context) -> {
			assertThat(status(context).state()).isEqualTo(BloomFilterState.READY);
			assertHolds(filter(context), List.of("imported", "later", ROWS.get(0)));
			assertAbsent(filter(context), List.of("dropped"));
		});
	}

	@Test
	void aRebuildThatCannotBeSavedSaysSo() {
		AtomicBoolean failing = new AtomicBoolean();
		sourced(journalled(snapshots()), table).withBean(SnapshotStore.class, () -> storeThatFails(failing))
			.run((context) -> {
				loadAndSave(context);
				failing.set(true);
				assertThatThrownBy(() -> FilterContexts.rebuild(context)).hasMessageContaining("would undo");
				assertHolds(filter(context), ROWS);
			});
	}

	@Test
	void aWriteThatIsRefusedAtShutdownChangesNothing() {
		AtomicReference<CountingBloomFilter> closed = new AtomicReference<>();
		journalled(snapshots(), "type=counting").run((context) -> {
			closed.set(registry(context).getCounting(KEYS));
			closed.get().add("key");
		});
		assertThatThrownBy(() -> closed.get().remove("key")).hasMessageContaining("last snapshot");
		assertThatThrownBy(() -> closed.get().add("late")).hasMessageContaining("last snapshot");
		assertThat(closed.get().mightContainEach(List.of("key", "late"))).containsExactly(true, false);
	}

	@Test
	void maxSizeBoundsTheFilesEvenBeforeTheApplicationHasStarted() throws IOException {
		List<String> many = keys("key ", 60_000);
		Path files = killed(journalled(snapshots(), "expected-insertions=60000", "journal.max-size=64KB")
			.withInitializer((context) -> ((GenericApplicationContext) context)
				.registerBean(SmartInitializingSingleton.class, () -> () -> {
					many.forEach(filter(context)::add);
					assertThat(status(context).snapshot().successes()).isGreaterThan(4);
				})), snapshots(), Observations::assertUp);
		assertThat(Stream.of(files.toFile().listFiles((parent, name) -> name.contains("journal")))
			.mapToLong(File::length)
			.sum()).isLessThan(161 << 10);
		journalled(files, "expected-insertions=60000").run((context) -> assertHolds(filter(context), many));
	}

	@Test
	void switchingItOffAndOnLosesNothing() throws IOException {
		AtomicBoolean failing = new AtomicBoolean(true);
		Path on = killedAfter((context) -> filter(context).add("first"));
		Path off = killed(stored(on, "journal.store=none").withBean(SnapshotStore.class, () -> storeThatFails(failing)),
				on, (context) -> {
					assertHolds(filter(context), List.of("first"));
					assertThat(status(context).journal()).isNull();
				});
		stored(off, "journal.store=none").run((context) -> {
			assertThat(status(context).snapshot().addsMissingSince()).as("after a crash without a journal").isNotNull();
			filter(context).add("second");
		});
		assertThat(contents(off).keySet()).noneMatch((name) -> name.contains("journal"));
		Path again = killed(journalled(off), off, (context) -> filter(context).add("third"));
		stored(again, "journal.store=none")
			.run((context) -> assertHolds(filter(context), List.of("first", "second", "third")));
	}

	@Test
	void aStopWithoutASaveKeepsTheJournal() {
		ApplicationContextRunner runner = journalled(snapshots(), "snapshot.on-shutdown=false");
		runner.run((context) -> filter(context).add("key"));
		runner.run((context) -> assertHolds(filter(context), List.of("key")));
	}

	@Test
	void anInterruptedCallerClosesItForNobody() throws IOException {
		Path files = killedAfter((context) -> {
			Thread.currentThread().interrupt();
			try {
				filter(context).addAll(keys("interrupted ", 3000));
				filter(context).merge(filterOf("merged"));
			}
			finally {
				assertThat(Thread.interrupted()).isTrue();
			}
			filter(context).add("next");
			assertUp(context);
		}, "journal.sync=0", "journal.max-size=64KB");
		journalled(files).run((context) -> assertHolds(filter(context),
				List.of("interrupted 0", "interrupted 2999", "merged", "next")));
	}

	@Test
	void aSaveWorksWhileWritersWaitForAPause() {
		journalled(snapshots()).run((context) -> {
			Thread writer = new Thread(() -> filter(context).add("key"));
			try (WritePause pause = filter(context).pauseWrites()) {
				writer.start();
				until(() -> writer.getState() == Thread.State.WAITING);
				registry(context).save(KEYS);
				assertAbsent(filter(context), List.of("key"));
			}
			writer.join();
			assertHolds(filter(context), List.of("key"));
		});
	}

	@ParameterizedTest
	@CsvSource({ "snapshot.location=, journal.store", "snapshot.read-only=true, journal.store",
			"backend=redis, journal.store", "journal.max-size=1KB, journal.max-size",
			"journal.sync=-1s, journal.sync" })
	void refusesWhatCannotWork(String setting, String named) {
		assertThat(failure(journalled(snapshots(), setting), InvalidSettingException.class).setting())
			.isEqualTo("bloom.filters.keys." + named);
	}

	@Test
	void switchingSnapshotsOffForATestSwitchesItOffToo() {
		journalled(snapshots(), "snapshot.enabled=false")
			.run((context) -> assertThat(filter(context).add("key")).isTrue());
		assertThat(snapshots()).doesNotExist();
	}

	static SnapshotStore storeThatFails(AtomicBoolean failing) {
		return storeThat(KEYS, (call) -> {
			if (call.getMethod().getName().equals("write") && failing.get()) {
				throw new IOException("the store is down");
			}
			return call.proceed();
		});
	}

	private static BloomFilter filterOf(String key) {
		BloomFilter filter = BloomFilters.builder().expectedInsertions(10_000).falsePositiveProbability(1e-9).build();
		filter.add(key);
		return filter;
	}

}
