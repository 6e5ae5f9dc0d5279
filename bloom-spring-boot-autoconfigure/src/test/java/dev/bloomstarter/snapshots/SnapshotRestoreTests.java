package dev.bloomstarter.snapshots;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.HashAlgorithm;
import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.SnapshotStatus;
import dev.bloomstarter.SnapshotStatus.Restore;
import dev.bloomstarter.autoconfigure.BadSettingsTests;
import dev.bloomstarter.internal.format.SnapshotHeader;
import dev.bloomstarter.internal.snapshot.SnapshotFailure;
import dev.bloomstarter.memory.BloomFilters;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;

import static dev.bloomstarter.scenario.FilterContexts.KEYS;
import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static dev.bloomstarter.scenario.FilterContexts.crashCopy;
import static dev.bloomstarter.scenario.FilterContexts.empty;
import static dev.bloomstarter.scenario.FilterContexts.failure;
import static dev.bloomstarter.scenario.FilterContexts.filter;
import static dev.bloomstarter.scenario.FilterContexts.keys;
import static dev.bloomstarter.scenario.FilterContexts.registry;
import static dev.bloomstarter.scenario.FilterContexts.status;
import static dev.bloomstarter.scenario.FilterContexts.stored;
import static dev.bloomstarter.scenario.FilterContexts.type;
import static dev.bloomstarter.scenario.FilterContexts.until;
import static dev.bloomstarter.scenario.FilterContexts.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

@ExtendWith(OutputCaptureExtension.class)
class SnapshotRestoreTests {

	private static final List<String> SAVED = keys("saved", 500);

	@TempDir
	Path directory;

	@TempDir
	Path crashed;

	@ParameterizedTest
	@EnumSource
	void keysOutliveARestart(BloomFilterType type, CapturedOutput output) {
		ApplicationContextRunner runner = stored(directory.resolve("new/directories"), type(type));
		runner.run((context) -> filter(context).addAll(SAVED));
		runner.withUserConfiguration(EarlyReader.class).run((context) -> {
			assertThat(context.getBean("sawSavedKey")).isEqualTo(true);
			assertHolds(filter(context), SAVED);
			assertThat(status(context).snapshot().restore()).isEqualTo(Restore.CLEAN);
			assertThat(status(context).snapshot().condition()).isEqualTo(SnapshotStatus.Condition.OK);
			assertThat(status(context).warnings()).isEmpty();
		});
		assertThat(output.getAll()).containsPattern("Bloom filter 'keys': " + type.name().toLowerCase(Locale.ROOT)
				+ ", [\\d.]+ MB, .* rate of 1E-9, restored from ");
	}

	@Test
	void reportsACrashThatFollowedACleanSnapshot(CapturedOutput output) throws IOException {
		save();
		Instant savedAt = savedAt();
		stored(directory, "journal.store=none").run((context) -> {
			filter(context).add("lost");
			crashCopy(directory, crashed);
		});
		stored(crashed, "journal.store=none").run((context) -> {
			assertThat(status(context).state()).isEqualTo(BloomFilterState.READY);
			assertThat(status(context).snapshot().restore()).isEqualTo(Restore.UNCLEAN);
			assertThat(status(context).snapshot().addsMissingSince()).isEqualTo(savedAt);
			assertHolds(filter(context), SAVED);
		});
		assertThat(output).contains("adds since " + savedAt + " may be missing", "journal.store: file");
	}

	@Test
	void reportsACrashBeforeTheFirstSnapshot() {
		stored(directory, "journal.store=none").run((context) -> crashCopy(directory, crashed));
		stored(crashed).run((context) -> assertThat(status(context).snapshot().addsMissingSince()).isNotNull());
		stored(directory).run((context) -> assertThat(status(context).snapshot().addsMissingSince()).isNull());
	}

	@Test
	void anOlderSnapshotPutBackByHandIsNotClean() throws IOException {
		save();
		byte[] older = Files.readAllBytes(file());
		Instant olderTime = savedAt();
		until(() -> Instant.now().isAfter(olderTime.plusMillis(1)));
		stored(directory).run((context) -> filter(context).add("newer"));
		Files.write(file(), older);
		stored(directory).run((context) -> assertThat(status(context).snapshot().restore()).isEqualTo(Restore.UNCLEAN));
	}

	@Test
	void unsavedAddsMakeARunUncleanEvenIfItEndsInOrder() {
		save();
		stored(directory, "snapshot.on-shutdown=false", "journal.store=none")
			.run((context) -> filter(context).add("lost"));
		stored(directory).run((context) -> {
			assertThat(status(context).snapshot().restore()).isEqualTo(Restore.UNCLEAN);
			assertThat(filter(context).mightContain("lost")).isFalse();
		});
	}

