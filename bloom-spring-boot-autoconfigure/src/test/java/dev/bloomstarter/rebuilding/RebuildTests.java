package dev.bloomstarter.rebuilding;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.CountingBloomFilter;
import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.SnapshotStatus;
import dev.bloomstarter.WritePause;
import dev.bloomstarter.scenario.FilterContexts;
import dev.bloomstarter.scenario.TableSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.support.TransactionTemplate;

import static dev.bloomstarter.scenario.FilterContexts.KEYS;
import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static dev.bloomstarter.scenario.FilterContexts.crashCopy;
import static dev.bloomstarter.scenario.FilterContexts.failure;
import static dev.bloomstarter.scenario.FilterContexts.filter;
import static dev.bloomstarter.scenario.FilterContexts.inMemory;
import static dev.bloomstarter.scenario.FilterContexts.keys;
import static dev.bloomstarter.scenario.FilterContexts.ready;
import static dev.bloomstarter.scenario.FilterContexts.rebuild;
import static dev.bloomstarter.scenario.FilterContexts.registry;
import static dev.bloomstarter.scenario.FilterContexts.sourced;
import static dev.bloomstarter.scenario.FilterContexts.status;
import static dev.bloomstarter.scenario.FilterContexts.stored;
import static dev.bloomstarter.scenario.FilterContexts.type;
import static dev.bloomstarter.scenario.FilterContexts.until;
import static dev.bloomstarter.scenario.FilterContexts.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

class RebuildTests {

	private static final List<String> ROWS = keys("row", 1000);

	private final TableSource table = new TableSource(ROWS);

	private final TransactionTemplate transaction = new TransactionTemplate(
			new DataSourceTransactionManager(new DriverManagerDataSource("jdbc:h2:mem:")));

	@TempDir
	Path directory;

	@TempDir
	Path crashed;

	@ParameterizedTest
	@EnumSource
	void theOldFilterServesUntilTheNewOneIsSwappedIn(BloomFilterType type) {
		sourced(inMemory(type(type)), table).run((context) -> {
			BloomFilter filter = ready(context);
			table.rows.remove("row0");
			table.hold();
			CompletableFuture<Void> rebuild = registry(context).rebuild(KEYS);
			table.awaitScanPassed();
			assertHolds(filter, ROWS);
			assertThat(filter.add("after the scan")).isTrue();
			table.release();
			rebuild.get();
			assertHolds(filter, table.rows);
			assertThat(filter.mightContainEach(List.of("after the scan", "row0"))).containsExactly(true, false);
		});
	}

	@Test
	void rebuildsOnACron() {
		sourced(inMemory("rebuild.cron=* * * * * *"), table).run((context) -> {
			BloomFilter filter = ready(context);
			table.rows.remove("row0");
			until(() -> !filter.mightContain("row0"));
			assertHolds(filter, table.rows);
		});
	}

	@Test
	void waitsForARecentAddWhoseRowIsNotCommittedYet() {
		sourced(inMemory("rebuild.grace=2s"), table).run((context) -> {
			ready(context).add("a");
			CompletableFuture<Void> rebuild = registry(context).rebuild(KEYS);
			await().during(Duration.ofMillis(200)).untilAsserted(() -> assertThat(table.scans).hasValue(1));
			table.rows.add("a");
			filter(context).add("added meanwhile");
			rebuild.get();
			assertThat(filter(context).mightContainEach(List.of("a", "added meanwhile", "b"))).containsExactly(true,
					true, false);
		});
	}

	@Test
	void aQuietFilterAndAFirstLoadWaitForNothing() {
		sourced(inMemory("rebuild.grace=1h"), table).run((context) -> {
			ready(context);
			table.rows.add("imported");
			rebuild(context);
			assertHolds(filter(context), table.rows);
		});
	}

