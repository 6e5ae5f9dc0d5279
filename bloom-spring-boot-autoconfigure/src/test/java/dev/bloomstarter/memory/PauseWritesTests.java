package dev.bloomstarter.memory;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.CountingBloomFilter;
import dev.bloomstarter.WritePause;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.awaitility.Awaitility.await;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PauseWritesTests {

	@ParameterizedTest
	@EnumSource
	void writersParkWhileReadersGoOn(BloomFilterType type) throws Exception {
		BloomFilter filter = filter(type);
		List<Task<?>> writers;
		try (WritePause pause = filter.pauseWrites()) {
			writers = List.of(Task.start(() -> filter.add(100)).parked(),
					Task.start(() -> filter.addAll(new long[] { 101, 102 })).parked());
			assertThat(Task.start(() -> Fixtures.found(filter, 0, 200)).result()).isEqualTo(100);
			assertThat(filter.mightContainEach(new long[] { 99, 100 })).containsExactly(true, false);
			assertThat(filter.stats().changes()).isEqualTo(100);
		}
		for (Task<?> writer : writers) {
			writer.result();
		}
		assertThat(Fixtures.found(filter, 0, 200)).isEqualTo(103);
	}

	@Test
	void removeAndMergeWaitToo() throws Exception {
		CountingBloomFilter filter = (CountingBloomFilter) filter(BloomFilterType.COUNTING);
		BloomFilter other = filter(BloomFilterType.COUNTING);
		WritePause pause = filter.pauseWrites();
		Task<Boolean> remove = Task.start(() -> filter.remove(1)).parked();
		Task<Object> merge = Task.start(Executors.callable(() -> filter.merge(other))).parked();
		assertThat(filter.estimatedCount(1)).isEqualTo(1);
		pause.close();
		merge.result();
		assertThat(remove.result()).isTrue();
		assertThat(List.of(filter.estimatedCount(1), filter.estimatedCount(2))).containsExactly(1L, 2L);
	}

	@ParameterizedTest
	@EnumSource
	void writersWaitForTheLastOfOverlappingPauses(BloomFilterType type) throws Exception {
		BloomFilter filter = filter(type);
		WritePause outer = filter.pauseWrites();
		WritePause inner = filter.pauseWrites();
		WritePause foreign = Task.start(filter::pauseWrites).result();
		outer.close();
		outer.close();
		inner.close();
		Task<Boolean> writer = Task.start(() -> filter.add(100)).parked();
		assertThat(filter.mightContain(100)).isFalse();
		foreign.close();
		assertThat(writer.result()).isTrue();
	}

	@ParameterizedTest
	@EnumSource
	void anyThreadSavesAnExactCutInsideAPause(BloomFilterType type) throws Exception {
		BloomFilter filter = filter(type);
		AtomicBoolean stop = new AtomicBoolean();
		Task<Object> writer = Task.start(() -> {
			for (long key = 100; !stop.get() && key < 50_000; key++) {
				filter.add(key);
			}
			return null;
		});
		await().pollInterval(Duration.ofMillis(1)).until(() -> filter.mightContain(100));
		try (WritePause pause = filter.pauseWrites()) {
			long keys = filter.stats().changes();
			byte[] snapshot = Fixtures.save(filter);
			assertThat(Task.start(() -> Fixtures.save(filter)).result()).isEqualTo(snapshot);
			BloomFilter loaded = Fixtures.load(type, snapshot);
			assertThat(Fixtures.found(loaded, 0, keys)).isEqualTo(keys);
			assertThat(Fixtures.found(loaded, keys, 50_000)).isZero();
			stop.set(true);
		}
		writer.result();
	}

	@ParameterizedTest
	@EnumSource
	void interruptedWriterStaysParkedThenAddsAndKeepsItsFlag(BloomFilterType type) throws Exception {
		BloomFilter filter = filter(type);
		for (boolean beforehand : new boolean[] { true, false }) {
			WritePause pause = filter.pauseWrites();
			Task<Boolean> writer = Task.start(() -> {
				if (beforehand) {
					Thread.currentThread().interrupt();
				}
				return filter.add("key " + beforehand) && Thread.currentThread().isInterrupted();
			}).parked();
			if (!beforehand) {
				writer.thread().interrupt();
			}
			// With its flag up a thread cannot park, so a waiter must have put it aside.
			await().pollInterval(Duration.ofMillis(2)).until(() -> !writer.thread().isInterrupted());
			assertThat(writer.parked().isDone()).isFalse();
			pause.close();
			assertThat(writer.result()).isTrue();
		}
	}

	@ParameterizedTest
	@EnumSource
	void threadThatWouldWaitForItselfIsToldSo(BloomFilterType type) {
		BloomFilter filter = filter(type);
		try (WritePause pause = filter.pauseWrites()) {
			assertThatIllegalStateException().isThrownBy(() -> filter.add(100))
				.withMessageContaining("Close the pause");
		}
		assertThat(filter.add(100)).isTrue();
	}

	@Test
	@EnabledForJreRange(minVersion = 21)
	void waitingVirtualThreadsLeaveTheirCarriersFree() throws Exception {
		BloomFilter filter = filter(BloomFilterType.STANDARD);
		ExecutorService executor = (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor")
			.invoke(null);
		CountDownLatch started = new CountDownLatch(1_000);
		try (WritePause pause = filter.pauseWrites()) {
			LongStream.range(100, 1_100).forEach((key) -> executor.execute(() -> {
				started.countDown();
				filter.add(key);
			}));
			assertThat(started.await(30, TimeUnit.SECONDS)).isTrue();
		}
		executor.shutdown();
		assertThat(executor.awaitTermination(30, TimeUnit.SECONDS)).isTrue();
		assertThat(Fixtures.found(filter, 0, 2_000)).isEqualTo(1_100);
	}

	private static BloomFilter filter(BloomFilterType type) {
		return Fixtures.fill(Fixtures.build(type, 50_000, 1e-9), 0, 100);
	}

}