	@Test
	void anInvalidSnapshotStopsStartUpAndStaysAsItIs() throws IOException {
		byte[] damaged = saveDamaged();
		assertThat(failure(stored(directory), SnapshotFailure.class)).hasMessageContainingAll("is invalid", "checksum",
				"snapshot.on-invalid");
		assertThat(file()).hasBinaryContent(damaged);
	}

	@Test
	void invalidSnapshotsAreMovedAsideAndNeverOverwritten() throws IOException {
		byte[] damaged = saveDamaged();
		stored(directory, "snapshot.on-invalid=empty").run((context) -> {
			assertThat(status(context).snapshot().restore()).isEqualTo(Restore.INVALID);
			assertThat(filter(context).add(SAVED.get(0))).isTrue();
		});
		Files.writeString(file(), "second");
		stored(directory, "snapshot.on-invalid=empty").run((context) -> assertThat(file()).doesNotExist());
		assertThat(directory.resolve("keys.bloom.invalid")).hasBinaryContent(damaged);
		assertThat(directory.resolve("keys.bloom.invalid-2")).hasContent("second");
	}

	@Test
	void aSnapshotOverMaxMemoryIsRefused() {
		save();
		assertThat(failure(stored(directory, "expected-insertions=10", "max-memory=4KB"), SnapshotFailure.class))
			.hasMessageContainingAll("too large", "Raise max-memory");
	}

	@Test
	void aFailedStartLeavesTheSnapshotUntouched() throws IOException {
		save();
		byte[] before = Files.readAllBytes(file());
		stored(directory).withUserConfiguration(WritesThenFails.class)
			.run((context) -> assertThat(context).hasFailed());
		assertThat(file()).hasBinaryContent(before);
		stored(directory).run((context) -> assertThat(status(context).snapshot().restore()).isEqualTo(Restore.UNCLEAN));
	}

	@Test
	void aFailedRunnerLeavesTheSnapshotUntouched() throws IOException {
		save();
		byte[] before = Files.readAllBytes(file());
		var application = BadSettingsTests.application();
		application.addPrimarySources(List.of(FailingRunner.class));
		assertThatThrownBy(() -> application.run("--bloom.filters.keys.expected-insertions=10000",
				"--bloom.filters.keys.snapshot.location=" + file()))
			.hasStackTraceContaining("half done");
		assertThat(file()).hasBinaryContent(before);
	}

	@Test
	void aFailedStartThatWroteNothingIsNoCrash() {
		save();
		failure(stored(directory).withPropertyValues("bloom.filters.later.expected-insertions=0"),
				InvalidSettingException.class);
		stored(directory).run((context) -> assertThat(status(context).snapshot().restore()).isEqualTo(Restore.CLEAN));
	}

	@Test
	void keepsTheSnapshotsSizingAndReportsBoth(CapturedOutput output) {
		stored(directory, "false-positive-probability=0.05").run((context) -> filter(context).addAll(SAVED));
		stored(directory, "false-positive-probability=0.045").run((context) -> {
			assertThat(filter(context).mightContainEach(SAVED)).containsOnly(true);
			assertThat(status(context).stats().falsePositiveProbability()).isEqualTo(0.05);
			assertThat(status(context).configuredFalsePositiveProbability()).isEqualTo(0.045);
			assertThat(status(context).warnings()).hasSize(1);
		});
		assertThat(output).contains("false-positive-probability is 0.05 in the snapshot and 0.045 in the settings");
	}

	@Test
	void anUnchangedMemorySettingIsQuiet() {
		ApplicationContextRunner runner = stored(directory, "false-positive-probability=", "memory=100KB");
		runner.run((context) -> filter(context).add(1));
		runner.run((context) -> assertThat(status(context).warnings()).isEmpty());
	}

	@ParameterizedTest
	@CsvSource({ "type=counting, type is standard in the snapshot and counting",
			"hash=xxh64, hash is xxh3 in the snapshot", "hash-seed=987654321, hash-seed differs",
			"ignore-case=true, ignore-case is false in the snapshot" })
	void anotherKindOfFilterStopsStartUp(String setting, String message, CapturedOutput output) {
		save();
		assertThat(failure(stored(directory, setting), SnapshotFailure.class)).hasMessageContaining(message);
		assertThat(output).doesNotContain("987654321");
	}

