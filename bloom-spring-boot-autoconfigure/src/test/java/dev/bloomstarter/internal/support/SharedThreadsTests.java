package dev.bloomstarter.internal.support;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

import org.junit.jupiter.api.Test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

class SharedThreadsTests {

	@Test
	void workersThatStoodInForSlowOnesEndThoughTasksKeepComing() {
		Set<Thread> workers = ConcurrentHashMap.newKeySet();
		CompletableFuture<Void> release = new CompletableFuture<>();
		try (SharedThreads threads = new SharedThreads()) {
			for (int i = 0; i < 20; i++) {
				threads.execute(() -> {
					workers.add(Thread.currentThread());
					release.join();
				});
			}
			await().until(() -> workers.size() == 20);
			release.complete(null);
			await().pollInterval(Duration.ofMillis(10)).untilAsserted(() -> {
				threads.execute(() -> workers.add(Thread.currentThread()));
				assertThat(workers).filteredOn(Thread::isAlive).hasSizeLessThanOrEqualTo(4);
			});
		}
	}

}
