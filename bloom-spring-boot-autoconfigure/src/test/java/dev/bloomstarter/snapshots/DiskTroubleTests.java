package dev.bloomstarter.snapshots;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.SnapshotStatus.Condition;
import dev.bloomstarter.scenario.BackendScenario;
import dev.bloomstarter.store.SnapshotStore;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.util.FileSystemUtils;

import static dev.bloomstarter.scenario.FilterContexts.KEYS;
import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static dev.bloomstarter.scenario.FilterContexts.filter;
import static dev.bloomstarter.scenario.FilterContexts.ready;
import static dev.bloomstarter.scenario.FilterContexts.registry;
import static dev.bloomstarter.scenario.FilterContexts.sourced;
import static dev.bloomstarter.scenario.FilterContexts.status;
import static dev.bloomstarter.scenario.Observations.assertDegraded;
import static dev.bloomstarter.scenario.Observations.assertUp;
import static dev.bloomstarter.scenario.Observations.eventually;
import static org.assertj.core.api.Assertions.assertThat;

/** A disk that cannot be written, is replaced, or is used by an interrupted thread. */
class DiskTroubleTests extends BackendScenario {

	@ParameterizedTest
	@EnumSource
	void aFilterWithASourceStartsOnAnUnwritableDiskAndSavesOnceItCan(Backend backend) throws IOException {
		Files.createFile(snapshots());
		assertServesAndSavesAfter(sourced(savedOn(backend), table), () -> {
			Files.delete(snapshots());
			Files.createDirectories(snapshots());
		});
	}

	@ParameterizedTest
	@EnumSource
	void aFilterWithASourceStartsThoughItsStoreCannotBeClaimed(Backend backend) {
		AtomicBoolean writable = new AtomicBoolean();
		SnapshotStore store = storeThat(KEYS, (call) -> {
			if (!writable.get() && call.getMethod().getName().matches("claim|write.*")) {
				throw new IOException("Read-only file system");
			}
			return call.proceed();
		});
		assertServesAndSavesAfter(sourced(savedOn(backend), table).withBean(SnapshotStore.class, () -> store),
				() -> writable.set(true));
	}

	@Test
	void aFilterWithoutASourceIsRefusedOnAnUnwritableDisk() throws IOException {
		Files.createFile(snapshots());
		savedOn(Backend.MEMORY).run((context) -> assertThat(context).getFailure()
			.hasStackTraceContaining("snapshot.location")
			.hasStackTraceContaining("cannot be written"));
	}

	@ParameterizedTest
	@EnumSource
	void aSuspensionOutlastsTheLossOfTheSnapshotsDirectory(Backend backend) {
		ApplicationContextRunner runner = sourced(savedOn(backend), table);
		runner.run((context) -> {
			loadAndSave(context);
			registry(context).suspend(KEYS);
			FileSystemUtils.deleteRecursively(snapshots());
			Files.createDirectory(snapshots());
		});
		runner.run((context) -> {
			assertThat(status(context).state()).isEqualTo(BloomFilterState.SUSPENDED);
			table.rows.add("imported");
			registry(context).resume(KEYS).get(30, TimeUnit.SECONDS);
			assertHolds(filter(context), table.rows);
		});
	}

	@ParameterizedTest
	@EnumSource
	void anInterruptedThreadSaves(Backend backend) {
		sourced(savedOn(backend), table).run((context) -> {
			ready(context).add("key");
			interrupted(() -> registry(context).save(KEYS));
			assertUp(context);
			assertSaved(List.of("key"));
		});
	}

	@ParameterizedTest
	@EnumSource
	void anInterruptedThreadSuspends(Backend backend) {
		ApplicationContextRunner runner = sourced(savedOn(backend), table);
		runner.run((context) -> {
			ready(context);
			interrupted(() -> registry(context).suspend(KEYS));
			assertThat(status(context).state()).isEqualTo(BloomFilterState.SUSPENDED);
		});
		runner.run((context) -> assertThat(status(context).state()).isEqualTo(BloomFilterState.SUSPENDED));
	}

	@ParameterizedTest
	@EnumSource
	void anInterruptedThreadResumes(Backend backend) {
		ApplicationContextRunner runner = sourced(savedOn(backend), table);
		runner.run((context) -> {
			ready(context);
			registry(context).suspend(KEYS);
			table.rows.add("imported");
			interrupted(() -> registry(context).resume(KEYS).join());
			assertHolds(filter(context), table.rows);
		});
		runner.run((context) -> assertHolds(ready(context), table.rows));
	}

	private void assertServesAndSavesAfter(ApplicationContextRunner runner, ThrowingRunnable repair) {
		runner.run((context) -> {
			assertThat(context).hasNotFailed();
			assertHolds(ready(context), ROWS);
			eventually(() -> assertThat(status(context).snapshot().condition()).isEqualTo(Condition.FAILING));
			assertDegraded(context, "saves are failing");
			repair.run();
			eventually(() -> assertThat(status(context).snapshot().condition()).isEqualTo(Condition.OK));
			assertUp(context);
			assertSaved(ROWS);
		});
	}

	private void assertSaved(List<String> keys) {
		savedOn(Backend.MEMORY, "snapshot.read-only=true").run((reader) -> assertHolds(filter(reader), keys));
	}

	private static void interrupted(Runnable operation) {
		Thread.currentThread().interrupt();
		try {
			operation.run();
			assertThat(Thread.currentThread().isInterrupted()).as("still interrupted").isTrue();
		}
		finally {
			Thread.interrupted();
		}
	}

}
