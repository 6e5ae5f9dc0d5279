package dev.bloomstarter.released;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.CountingBloomFilter;
import dev.bloomstarter.IncrementalBloomFilterSource;
import dev.bloomstarter.SnapshotStatus.Restore;
import dev.bloomstarter.scenario.FilterContexts;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;

import static dev.bloomstarter.released.ReleasedData.IMPORTED;
import static dev.bloomstarter.released.ReleasedData.LATE;
import static dev.bloomstarter.released.ReleasedData.ONLY_STORED;
import static dev.bloomstarter.released.ReleasedData.RECORDED;
import static dev.bloomstarter.released.ReleasedData.ROWS;
import static dev.bloomstarter.released.ReleasedData.UPGRADED;
import static dev.bloomstarter.released.ReleasedData.V0_1;
import static dev.bloomstarter.released.ReleasedData.application;
import static dev.bloomstarter.released.ReleasedData.fileName;
import static dev.bloomstarter.released.ReleasedData.runningFrom;
import static dev.bloomstarter.scenario.FilterContexts.KEYS;
import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static dev.bloomstarter.scenario.FilterContexts.filter;
import static dev.bloomstarter.scenario.FilterContexts.ready;
import static dev.bloomstarter.scenario.FilterContexts.registry;
import static dev.bloomstarter.scenario.FilterContexts.status;
import static dev.bloomstarter.scenario.FilterContexts.with;
import static org.assertj.core.api.Assertions.assertThat;

/** Starts applications on the snapshots and state files that release 0.1.0 left. */
@ParameterizedClass
@EnumSource(names = { "STANDARD", "COUNTING", "SCALABLE", "WINDOWED" })
class ReleasedSnapshotTests {

	private final CountDownLatch sourceAnswers = new CountDownLatch(1);

	private final BloomFilterType type;

	@TempDir
	Path directory;

	ReleasedSnapshotTests(BloomFilterType type) {
		this.type = type;
	}

	@AfterEach
	void releaseSource() {
		sourceAnswers.countDown();
	}

	@ParameterizedTest
	@ValueSource(strings = { "clean-unsourced", "clean-sourced" })
	void cleanEndIsReadyAtOnceAndTakesChanges(String fixture) throws IOException {
		ApplicationContextRunner application = upgraded(fixture);
		application.run((context) -> {
			assertOpened(context, Restore.CLEAN);
			assertThat(status(context).state()).isEqualTo(BloomFilterState.READY);
			assertThat(status(context).snapshot().addsMissingSince()).isNull();
			assertThat(status(context).warnings()).isEmpty();
			filter(context).addAll(LATE);
			if (filter(context) instanceof CountingBloomFilter counting) {
				ROWS.forEach(counting::remove);
			}
		});
		application.run((context) -> {
			assertThat(status(context).snapshot().restore()).isEqualTo(Restore.CLEAN);
			assertHolds(filter(context), ONLY_STORED);
			assertHolds(filter(context), LATE);
			assertThat(filter(context).mightContainEach(ROWS)).containsOnly(type != BloomFilterType.COUNTING);
		});
	}

	@Test
	void crashWithoutASourceSaysSinceWhenAddsAreMissing() throws IOException {
		upgraded("running-unsourced").run((context) -> {
			assertOpened(context, Restore.UNCLEAN);
			assertThat(status(context).state()).isEqualTo(BloomFilterState.READY);
			assertThat(status(context).snapshot().addsMissingSince()).isBetween(RECORDED, RECORDED.plusSeconds(5));
		});
	}

	@Test
	void cleanEndWithASourceBecomesReady() throws IOException {
		withSource("clean-sourced").run((context) -> {
			assertOpened(context, Restore.CLEAN);
			sourceAnswers.countDown();
			assertHolds(ready(context), ROWS);
		});
	}

	@Test
	void crashWithASourceIsUnreadyUntilItHasTheLostAdds() throws IOException {
		withSource("running-sourced").run((context) -> {
			assertOpened(context, Restore.UNCLEAN);
			assertThat(status(context).state()).isEqualTo(BloomFilterState.LOADING);
			sourceAnswers.countDown();
			assertHolds(ready(context), ROWS);
			assertHolds(filter(context), LATE);
		});
	}

	@ParameterizedTest
	@CsvSource({ "clean-unsourced, CLEAN", "running-unsourced, UNCLEAN", "incomplete-sourced, UNCLEAN",
			"incomplete-unsourced, UNCLEAN" })
	void snapshotThatMayLackOldKeysIsUnreadyUntilAFullScan(String fixture, Restore restore) throws IOException {
		withSource(fixture).run((context) -> {
			assertOpened(context, restore);
			assertThat(status(context).state()).isEqualTo(BloomFilterState.LOADING);
			sourceAnswers.countDown();
			assertHoldsAllRows(ready(context));
		});
	}

	@ParameterizedTest
	@ValueSource(strings = { "suspended-sourced", "suspended-unsourced" })
	void suspensionLastsUntilResumed(String fixture) throws IOException {
		withSource(fixture).run((context) -> {
			assertOpened(context, Restore.UNCLEAN);
			assertThat(status(context).state()).isEqualTo(BloomFilterState.SUSPENDED);
			sourceAnswers.countDown();
			registry(context).resume(KEYS).get(30, TimeUnit.SECONDS);
			assertHoldsAllRows(ready(context));
		});
	}

	private ApplicationContextRunner upgraded(String fixture) throws IOException {
		V0_1.copy("snapshots/" + fixture, directory);
		return application(type, directory.resolve(fileName(type) + ".bloom"), runningFrom(UPGRADED));
	}

	// While the source is held up, best-effort answers show what the snapshot holds.
	private ApplicationContextRunner withSource(String fixture) throws IOException {
		return FilterContexts.sourced(with(upgraded(fixture), "when-unready=best-effort"), new HeldSource());
	}

	private void assertOpened(ApplicationContext context, Restore restore) {
		assertThat(status(context).snapshot().restore()).isEqualTo(restore);
		assertThat(status(context).stats().type()).isEqualTo(type);
		assertHolds(filter(context), ROWS);
		assertHolds(filter(context), ONLY_STORED);
		assertThat(filter(context).mightContainEach(LATE)).containsOnly(false);
	}

	private static void assertHoldsAllRows(BloomFilter filter) {
		List.of(ROWS, LATE, IMPORTED).forEach((rows) -> assertHolds(filter, rows));
	}

	private final class HeldSource implements IncrementalBloomFilterSource {

		@Override
		public void forEachKey(Consumer<Object> sink) throws InterruptedException {
			sourceAnswers.await();
			List.of(ROWS, LATE, IMPORTED).forEach((rows) -> rows.forEach(sink));
		}

		@Override
		public void forEachKeySince(Instant since, Consumer<Object> sink) throws InterruptedException {
			sourceAnswers.await();
			if (!since.isAfter(RECORDED)) {
				LATE.forEach(sink);
			}
		}

	}

}
