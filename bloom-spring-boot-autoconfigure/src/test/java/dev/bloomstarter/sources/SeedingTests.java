package dev.bloomstarter.sources;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterSource;
import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.CountingBloomFilter;
import dev.bloomstarter.IncrementalBloomFilterSource;
import dev.bloomstarter.SnapshotStatus;
import dev.bloomstarter.scenario.FilterContexts;
import dev.bloomstarter.scenario.TableSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

import org.springframework.context.annotation.Bean;

import static dev.bloomstarter.scenario.FilterContexts.KEYS;
import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static dev.bloomstarter.scenario.FilterContexts.crashCopy;
import static dev.bloomstarter.scenario.FilterContexts.filter;
import static dev.bloomstarter.scenario.FilterContexts.inMemory;
import static dev.bloomstarter.scenario.FilterContexts.keys;
import static dev.bloomstarter.scenario.FilterContexts.ready;
import static dev.bloomstarter.scenario.FilterContexts.registry;
import static dev.bloomstarter.scenario.FilterContexts.sourced;
import static dev.bloomstarter.scenario.FilterContexts.status;
import static dev.bloomstarter.scenario.FilterContexts.stored;
import static dev.bloomstarter.scenario.FilterContexts.type;
import static dev.bloomstarter.scenario.FilterContexts.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

class SeedingTests {

	private static final List<String> ROWS = keys("row", 2000);

	private final TableSource table = new TableSource(ROWS);

	@TempDir
	Path directory;

	@TempDir
	Path crashed;

	@ParameterizedTest
	@EnumSource
	void saysNoAbsentUntilTheSourceHasFinished(BloomFilterType type) {
		sourced(stored(directory, type(type)), table.hold()).run((context) -> {
			BloomFilter filter = filter(context);
			table.awaitScanPassed();
			assertThat(status(context).state()).isEqualTo(BloomFilterState.LOADING);
			assertThat(status(context).source().running()).isTrue();
			assertThat(status(context).source().keys()).isEqualTo(2000);
			assertThat(filter.mightContain("unknown")).isTrue();
			assertThat(filter.mightContain(42)).isTrue();
			assertThat(filter.mightContainEach(new long[] { 1, 2 })).containsOnly(true);
			assertThat(filter.add("meanwhile")).isTrue();
			assertThat(filter.addEach(new long[] { 7, 7 })).containsExactly(true, false);
			assertThat(filter.addAll(List.of("in bulk"))).isOne();
			table.release();
			assertHolds(ready(context), ROWS);
			assertHolds(filter, List.of("meanwhile", 7, "in bulk"));
			until(() -> status(context).snapshot().successes() == 1);
		});
	}

	@Test
	void bestEffortAnswersFromWhatIsThereButIsNeverCertain() {
		sourced(inMemory("when-unready=best-effort"), table.hold()).run((context) -> {
			table.awaitScanPassed();
			assertHolds(filter(context), ROWS);
			assertThat(filter(context).addEach(List.of("new", "new"))).containsExactly(true, false);
			assertThat(filter(context).isCertainlyAbsent("unknown")).isFalse();
			table.release();
			assertThat(ready(context).isCertainlyAbsent("unknown")).isTrue();
		});
	}

	@Test
	void failThrowsButRecordsAdds() {
		sourced(inMemory("when-unready=fail"), table.hold()).run((context) -> {
			BloomFilter filter = filter(context);
			assertThatExceptionOfType(BloomFilterUnavailableException.class)
				.isThrownBy(() -> filter.mightContain("row1"))
				.withMessageContaining("'keys' is not ready");
			assertThatExceptionOfType(BloomFilterUnavailableException.class)
				.isThrownBy(() -> filter.addAll(keys("k", 3000)))
				.matches(BloomFilterUnavailableException::keysRecorded);
			assertThat(filter.isCertainlyAbsent("unknown")).isFalse();
			table.release();
			assertHolds(ready(context), keys("k", 3000));
		});
	}

	@Test
	void aHalfLoadedFilterIsNeverSaved() {
		sourced(stored(directory, "snapshot.interval=1ms"), table.hold()).run((context) -> {
			table.awaitScanPassed();
			assertThatExceptionOfType(BloomFilterUnavailableException.class)
				.isThrownBy(() -> registry(context).save(KEYS));
			assertThatExceptionOfType(BloomFilterUnavailableException.class)
				.isThrownBy(() -> filter(context).save(OutputStream.nullOutputStream()));
		});
		assertThat(directory.resolve("keys.bloom")).doesNotExist();
	}

