package dev.bloomstarter.memory;

import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.CountingBloomFilter;
import dev.bloomstarter.HashAlgorithm;
import dev.bloomstarter.InvalidSnapshotException;
import dev.bloomstarter.SavedSnapshot;
import dev.bloomstarter.internal.format.SnapshotHeader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

class SnapshotStreamTests {

	@ParameterizedTest
	@EnumSource
	void loadedFilterEqualsTheSavedOne(BloomFilterType type) throws IOException {
		for (HashAlgorithm hash : HashAlgorithm.values()) {
			BloomFilter filter = Fixtures.build(type,
					Fixtures.sized(2_000, 0.01).hash(hash).hashSeed(-5).counterBits(16));
			byte[] snapshot = Fixtures.save(Fixtures.fill(filter, 0, 3_000));
			BloomFilter loaded = Fixtures.load(type, snapshot);
			long[] probes = LongStream.range(0, 6_000).toArray();
			assertThat(loaded.mightContainEach(probes)).isEqualTo(filter.mightContainEach(probes))
				.contains(true, false);
			assertThat(loaded.stats()).usingRecursiveComparison()
				.ignoringFieldsMatchingRegexes(".*changes")
				.isEqualTo(filter.stats());
			assertThat(loaded.stats().changes()).isZero();
			assertThat(Fixtures.save(loaded)).isEqualTo(snapshot);
		}
	}

	@ParameterizedTest
	@EnumSource
	void overheadIsFixedAndTheSaveReportsItself(BloomFilterType type) throws IOException {
		Set<Long> overheads = new HashSet<>();
		for (long keys : new long[] { 1, 1_000, 500_000 }) {
			BloomFilter filter = Fixtures.build(type, keys, 0.01);
			ByteArrayOutputStream out = new ByteArrayOutputStream();
			SavedSnapshot saved = filter.save(out);
			assertThat(saved.sizeBytes()).isEqualTo(out.size());
			assertThat(saved.startedAt()).isEqualTo(ManualClock.START)
				.isEqualTo(SnapshotHeader.read(new ByteArrayInputStream(out.toByteArray())).savedAt());
			assertThat(saved.longestWritePause()).isGreaterThanOrEqualTo(Duration.ZERO);
			overheads.add(out.size() - filter.stats().memoryBytes());
		}
		assertThat(overheads).singleElement().matches((bytes) -> bytes < 128);
	}