	@Test
	void aRequiredSnapshotMustExist() {
		assertThat(failure(stored(directory, "snapshot.required=true"), SnapshotFailure.class))
			.hasMessageContaining("does not exist");
		assertThat(failure(with(empty(), "snapshot.location=classpath:missing.bloom"), SnapshotFailure.class))
			.hasMessageContaining("does not exist");
	}

	@Test
	void aPrebuiltSnapshotNeedsNoOtherSetting() throws IOException {
		BloomFilter prebuilt = BloomFilters.builder()
			.expectedInsertions(600)
			.falsePositiveProbability(1e-9)
			.hash(HashAlgorithm.XXH128)
			.ignoreCase(true)
			.build();
		prebuilt.addAll(SAVED);
		try (OutputStream out = Files.newOutputStream(file())) {
			prebuilt.save(out);
		}
		byte[] before = Files.readAllBytes(file());
		try (URLClassLoader classPath = new URLClassLoader(new URL[] { directory.toUri().toURL() },
				getClass().getClassLoader())) {
			ApplicationContextRunner fromClassPath = with(empty(), "snapshot.location=classpath:keys.bloom")
				.withPropertyValues("bloom.defaults.snapshot.interval=1ms")
				.withClassLoader(classPath);
			for (ApplicationContextRunner runner : List.of(fromClassPath,
					with(empty(), "snapshot.location=" + file(), "snapshot.read-only=true"))) {
				runner.run((context) -> {
					assertHolds(filter(context), keys("SAVED", 500));
					assertThat(status(context).snapshot().restore()).isEqualTo(Restore.READ_ONLY);
					assertThat(status(context).warnings()).isEmpty();
					filter(context).add("more");
					assertThatIllegalStateException().isThrownBy(() -> registry(context).save(KEYS));
				});
				runner.withPropertyValues("bloom.defaults.snapshot.enabled=false")
					.run((context) -> assertThat(filter(context).mightContainEach(SAVED)).containsOnly(false));
			}
		}
		assertThat(directory.toFile().list()).containsExactly("keys.bloom");
		assertThat(file()).hasBinaryContent(before);
	}

	@Test
	void aSecondWriterIsRefusedButReadersAndTestContextsAreNot() {
		save();
		stored(directory).run((first) -> {
			assertThat(failure(stored(directory, "snapshot.lock-timeout=100ms"), SnapshotFailure.class))
				.hasMessageContainingAll("is in use", "another application context",
						"bloom.defaults.snapshot.enabled=false");
			stored(directory, "snapshot.read-only=true").run((reader) -> assertHolds(filter(reader), SAVED));
			stored(directory).withPropertyValues("bloom.defaults.snapshot.enabled=false")
				.run((test) -> assertThat(filter(test).add(SAVED.get(0))).isTrue());
		});
	}

	@Test
	void aSecondWriterTakesOverWhenTheFirstLeaves() throws Exception {
		AtomicReference<CompletableFuture<Void>> second = new AtomicReference<>();
		AtomicReference<Thread> waiter = new AtomicReference<>();
		stored(directory).run((first) -> {
			second.set(CompletableFuture
				.runAsync(() -> stored(directory).run((next) -> assertHolds(filter(next), SAVED)), (task) -> {
					waiter.set(new Thread(task));
					waiter.get().start();
				}));
			until(() -> waiter.get().getState() == Thread.State.TIMED_WAITING);
			filter(first).addAll(SAVED);
		});
		second.get().get(30, TimeUnit.SECONDS);
	}

	private void save() {
		stored(directory).run((context) -> filter(context).addAll(SAVED));
	}

	private byte[] saveDamaged() throws IOException {
		save();
		byte[] bytes = Files.readAllBytes(file());
		bytes[bytes.length / 2] ^= 1;
		Files.write(file(), bytes);
		return bytes;
	}

	private Instant savedAt() throws IOException {
		try (InputStream in = Files.newInputStream(file())) {
			return SnapshotHeader.read(in).savedAt();
		}
	}

	private Path file() {
		return directory.resolve("keys.bloom");
	}

	static class EarlyReader {

		@Bean
		Boolean sawSavedKey(BloomFilter keys) {
			return keys.mightContain(SAVED.get(0));
		}

	}

	static class WritesThenFails {

		@Bean
		String failing(BloomFilter keys) {
			keys.add("half done");
			throw new IllegalStateException("half done");
		}

	}

	static class FailingRunner {

		@Bean
		ApplicationRunner runner(BloomFilter keys) {
			return (arguments) -> new WritesThenFails().failing(keys);
		}

	}

}
