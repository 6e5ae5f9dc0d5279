package dev.bloomstarter.memory;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterStats;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.CountingBloomFilter;
import dev.bloomstarter.HashAlgorithm;

import static org.assertj.core.api.Assertions.assertThat;

@Timeout(120)
class ConcurrentUseTests {

	private static final Duration HALF_WINDOW = Fixtures.WINDOW.dividedBy(2);

	@ParameterizedTest
	@EnumSource
	void eachKeyHasOneWinnerAcrossGrowthRotationAndSaves(BloomFilterType type) throws Exception {
		int keys = 30_000;
		for (int round = 0; round < 4; round++) {
			ManualClock clock = new ManualClock();
			BloomFilter filter = Fixtures.build(type,
					Fixtures.sized((type == BloomFilterType.SCALABLE) ? 50 : keys, 1e-9).clock(clock));
			AtomicIntegerArray wins = new AtomicIntegerArray(keys);
			boolean bulk = round % 2 == 1;
			List<Task<Object>> adders = Task.race(4, () -> {
				for (int key = 0; key < keys; key++) {
					boolean won = bulk ? filter.addEach(new long[] { key })[0] : filter.add(key);
					if (won && wins.incrementAndGet(key) == 1 && key % 10_000 == 0 && key > 0) {
						clock.advance(HALF_WINDOW);
					}
				}
				return null;
			});
			for (Task<Object> adder : adders) {
				while (!adder.isDone()) {
					filter.save(OutputStream.nullOutputStream());
				}
				adder.result();
			}
			assertThat(IntStream.range(0, keys).filter((key) -> wins.get(key) != 1)).isEmpty();
			assertThat(Fixtures.found(filter, 0, 2L * keys)).isEqualTo(keys);
		}
	}

	@ParameterizedTest
	@EnumSource
	void threadsLoseNeitherKeysNorTallies(BloomFilterType type) throws Exception {
		// Small, so that the threads meet in the same words.
		BloomFilterBuilder builder = Fixtures.sized(2_000, 1e-6).hash(HashAlgorithm.XXH128);
		for (int round = 0; round < 20; round++) {
			BloomFilter filter = Fixtures.build(type, builder);
			AtomicLong next = new AtomicLong();
			for (Task<Object> task : Task.race(3, () -> {
				for (long key = next.getAndIncrement(); key < 4_000; key = next.getAndIncrement()) {
					filter.add(key);
				}
				return null;
			})) {
				task.result();
			}
			assertThat(Fixtures.found(filter, 0, 4_000)).isEqualTo(4_000);
			assertThat(filter.stats().fillRatio())
				.isEqualTo(Fixtures.restore(filter, new ManualClock()).stats().fillRatio());
		}
	}

	@Test
	void renewedKeyIsNeverAbsentWhileGenerationsRotate() throws Exception {
		ManualClock clock = new ManualClock();
		BloomFilter filter = Fixtures.sized(100, 1e-9).clock(clock).buildWindowed(Fixtures.WINDOW);
		filter.add(1);
		Task<Object> writer = Task.start(() -> {
			for (int half = 0; half < 200_000; half++) {
				clock.advance(HALF_WINDOW);
				filter.add(1);
			}
			return null;
		});
		while (!writer.isDone()) {
			long start = clock.millis();
			boolean found = filter.mightContain(1);
			// A lookup that itself takes a whole window may outlive every add that
			// preceded it.
			assertThat(found || clock.millis() - start >= Fixtures.WINDOW.toMillis()).isTrue();
		}
		writer.result();
	}

