package dev.bloomstarter.internal.support;

import static org.awaitility.Awaitility.await;
import static org.assertj.core.api.Assertions.assertThat;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class JobTests {

	private final SharedThreads threads = new SharedThreads();

	private final Semaphore finish = new Semaphore(0);

	private final AtomicInteger runs = new AtomicInteger();

	private final Job job = new Job(threads, threads, () -> {
		runs.incrementAndGet();
		finish.acquireUninterruptibly();
	});

	@AfterEach
	void close() {
		finish.release(1000);
		threads.close();
	}

	@Test
	void requestsThatComeDuringARunShareTheNext() {
		job.start();
		CompletableFuture<Void> first = job.request();
		await().until(finish::hasQueuedThreads);
		List<CompletableFuture<Void>> later = Stream.generate(job::request).limit(10).toList();
		finish.release();
		first.join();
		await().until(() -> runs.get() == 2);
		assertThat(later).noneMatch(CompletableFuture::isDone);
		finish.release(100);
		later.forEach(CompletableFuture::join);
		assertThat(runs).hasValue(2);
	}

	@Test
	void aStopDropsWhatHasNotBegunAndAStartGoesOn() {
		job.start();
		job.every(Duration.ofMillis(1));
		await().until(finish::hasQueuedThreads);
		CompletableFuture<Void> dropped = job.request();
		job.stop();
		assertThat(dropped).isDone();
		finish.release(100);
		await().during(Duration.ofMillis(100)).until(() -> runs.get() == 1);
		job.start();
		job.request().join();
		await().during(Duration.ofMillis(100)).until(() -> runs.get() == 2);
	}

	@Test
	void aFailureIsCountedAndTriedAgainUntilItIsForgotten() {
		finish.release(100);
		job.start();
		job.failed("one");
		assertThat(job.failed("two")).isEqualTo(new Job.Tally(0, 2, 2, "two"));
		assertThat(job.isBackingOff()).isTrue();
		await().until(() -> runs.get() == 1);
		job.failed("three");
		job.succeeded();
		assertThat(job.isBackingOff()).isFalse();
		assertThat(job.tally()).isEqualTo(new Job.Tally(1, 3, 0, null));
	}

}