	@Test
	void waitsForAnOpenTransactionHoweverOld() {
		sourced(inMemory("rebuild.grace=0s"), table).run((context) -> {
			BloomFilter filter = ready(context);
			filter.add("never committed");
			CompletableFuture<Void> rebuild = transaction.execute((status) -> {
				filter.add("in the transaction");
				CompletableFuture<Void> started = registry(context).rebuild(KEYS);
				assertThatIllegalStateException().isThrownBy(started::join)
					.withMessageContaining("Wait for it after the transaction");
				await().during(Duration.ofMillis(200)).untilAsserted(() -> assertThat(table.scans).hasValue(1));
				assertThat(filter.mightContain("in the transaction")).isTrue();
				table.rows.add("in the transaction");
				return started;
			});
			rebuild.get();
			assertThat(filter.mightContainEach(List.of("in the transaction", "never committed"))).containsExactly(true,
					false);
		});
	}

	@Test
	void aTransactionThatNeverEndsFailsTheRebuildAndLosesNoKey() {
		sourced(inMemory("rebuild.grace=0s", "source.timeout=500ms"), table).run((context) -> {
			BloomFilter filter = ready(context);
			transaction.executeWithoutResult((status) -> {
				filter.add("in the transaction");
				assertThatThrownBy(CompletableFuture.runAsync(() -> registry(context).rebuild(KEYS).join())::join)
					.hasMessageContaining("a transaction that has added keys has been open");
			});
			assertHolds(filter, List.of("in the transaction"));
			assertThat(table.scans).hasValue(1);
		});
	}

	@Test
	void waitsForATransactionWithManyKeys() {
		sourced(inMemory("rebuild.grace=0s", "expected-insertions=200000"), table).run((context) -> {
			BloomFilter filter = ready(context);
			List<String> many = keys("many", 140_000);
			CompletableFuture<Void> rebuild = transaction.execute((status) -> {
				filter.addAll(many);
				CompletableFuture<Void> started = registry(context).rebuild(KEYS);
				await().during(Duration.ofMillis(200)).untilAsserted(() -> assertThat(table.scans).hasValue(1));
				table.rows.addAll(many);
				return started;
			});
			rebuild.get();
			assertHolds(filter, many);
		});
	}

	@ParameterizedTest
	@EnumSource
	void fiftyRebuildsUnderRacingAddsLoseNoKeyAndCrownOneWinner(BloomFilterType type) {
		sourced(with(inMemory(type(type)), "expected-insertions=30000"), table).run((context) -> {
			BloomFilter filter = ready(context);
			Semaphore turns = new Semaphore(0);
			Callable<Integer> adder = () -> {
				int wins = 0;
				for (int first = 0; first < 10_000; first += 10) {
					turns.acquire(10);
					IntStream keys = IntStream.range(first, first + 10);
					wins += transaction.execute((status) -> keys.map((key) -> {
						boolean won = filter.add(key);
						assertThat(filter.mightContainEach(new long[] { key, key / 2 })).containsOnly(true);
						table.rows.add(key);
						return won ? 1 : 0;
					}).sum());
				}
				return wins;
			};
			ExecutorService threads = Executors.newFixedThreadPool(2);
			List<Future<Integer>> wins = List.of(threads.submit(adder), threads.submit(adder));
			threads.shutdown();
			for (int round = 0; round < 50; round++) {
				turns.release(400);
				rebuild(context);
			}
			assertThat(wins.get(0).get() + wins.get(1).get()).isEqualTo(10_000);
			assertHolds(filter, table.rows);
		});
	}