	@Test
	void aFailingSourceIsTriedAgain() {
		table.failing = true;
		sourced(inMemory(), table).run((context) -> {
			until(() -> status(context).state() == BloomFilterState.UNAVAILABLE);
			assertThat(status(context).reason()).contains("the table is offline");
			assertThat(filter(context).mightContain("unknown")).isTrue();
			table.failing = false;
			assertHolds(ready(context), ROWS);
			assertThat(status(context).source().lastError()).isNull();
		});
	}

	@Test
	void aSourceThatSwallowsARefusedKeyHasNotFinished() {
		sourced(inMemory(), (sink) -> {
			try {
				sink.accept(1.5);
			}
			catch (IllegalArgumentException ex) {
				assertThat(ex).hasMessageContaining("Double");
			}
		}).run((context) -> {
			until(() -> status(context).state() == BloomFilterState.UNAVAILABLE);
			assertThat(status(context).reason()).contains("java.lang.Double");
		});
	}

	@Test
	void aSourceMayDependOnBeansThatInjectTheFilter() {
		inMemory("source.bean=users").withUserConfiguration(Circular.class)
			.run((context) -> assertHolds(ready(context), ROWS));
	}

	@Test
	void aCleanRestartNeedsNoScanUnlessAskedTo() {
		sourced(stored(directory), table).run(FilterContexts::ready);
		sourced(stored(directory), table).run((context) -> {
			assertThat(status(context).state()).isEqualTo(BloomFilterState.READY);
			assertHolds(filter(context), ROWS);
		});
		assertThat(table.scans).hasValue(1);
		table.rows.add("written while it was down");
		sourced(stored(directory, "source.on-restore=always"), table)
			.run((context) -> assertHolds(ready(context), table.rows));
	}

	@ParameterizedTest
	@EnumSource
	void catchesUpAfterACrashBeforeItSaysAbsent(BloomFilterType type) {
		crashAfterASnapshot(type(type));
		sourced(stored(crashed, type(type)), table.hold()).run((context) -> {
			assertThat(filter(context).mightContain("after the snapshot")).isTrue();
			assertThat(status(context).state()).isEqualTo(BloomFilterState.LOADING);
			table.release();
			assertHolds(ready(context), table.rows);
			assertThat(status(context).snapshot().addsMissingSince()).isNull();
			if (filter(context) instanceof CountingBloomFilter counting) {
				assertThat(counting.estimatedCount("row1")).isEqualTo(1);
			}
		});
	}

	@Test
	void anIncrementalSourceIsAskedFromTheSnapshotsTimeLessTheOverlap() {
		crashAfterASnapshot();
		AtomicReference<Instant> asked = new AtomicReference<>();
		Instant savedAt = savedAt(crashed);
		sourced(stored(crashed, "source.overlap=90s"), incremental(asked, "after the snapshot"))
			.run((context) -> assertHolds(ready(context), table.rows));
		assertThat(asked).hasValue(savedAt.minusSeconds(90));
		assertThat(table.scans).hasValue(1);
	}

	@Test
	void aCatchUpThatWasCutShortIsRepeated() {
		crashAfterASnapshot();
		table.failing = true;
		sourced(stored(crashed), table)
			.run((context) -> until(() -> status(context).state() == BloomFilterState.UNAVAILABLE));
		table.failing = false;
		sourced(stored(crashed), table).run((context) -> {
			assertThat(status(context).snapshot().restore()).isEqualTo(SnapshotStatus.Restore.UNCLEAN);
			assertHolds(ready(context), table.rows);
		});
	}

	@Test
	void onRestoreNeverServesAtOnceAndSaysWhatMayBeMissing() {
		crashAfterASnapshot();
		sourced(stored(crashed, "source.on-restore=never"), table).run((context) -> {
			assertThat(status(context).state()).isEqualTo(BloomFilterState.READY);
			assertThat(status(context).snapshot().addsMissingSince()).isNotNull();
		});
	}

