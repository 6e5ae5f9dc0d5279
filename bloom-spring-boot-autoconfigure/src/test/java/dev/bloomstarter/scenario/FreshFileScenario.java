package dev.bloomstarter.scenario;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.actuate.BloomHealthIndicator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

import org.springframework.context.ApplicationContext;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

/** A filter that is kept fresh from a published file. */
public abstract class FreshFileScenario {

	@TempDir
	public Path directory;

	public Publisher publisher;

	@BeforeEach
	public void startPublisher() throws IOException {
		publisher = new Publisher(directory.resolve("published"));
	}

	@AfterEach
	public void stopPublisher() {
		publisher.close();
	}

	/** Returns keys that every edition has, and one that only this one has. */
	public static List<String> edition(int number) {
		return Stream.concat(FilterContexts.keys("common ", 200).stream(), Stream.of("only in " + number)).toList();
	}

	public static void awaitEdition(ApplicationContext context, int number) {
		FilterContexts.until(() -> FilterContexts.filter(context).mightContain("only in " + number)
				&& FilterContexts.status(context).state() == BloomFilterState.READY
				&& FilterContexts.status(context).problems().isEmpty());
		FilterContexts.assertHolds(FilterContexts.filter(context), edition(number));
		assertThat(FilterContexts.filter(context).mightContain("only in " + (number - 1))).isFalse();
	}

	/** Waits for health to give a reason, and checks that an edition still serves. */
	public static void awaitTrouble(ApplicationContext context, String reason, int serving) {
		BloomHealthIndicator indicator = new BloomHealthIndicator(FilterContexts.registry(context), false);
		await().pollInterval(Duration.ofMillis(5))
			.untilAsserted(() -> assertThat(indicator.health().toString()).contains("DEGRADED", reason));
		assertThat(indicator.health().toString()).doesNotContain("hunter2");
		assertThat(FilterContexts.status(context).state()).isEqualTo(BloomFilterState.READY);
		FilterContexts.assertHolds(FilterContexts.filter(context), edition(serving));
	}

	public abstract void publish(List<String> keys) throws IOException;

	/** Expects a start with edition 0 in the cache, and edition 1 behind it. */
	public void assertOutlastsACacheThatLags(ApplicationContext context) throws IOException {
		for (int number = 1; number <= 2; number++) {
			publisher.awaitLooks();
			awaitEdition(context, number - 1);
			publisher.cached = null;
			awaitEdition(context, number);
			publisher.cached = Files.readAllBytes(publisher.file);
			publish(edition(number + 1));
		}
	}

	/** Looks keys up in two threads, while a hundred editions are swapped in. */
	public void assertLookupsOutlastAHundredEditions(ApplicationContext context) throws Exception {
		BloomFilter filter = FilterContexts.ready(context);
		List<String> common = FilterContexts.keys("common ", 200);
		AtomicBoolean done = new AtomicBoolean();
		ExecutorService threads = Executors.newFixedThreadPool(2);
		try {
			List<Future<Long>> readers = Stream.of(false, true).map((inBulk) -> threads.submit(() -> {
				long rounds = 0;
				for (; !done.get(); rounds++) {
					if (inBulk) {
						assertThat(filter.mightContainEach(common)).containsOnly(true);
					}
					else {
						assertThat(common).allMatch(filter::mightContain);
					}
					assertThat(filter.mightContain("in none")).isFalse();
					// Leaves the swaps a core.
					LockSupport.parkNanos(100_000);
				}
				return rounds;
			})).toList();
			for (int number = 1; number <= 100; number++) {
				publish(edition(number));
				awaitEdition(context, number);
			}
			done.set(true);
			for (Future<Long> reader : readers) {
				assertThat(reader.get()).as("rounds of lookups").isGreaterThan(100);
			}
		}
		finally {
			done.set(true);
			threads.shutdown();
		}
	}

}