	@Test
	void removesThatRaceARebuildDamageNoOtherKey() {
		// So inexact that many deleted keys still read as present in the rebuilt filter.
		sourced(inMemory("type=counting", "expected-insertions=1000", "false-positive-probability=0.3",
				"rebuild.grace=1s"), table)
			.run((context) -> {
				CountingBloomFilter filter = (CountingBloomFilter) ready(context);
				List<String> deleted = ROWS.subList(0, 300);
				List<String> kept = ROWS.subList(300, 1000);
				deleted.forEach(table.rows::remove);
				until(() -> filter.remove(deleted.get(0)));
				table.hold();
				CompletableFuture<Void> rebuild = registry(context).rebuild(KEYS);
				table.awaitScanPassed();
				deleted.subList(1, 100).forEach((key) -> assertThat(filter.remove(key)).isTrue());
				table.release();
				rebuild.get();
				assertThat(filter.mightContainEach(deleted.subList(100, 300))).contains(true, false);
				deleted.subList(100, 300).forEach(filter::remove);
				assertThat(filter.mightContainEach(kept)).containsOnly(true);
				until(() -> filter.remove(kept.get(0)));
				kept.stream().skip(1).forEach((key) -> assertThat(filter.remove(key)).isTrue());
				assertThat(filter.stats().fillRatio()).isLessThan(0.01);
			});
	}

	@Test
	void aLateRemoveDoesNotCancelAFreshAddOfItsKey() {
		sourced(inMemory("type=counting", "rebuild.grace=1s"), table).run((context) -> {
			CountingBloomFilter filter = (CountingBloomFilter) ready(context);
			table.rows.remove("row0");
			rebuild(context);
			filter.addAll(List.of("row0", "fresh"));
			assertThat(filter.remove("row0")).isFalse();
			until(() -> filter.remove("fresh"));
			assertThat(filter.mightContainEach(List.of("row0", "fresh"))).containsExactly(true, false);
		});
	}

	@Test
	void refusesWhatWouldDropKeysOrNeverEnd() {
		AtomicReference<BloomFilterRegistry> closed = new AtomicReference<>();
		sourced(stored(directory), table).run((context) -> {
			BloomFilter filter = ready(context);
			assertThatExceptionOfType(UnsupportedOperationException.class).isThrownBy(() -> filter.intersect(filter));
			closed.set(registry(context));
		});
		assertThatIllegalStateException().isThrownBy(() -> closed.get().rebuild(KEYS).join());
		assertThatThrownBy(() -> closed.get().suspend(KEYS)).hasMessageContaining("has closed");
		sourced(stored(directory, "snapshot.lock-timeout=0s"), table)
			.run((context) -> assertHolds(filter(context), ROWS));
	}

	@Test
	void anUnreadyFilterIgnoresRemoves() {
		sourced(inMemory("type=counting"), table.hold()).run((context) -> {
			CountingBloomFilter filter = registry(context).getCounting(KEYS);
			table.awaitScanPassed();
			assertThat(filter.remove("row1")).isFalse();
			assertThat(filter.estimatedCount("unknown")).isEqualTo(1);
			table.release();
			assertHolds(ready(context), ROWS);
		});
	}

	@Test
	void aFailedRebuildLeavesTheOldFilterServing() {
		sourced(inMemory(), table).run((context) -> {
			ready(context);
			table.rows.clear();
			table.failing = true;
			assertThatThrownBy(() -> rebuild(context)).hasRootCauseMessage("the table is offline");
			assertThat(status(context).state()).isEqualTo(BloomFilterState.READY);
			assertThat(status(context).source().lastError()).contains("offline");
			assertHolds(filter(context), ROWS);
		});
	}

	@Test
	void aPauseHoldsOffTheSwap() {
		sourced(inMemory(), table).run((context) -> {
			BloomFilter filter = ready(context);
			table.hold();
			CompletableFuture<Void> rebuild = registry(context).rebuild(KEYS);
			table.awaitScanPassed();
			CompletableFuture<Boolean> add;
			try (WritePause pause = filter.pauseWrites()) {
				add = CompletableFuture.supplyAsync(() -> filter.add("waits"), (task) -> new Thread(task).start());
				table.release();
				await().during(Duration.ofMillis(200)).until(() -> !add.isDone() && !rebuild.isDone());
				filter.pauseWrites().close();
			}
			rebuild.get();
			assertThat(add.get()).isTrue();
			assertHolds(filter, List.of("waits"));
		});
	}