	@Test
	void streamsStayOpenAndOtherDataCanFollow(@TempDir Path directory) throws IOException {
		Path file = directory.resolve("all");
		try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file))) {
			for (BloomFilterType type : BloomFilterType.values()) {
				long length = Files.size(file);
				out.write(42);
				length += 1 + Fixtures.fill(Fixtures.build(type, 30_000, 1e-6), 0, 100).save(out).sizeBytes();
				assertThat(file).as("flushed").hasSize(length);
			}
		}
		try (InputStream in = Files.newInputStream(file)) {
			for (BloomFilterType type : BloomFilterType.values()) {
				assertThat(in.read()).isEqualTo(42);
				assertThat(Fixtures.found(Fixtures.load(type, Fixtures.loader(), in), 0, 200)).isEqualTo(100);
			}
			assertThat(in.read()).isEqualTo(-1);
		}
	}

	@ParameterizedTest
	@EnumSource
	void streamThatGivesOneByteACallLoadsWhole(BloomFilterType type) throws IOException {
		byte[] snapshot = Fixtures.save(Fixtures.fill(Fixtures.build(type, 60_000, 0.01), 0, 70_000));
		InputStream in = new FilterInputStream(new ByteArrayInputStream(snapshot)) {

			@Override
			public int read(byte[] bytes, int offset, int length) throws IOException {
				return super.read(bytes, offset, Math.min(1, length));
			}

		};
		assertThat(Fixtures.save(Fixtures.load(type, Fixtures.loader(), in))).isEqualTo(snapshot);
	}

	@ParameterizedTest
	@EnumSource
	@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
	void saveThatFailsAtAnyStepLeavesNothingLoadableAndTheFilterWritable(BloomFilterType type) {
		BloomFilter filter = Fixtures.build(type, 60_000, 0.01);
		int length = Fixtures.save(filter).length;
		for (int room : new int[] { 0, Forgery.HEADER_BYTES, length / 2, length - 5, length - 1 }) {
			FullDisk disk = new FullDisk(room);
			assertThatIOException().isThrownBy(() -> filter.save(disk)).withMessage("No space left");
			assertThatExceptionOfType(InvalidSnapshotException.class)
				.isThrownBy(() -> Fixtures.load(type, disk.written.toByteArray()));
			assertThat(Fixtures.found(Fixtures.fill(filter, room, room + 500L), room, room + 500L)).isEqualTo(500);
		}
	}

	@Test
	void failureOfTheStreamIsNotTakenForABadSnapshot() {
		IOException failure = new IOException("Connection reset");
		InputStream in = new FilterInputStream(
				new ByteArrayInputStream(Fixtures.save(Fixtures.sized(100, 0.01).build()))) {

			@Override
			public int read(byte[] bytes, int offset, int length) throws IOException {
				if (available() <= Integer.BYTES && length > 0) {
					throw failure;
				}
				return super.read(bytes, offset, length);
			}

		};
		assertThatIOException().isThrownBy(() -> BloomFilters.load(in)).isSameAs(failure);
	}

	@Test
	void asynchronousCallsRunOnTheExecutor() {
		Queue<Runnable> executor = new ArrayDeque<>();
		ByteArrayOutputStream out = new ByteArrayOutputStream();
		CompletableFuture<SavedSnapshot> first = Fixtures.fill(Fixtures.sized(100, 1e-6).build(), 0, 10)
			.saveAsync(out, executor::add);
		CompletableFuture<SavedSnapshot> second = Fixtures.fill(Fixtures.sized(100, 1e-6).buildCounting(), 0, 20)
			.saveAsync(out, executor::add);
		assertThat(out.size()).isZero();
		executor.remove().run();
		executor.remove().run();
		assertThat(first.join().sizeBytes() + second.join().sizeBytes()).isEqualTo(out.size());

		InputStream in = new ByteArrayInputStream(out.toByteArray());
		CompletableFuture<BloomFilter> standard = BloomFilters.loadAsync(in, executor::add);
		CompletableFuture<CountingBloomFilter> counting = BloomFilters.loadCountingAsync(in, executor::add);
		assertThat(standard).isNotDone();
		executor.forEach(Runnable::run);
		assertThat(Fixtures.found(standard.join(), 0, 100)).isEqualTo(10);
		assertThat(Fixtures.found(counting.join(), 0, 100)).isEqualTo(20);
	}

	@Test
	void asynchronousCallsFailWithTheCause() {
		assertThatThrownBy(Fixtures.sized(100, 0.01).build().saveAsync(new FullDisk(0), Runnable::run)::get)
			.hasCauseExactlyInstanceOf(IOException.class);
		assertThatThrownBy(BloomFilters.loadAsync(InputStream.nullInputStream(), Runnable::run)::get)
			.hasCauseExactlyInstanceOf(InvalidSnapshotException.class);
	}

	@Test
	void filesLoadByPath(@TempDir Path directory) throws IOException {
		Path standard = Files.write(directory.resolve("standard"),
				Fixtures.save(Fixtures.fill(Fixtures.sized(100, 1e-6).build(), 0, 10)));
		Path counting = Files.write(directory.resolve("counting"),
				Fixtures.save(Fixtures.fill(Fixtures.sized(100, 1e-6).buildCounting(), 0, 20)));
		assertThat(Fixtures.found(BloomFilters.load(standard), 0, 100)).isEqualTo(10);
		assertThat(Fixtures.found(BloomFilters.loadCounting(counting), 0, 100)).isEqualTo(20);
		assertThatExceptionOfType(NoSuchFileException.class)
			.isThrownBy(() -> BloomFilters.load(directory.resolve("none")));
	}

	private static final class FullDisk extends OutputStream {

		private final ByteArrayOutputStream written = new ByteArrayOutputStream();

		private final int room;

		FullDisk(int room) {
			this.room = room;
		}

		@Override
		public void write(int value) throws IOException {
			if (written.size() == room) {
				throw new IOException("No space left");
			}
			written.write(value);
		}

	}

}
