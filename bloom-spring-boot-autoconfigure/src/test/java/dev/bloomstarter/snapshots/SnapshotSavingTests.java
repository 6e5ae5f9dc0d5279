package dev.bloomstarter.snapshots;

import java.io.ByteArrayOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.SnapshotStatus;
import dev.bloomstarter.SnapshotStatus.Condition;
import dev.bloomstarter.actuate.BloomHealthIndicator;
import dev.bloomstarter.internal.snapshot.SnapshotFailure;
import dev.bloomstarter.memory.BloomFilters;
import dev.bloomstarter.store.SnapshotSlot;
import dev.bloomstarter.store.SnapshotStore;
import dev.bloomstarter.store.StoredSnapshot;
import jakarta.annotation.PreDestroy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Import;
import org.springframework.core.io.DefaultResourceLoader;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.util.FileSystemUtils;

import static dev.bloomstarter.scenario.FilterContexts.KEYS;
import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static dev.bloomstarter.scenario.FilterContexts.failure;
import static dev.bloomstarter.scenario.FilterContexts.filter;
import static dev.bloomstarter.scenario.FilterContexts.keys;
import static dev.bloomstarter.scenario.FilterContexts.registry;
import static dev.bloomstarter.scenario.FilterContexts.status;
import static dev.bloomstarter.scenario.FilterContexts.stored;
import static dev.bloomstarter.scenario.FilterContexts.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

class SnapshotSavingTests {

	@TempDir
	Path directory;

	@ParameterizedTest
	@ValueSource(strings = { "snapshot.interval=10ms", "snapshot.cron=* * * * * *" })
	void savesOnASchedule(String schedule) {
		stored(directory, schedule).run((context) -> {
			filter(context).add("first");
			until(() -> snapshot(context).successes() == 1);
			assertHolds(BloomFilters.load(file()), List.of("first"));
			assertThat(snapshot(context).unsavedChanges()).isZero();
			assertThat(snapshot(context).latest().sizeBytes()).isEqualTo(Files.size(file()));
		});
	}

	@Test
	void skipsASaveWhenNothingChanged() {
		FaultyStore store = new FaultyStore();
		stored(directory, "snapshot.interval=5ms").withBean(SnapshotStore.class, () -> store).run((context) -> {
			filter(context).add("first");
			until(() -> snapshot(context).successes() == 1);
			filter(context).add("first");
			int reads = store.reads.get();
			until(() -> store.reads.get() > reads + 3);
			assertThat(snapshot(context).successes()).isEqualTo(1);
			registry(context).save(KEYS);
			assertThat(snapshot(context).successes()).isEqualTo(2);
		});
	}

	@Test
	void theLastSaveHasWhatBeansWroteAsTheyWereDestroyed() {
		AtomicReference<BloomFilter> bean = new AtomicReference<>();
		stored(directory).withUserConfiguration(LateWriters.class).run((context) -> {
			bean.set(filter(context));
			context.getBean(Unrelated.class).filter = bean.get();
			CountDownLatch destroying = context.getBean(SlowExecutor.class).destroying;
			context.getBean(SlowExecutor.class).submitCompletable(() -> {
				destroying.await();
				return bean.get().add("task");
			}).exceptionally((failure) -> false).getNow(null);
		});
		assertThatExceptionOfType(BloomFilterUnavailableException.class).isThrownBy(() -> bean.get().add("too late"))
			.withMessageContaining("refuses writes");
		stored(directory).run((context) -> {
			assertHolds(filter(context), List.of("injected", "unrelated", "task"));
			assertThat(snapshot(context).restore()).isEqualTo(SnapshotStatus.Restore.CLEAN);
		});
	}

	@Test
	void goesOnSavingAfterAStopAndAStart() {
		stored(directory, "snapshot.interval=10ms").run((context) -> {
			filter(context).add("before");
			context.stop();
			assertHolds(BloomFilters.load(file()), List.of("before"));
			context.start();
			filter(context).add("after");
			until(() -> snapshot(context).unsavedChanges() == 0);
			assertHolds(BloomFilters.load(file()), List.of("before", "after"));
		});
	}

	@ParameterizedTest
	@ValueSource(ints = { -1, 0, 50, 5_000, Integer.MAX_VALUE })
	void aFullDiskKeepsTheLastGoodSnapshotAndIsTriedAgain(int bytesThatFit) {
		FaultyStore store = new FaultyStore();
		stored(directory).withBean(SnapshotStore.class, () -> store).run((context) -> {
			filter(context).add("good");
			registry(context).save(KEYS);
			store.bytesThatFit = bytesThatFit;
			filter(context).add("later");
			assertThatExceptionOfType(UncheckedIOException.class).isThrownBy(() -> registry(context).save(KEYS));
			assertThat(snapshot(context).condition()).isEqualTo(Condition.FAILING);
			assertThat(snapshot(context).lastError()).contains("No space left");
			assertThat(health(context)).isEqualTo("DEGRADED");
			assertThat(BloomFilters.load(file()).mightContainEach(List.of("good", "later"))).containsExactly(true,
					false);
			assertThat(filter(context).add("still works")).isTrue();
			store.bytesThatFit = null;
			until(() -> health(context).equals("UP"));
			assertHolds(BloomFilters.load(file()), List.of("good", "later", "still works"));
		});
		assertThat(directory.toFile().list()).containsOnly("keys.bloom", "keys.bloom.lock", "keys.bloom.owner",
				"keys.bloom.state");
	}