	@Test
	void needsASource() {
		inMemory().run((context) -> {
			assertThatIllegalStateException().isThrownBy(() -> rebuild(context))
				.withMessageContaining("without a source");
			assertThatIllegalStateException().isThrownBy(() -> registry(context).suspend(KEYS));
		});
	}

	@Test
	void resizesWhileTheRestoredFilterServes() {
		sourced(stored(directory), table).run(FilterContexts::ready);
		sourced(stored(directory, "expected-insertions=20000"), table.hold()).run((context) -> {
			table.awaitScanPassed();
			assertThat(status(context).state()).isEqualTo(BloomFilterState.READY);
			assertThat(filter(context).stats().expectedInsertions()).isEqualTo(10_000);
			assertHolds(filter(context), ROWS);
			table.release();
			until(() -> filter(context).stats().expectedInsertions() == 20_000);
			assertHolds(filter(context), ROWS);
			assertThat(status(context).warnings()).isEmpty();
		});
		sourced(stored(directory, "expected-insertions=20000"), table)
			.run((context) -> assertThat(status(context).warnings()).isEmpty());
	}

	@ParameterizedTest
	@ValueSource(strings = { "type=counting", "hash=xxh64", "ignore-case=true", "damaged" })
	void anotherKindOrAnInvalidSnapshotRebuildsFromEmpty(String change) throws IOException {
		sourced(stored(directory), table).run(FilterContexts::ready);
		if (change.equals("damaged")) {
			Files.writeString(directory.resolve("keys.bloom"), change);
		}
		sourced(change.equals("damaged") ? stored(directory) : stored(directory, change), table.hold())
			.run((context) -> {
				assertThat(status(context).state()).isEqualTo(BloomFilterState.LOADING);
				table.release();
				assertHolds(ready(context), ROWS);
			});
		assertThat(directory.resolve("keys.bloom.invalid")).exists();
	}

	@Test
	void aSuspensionOutlastsRestartsUntilTheRebuiltFilterIsSaved() {
		sourced(stored(directory), table).run((context) -> {
			ready(context);
			assertThatIllegalStateException().isThrownBy(() -> registry(context).resume(KEYS));
			registry(context).suspend(KEYS);
			table.rows.add("imported");
			assertThat(filter(context).mightContain("imported")).isTrue();
			assertThatIllegalStateException().isThrownBy(() -> rebuild(context)).withMessageContaining("Resume it");
		});
		assertThat(failure(stored(directory), InvalidSettingException.class))
			.hasMessageContaining("keys.source is missing");
		sourced(stored(directory), table.hold()).run((context) -> {
			assertThat(status(context).state()).isEqualTo(BloomFilterState.SUSPENDED);
			CompletableFuture<Void> resumed = registry(context).resume(KEYS);
			table.awaitScanPassed();
			assertThat(status(context).state()).isEqualTo(BloomFilterState.LOADING);
			crashCopy(directory, crashed);
			table.release();
			resumed.get();
			assertHolds(filter(context), table.rows);
		});
		sourced(stored(directory), table)
			.run((context) -> assertThat(status(context).snapshot().restore()).isEqualTo(SnapshotStatus.Restore.CLEAN));
		sourced(stored(crashed, "source.on-restore=never"), table)
			.run((context) -> assertHolds(ready(context), table.rows));
	}

	@Test
	void aLoadThatEndsDuringASuspensionDoesNotEndIt() {
		sourced(inMemory(), table.hold()).run((context) -> {
			table.awaitScanPassed();
			registry(context).suspend(KEYS);
			table.rows.add("imported");
			table.release();
			until(() -> !status(context).source().running());
			assertThat(status(context).state()).isEqualTo(BloomFilterState.SUSPENDED);
			registry(context).resume(KEYS).get();
			assertHolds(filter(context), table.rows);
		});
	}

}