	@Test
	void aSourceThatIsNewToASnapshotIsReadWhole() {
		stored(directory).run((context) -> filter(context).add("own"));
		AtomicReference<Instant> asked = new AtomicReference<>();
		table.hold();
		sourced(stored(directory), incremental(asked)).run((context) -> {
			crashCopy(directory, crashed);
			table.release();
			assertHolds(ready(context), ROWS);
		});
		sourced(stored(crashed), incremental(asked)).run((context) -> assertHolds(ready(context), ROWS));
		assertThat(asked).hasValue(null);
	}

	@Test
	void aSnapshotWithoutItsNoteIsFollowedByAFullScan() throws IOException {
		stored(directory).run((context) -> filter(context).add("own"));
		Files.delete(directory.resolve("keys.bloom.state"));
		sourced(stored(directory), incremental(new AtomicReference<>()))
			.run((context) -> assertHolds(ready(context), ROWS));
	}

	@Test
	void aFailedDeploymentThatAddedASourceCanBeRolledBack() {
		stored(directory).run((context) -> filter(context).add("own"));
		sourced(stored(directory), table).withPropertyValues("bloom.filters.later.expected-insertions=0")
			.run((context) -> assertThat(context).hasFailed());
		stored(directory)
			.run((context) -> assertThat(status(context).snapshot().restore()).isEqualTo(SnapshotStatus.Restore.CLEAN));
	}

	@Test
	void aReaderOfASuspendedWritersSnapshotScansAllKeys() {
		sourced(stored(directory), table).run(FilterContexts::ready);
		sourced(stored(directory), table).run((writer) -> {
			registry(writer).suspend(KEYS);
			table.rows.add("imported");
			sourced(stored(directory, "snapshot.read-only=true"), incremental(new AtomicReference<>()))
				.run((reader) -> assertHolds(ready(reader), table.rows));
		});
	}

	@Test
	void aFullScanRescuesAFilterWhoseCatchUpFails() {
		crashAfterASnapshot();
		sourced(stored(crashed), incremental(new AtomicReference<>(), new String[] { null })).run((context) -> {
			assertHolds(ready(context), table.rows);
			FilterContexts.rebuild(context);
			assertHolds(filter(context), table.rows);
		});
	}

	@Test
	void failedRebuildsAddNoRetries() {
		table.failing = true;
		sourced(inMemory(), table).run((context) -> {
			for (int i = 0; i < 10; i++) {
				registry(context).rebuild(KEYS).exceptionally((failure) -> null).get();
			}
			int scans = table.scans.get();
			until(() -> table.scans.get() > scans);
			await().during(Duration.ofMillis(300)).until(() -> table.scans.get() == scans + 1);
		});
	}

	@Test
	void findsASourceOfAnyScope() {
		inMemory().withBean("keysSource", BloomFilterSource.class, () -> table, (bean) -> bean.setScope("prototype"))
			.run((context) -> assertHolds(ready(context), ROWS));
	}

	private void crashAfterASnapshot(String... settings) {
		sourced(stored(directory, settings), table).run(FilterContexts::ready);
		sourced(stored(directory, settings), table).run((context) -> {
			filter(context).add("after the snapshot");
			table.rows.add("after the snapshot");
			crashCopy(directory, crashed);
		});
	}

	private static Instant savedAt(Path directory) {
		AtomicReference<Instant> time = new AtomicReference<>();
		stored(directory, "snapshot.read-only=true")
			.run((context) -> time.set(status(context).snapshot().latest().startedAt()));
		return time.get();
	}

	private BloomFilterSource incremental(AtomicReference<Instant> asked, String... recent) {
		return new IncrementalBloomFilterSource() {

			@Override
			public void forEachKey(Consumer<Object> sink) throws Exception {
				table.forEachKey(sink);
			}

			@Override
			public void forEachKeySince(Instant since, Consumer<Object> sink) {
				asked.set(since);
				Arrays.asList(recent).forEach(sink);
			}

		};
	}

	static class Circular {

		@Bean
		AtomicReference<BloomFilter> service(BloomFilter keys) {
			return new AtomicReference<>(keys);
		}

		@Bean
		BloomFilterSource users(AtomicReference<BloomFilter> service) {
			return (sink) -> ROWS.parallelStream().forEach(sink);
		}

	}

}