	@ParameterizedTest
	@EnumSource
	void snapshotHasEveryFinishedAddAndNoHalfKey(BloomFilterType type) throws Exception {
		long keys = 15_000;
		long partKeys = switch (type) {
			case STANDARD, COUNTING -> keys;
			case SCALABLE -> 1_000;
			case WINDOWED -> keys / 3;
		};
		for (int raced = 0; raced < 75;) {
			ManualClock clock = new ManualClock();
			BloomFilter filter = Fixtures.build(type, Fixtures.sized(partKeys, 1e-9).clock(clock));
			AtomicLong finished = new AtomicLong();
			Task<Object> writer = Task.start(() -> {
				for (long key = 0; key < keys; key = finished.incrementAndGet()) {
					if (key == keys / 3 || key == 2 * keys / 3) {
						clock.advance(HALF_WINDOW);
					}
					filter.add(key);
				}
				return null;
			});
			Map<Long, byte[]> snapshots = new HashMap<>();
			while (!writer.isDone() && snapshots.size() < 25) {
				long before = finished.get();
				byte[] snapshot = Fixtures.save(filter);
				if (finished.get() > before) {
					snapshots.put(before, snapshot);
				}
			}
			writer.result();
			for (Map.Entry<Long, byte[]> snapshot : snapshots.entrySet()) {
				BloomFilter loaded = Fixtures.load(type, Fixtures.loader().clock(clock),
						new ByteArrayInputStream(snapshot.getValue()));
				assertThat(Fixtures.found(loaded, 0, snapshot.getKey())).isEqualTo(snapshot.getKey());
				assertOnlyWholeKeys(loaded);
			}
			raced += snapshots.size();
		}
	}

	// Each part was filled to its capacity with the next keys. A half key would leave
	// cells in use that the keys found in it do not explain.
	private static void assertOnlyWholeKeys(BloomFilter filter) {
		BloomFilterStats stats = filter.stats();
		long from = 0;
		for (BloomFilterStats part : stats.parts().isEmpty() ? List.of(stats) : stats.parts()) {
			BloomFilter whole = Fixtures.sized(part.expectedInsertions(), part.falsePositiveProbability()).build();
			whole.addAll(
					LongStream.range(from, from + part.expectedInsertions()).filter(filter::mightContain).toArray());
			assertThat(part.fillRatio()).isEqualTo(whole.stats().fillRatio());
			from += part.expectedInsertions();
		}
	}

	@Test
	void countingAddsAndRemovesAreNeverHalfInASnapshot() throws Exception {
		CountingBloomFilter filter = Fixtures.fill(Fixtures.sized(400, 1e-9).counterBits(8).buildCounting(), 0, 100);
		byte[] lasting = Fixtures.save(filter);
		AtomicBoolean stop = new AtomicBoolean();
		List<Task<Object>> writers = Task.race(2, () -> {
			while (!stop.get()) {
				Fixtures.fill(filter, 100, 200);
				assertThat(LongStream.range(100, 200).allMatch(filter::remove)).isTrue();
			}
			return null;
		});
		try {
			for (int raced = 0; raced < 200 && writers.stream().noneMatch(Task::isDone);) {
				long changes = filter.stats().changes();
				assertThat(Fixtures.found(filter, 0, 100)).isEqualTo(100);
				byte[] snapshot = Fixtures.save(filter);
				raced += (filter.stats().changes() > changes) ? 1 : 0;
				CountingBloomFilter loaded = (CountingBloomFilter) Fixtures.load(BloomFilterType.COUNTING, snapshot);
				writers.forEach((writer) -> LongStream.range(100, 200).forEach(loaded::remove));
				assertThat(Fixtures.save(loaded)).isEqualTo(lasting);
			}
		}
		finally {
			stop.set(true);
		}
		for (Task<Object> writer : writers) {
			writer.result();
		}
		assertThat(Fixtures.save(filter)).isEqualTo(lasting);
	}

	@ParameterizedTest
	@EnumSource
	void blockedStreamDelaysNoOtherCaller(BloomFilterType type) throws Exception {
		BloomFilter filter = Fixtures.fill(Fixtures.build(type, 50_000, 1e-6), 0, 1_000);
		AtomicLong next = new AtomicLong(1_000);
		ByteArrayOutputStream saved = new ByteArrayOutputStream();
		filter.save(new FilterOutputStream(saved) {

			// Every write hangs until another thread has used every stripe.
			@Override
			public void write(byte[] bytes, int offset, int length) throws IOException {
				long from = next.getAndAdd(1_000);
				Task<Long> caller = Task.start(() -> {
					filter.pauseWrites().close();
					filter.save(OutputStream.nullOutputStream());
					return Fixtures.found(Fixtures.fill(filter, from, from + 1_000), from, from + 1_000);
				});
				assertThat(caller.future()).succeedsWithin(Duration.ofSeconds(30)).isEqualTo(1_000L);
				out.write(bytes, offset, length);
			}

		});
		assertThat(next).hasValueGreaterThan(4_000);
		assertThat(Fixtures.found(Fixtures.load(type, saved.toByteArray()), -1_000, 1_000)).isEqualTo(1_000);
	}

}