	@ParameterizedTest
	@ValueSource(booleans = { true, false })
	void recoversWhenAVanishedDirectoryComesBack(boolean withItsFiles) {
		Path volume = directory.resolve("volume");
		Path away = directory.resolve("away");
		stored(volume, "snapshot.interval=10ms").run((context) -> {
			filter(context).add("key");
			until(() -> snapshot(context).successes() == 1);
			Files.move(volume, away);
			until(() -> health(context).equals("DEGRADED"));
			assertThat(snapshot(context).lastError()).contains("the directory is gone");
			if (withItsFiles) {
				Files.move(away, volume);
			}
			else {
				FileSystemUtils.deleteRecursively(away);
				Files.createDirectory(volume);
			}
			until(() -> health(context).equals("UP"));
			assertHolds(BloomFilters.load(volume.resolve("keys.bloom")), List.of("key"));
			failure(stored(volume, "snapshot.lock-timeout=0s"), SnapshotFailure.class);
		});
	}

	@Test
	void aHungStoreHangsNoRequestAndShowsAsOverdue() {
		FaultyStore store = new FaultyStore();
		AtomicReference<Duration> skew = new AtomicReference<>(Duration.ZERO);
		Clock clock = ((InstantSource) () -> Instant.now().plus(skew.get())).withZone(ZoneOffset.UTC);
		stored(directory, "snapshot.interval=10ms").withBean(SnapshotStore.class, () -> store)
			.withBean(Clock.class, () -> clock)
			.run((context) -> {
				store.hang.acquire();
				filter(context).add("first");
				until(store.hang::hasQueuedThreads);
				assertThat(filter(context).addAll(keys("during", 1000))).isEqualTo(1000);
				skew.set(Duration.ofMinutes(1));
				assertThat(snapshot(context).condition()).isEqualTo(Condition.OVERDUE);
				assertThat(health(context)).isEqualTo("DEGRADED");
				store.hang.release();
				until(() -> snapshot(context).condition() == Condition.OK);
			});
	}

	@Test
	void clearsLeftovers() throws IOException {
		Path leftover = Files.writeString(directory.resolve("keys.bloom.tmp"), "torn");
		stored(directory).run((context) -> assertThat(leftover).doesNotExist());
	}

	private static SnapshotStatus snapshot(ApplicationContext context) {
		return status(context).snapshot();
	}

	private static String health(ApplicationContext context) {
		return new BloomHealthIndicator(registry(context), false).health().getStatus().getCode();
	}

	private Path file() {
		return directory.resolve("keys.bloom");
	}

	/** The file store, on a disk that a test can fill or hang. */
	static final class FaultyStore implements SnapshotStore {

		final AtomicInteger reads = new AtomicInteger();

		final Semaphore hang = new Semaphore(1);

		// Below 0 the file cannot be created; past the snapshot's length it cannot be
		// forced.
		volatile Integer bytesThatFit;

		@Override
		public SnapshotSlot slot(String location) {
			SnapshotSlot file = SnapshotStore.standard(new DefaultResourceLoader()).slot(location);
			return new SnapshotSlot() {

				@Override
				public Optional<StoredSnapshot> read() throws IOException {
					reads.incrementAndGet();
					return file.read();
				}

				@Override
				public void write(Content content) throws IOException {
					Integer room = bytesThatFit;
					if (room != null && room < 0) {
						throw new IOException("No space left on device");
					}
					file.write((out) -> {
						ByteArrayOutputStream bytes = new ByteArrayOutputStream();
						content.writeTo(new FilterOutputStream(bytes) {

							@Override
							public void write(byte[] chunk, int offset, int length) {
								hang.acquireUninterruptibly();
								hang.release();
								bytes.write(chunk, offset, length);
							}

						});
						out.write(bytes.toByteArray(), 0, (room != null) ? Math.min(room, bytes.size()) : bytes.size());
						if (room != null) {
							throw new IOException("No space left on device");
						}
					});
				}

				@Override
				public boolean claim(Duration timeout) throws IOException {
					return file.claim(timeout);
				}

				@Override
				public boolean writeNote(String note) throws IOException {
					return file.writeNote(note);
				}

				@Override
				public void close() throws IOException {
					file.close();
				}

			};
		}

	}

	// The first two are created before the registry and do not inject a filter, so Spring
	// would destroy them after it.
	@Import({ SlowExecutor.class, Unrelated.class, Injected.class })
	static class LateWriters {

	}

	static class SlowExecutor extends ThreadPoolTaskExecutor {

		private static final long serialVersionUID = 1L;

		final transient CountDownLatch destroying = new CountDownLatch(1);

		SlowExecutor() {
			setWaitForTasksToCompleteOnShutdown(true);
			setAwaitTerminationSeconds(30);
		}

		@Override
		public void destroy() {
			destroying.countDown();
			super.destroy();
		}

	}

	static class Unrelated {

		BloomFilter filter;

		@PreDestroy
		void flush() {
			filter.add("unrelated");
		}

	}

	record Injected(BloomFilter filter) {

		@PreDestroy
		void flush() {
			filter.add("injected");
		}

	}

}
