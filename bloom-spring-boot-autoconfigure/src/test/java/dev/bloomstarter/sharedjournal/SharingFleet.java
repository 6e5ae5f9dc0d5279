package dev.bloomstarter.sharedjournal;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.IntStream;

import dev.bloomstarter.memory.Conversation;

import static org.awaitility.Awaitility.await;

/**
 * Three {@link SharingInstance} processes, the load on them, and the history of their
 * answers.
 */
final class SharingFleet implements AutoCloseable {

	static final int SIZE = 3;

	static final List<String> FILTERS = List.of("standard", "counting", "scalable", "windowed");

	private static final List<Duration> MAX_STALENESS = List.of(Duration.ZERO, Duration.ofMillis(300),
			Duration.ofSeconds(1));

	private final SharedHistory history = new SharedHistory();

	private final AtomicReferenceArray<Conversation> instances = new AtomicReferenceArray<>(SIZE);

	private final AtomicInteger newestKey = new AtomicInteger();

	private final ExecutorService threads = Executors.newCachedThreadPool();

	private final Path directory;

	private final List<String> addresses;

	private final int capacity;

	private volatile boolean running = true;

	private List<Future<?>> work = List.of();

	/** Takes one address for each instance. */
	SharingFleet(Path directory, List<String> addresses, int capacity) {
		this.directory = directory;
		this.addresses = addresses;
		this.capacity = capacity;
	}

	/** Starts the instances, creates the filters and begins the load. */
	void begin(long seed) throws IOException {
		for (int instance = 0; instance < SIZE; instance++) {
			start(instance);
		}
		for (String filter : FILTERS) {
			instances.get(0).ask("resume " + filter);
		}
		awaitAllAnswering();
		work = IntStream.range(0, SIZE)
			.<Future<?>>mapToObj((instance) -> threads.submit(() -> use(instance, new Random(seed + instance))))
			.toList();
	}

	/** Ends the load, and looks every key up on every instance, one of them new. */
	SharedHistory finish() throws Exception {
		running = false;
		for (Future<?> each : work) {
			each.get();
		}
		instances.get(0).close();
		start(0);
		awaitAllAnswering();
		for (int instance = 0; instance < SIZE; instance++) {
			for (String filter : FILTERS) {
				find(instance, filter, IntStream.range(0, newestKey.get() + 10));
			}
		}
		return history;
	}

	Conversation instance(int instance) {
		return instances.get(instance);
	}

	void start(int instance) throws IOException {
		instances.set(instance, new Conversation(directory, SharingInstance.class, addresses.get(instance),
				MAX_STALENESS.get(instance).toString(), String.valueOf(capacity)));
	}

	/** Lets a loss take the last adds of an instance that has been out since then. */
	void excuse(int instance, long since) {
		history.excuse(instance, since - TimeUnit.MILLISECONDS.toNanos(500), System.nanoTime());
	}

	// The first instance waits for a read, so it cannot answer from before the fault.
	void awaitAllAnswering() {
		for (int instance = 0; instance < SIZE; instance++) {
			Conversation process = instances.get(instance);
			for (String filter : FILTERS) {
				await("instance " + instance + " calls a missing key absent in " + filter).pollDelay(Duration.ZERO)
					.atMost(Duration.ofMinutes(2))
					.until(() -> process.ask("find " + filter + " missing").equals("0"));
			}
		}
	}

	// The instances race on the newest keys. Removes must cost none of those its count.
	private Void use(int instance, Random random) throws InterruptedException {
		for (int round = 0; running; round++) {
			String filter = FILTERS.get(round % 4);
			int newest = newestKey.addAndGet(filter.equals("standard") ? 2 : 0);
			try {
				List<String> keys = IntStream.generate(() -> Math.max(0, newest - random.nextInt(30)))
					.limit(5)
					.mapToObj((key) -> filter + key)
					.toList();
				Conversation process = instances.get(instance);
				String outcomes = process.ask("add " + filter + " " + String.join(" ", keys));
				IntStream.range(0, keys.size())
					.filter((i) -> outcomes.charAt(i) != 'x')
					.forEach((i) -> history.added(keys.get(i), instance, outcomes.charAt(i) == '1'));
				String token = " counting token" + instance + "-" + round;
				if (filter.equals("counting") && process.ask("add" + token).equals("1")) {
					process.ask("remove" + token);
				}
				find(instance, filter, IntStream.concat(IntStream.range(Math.max(0, newest - 100), newest),
						random.ints(50, 0, newest + 1)));
			}
			catch (IOException ex) {
				// It has been killed.
			}
			TimeUnit.MILLISECONDS.sleep(20);
		}
		return null;
	}

	private void find(int instance, String filter, IntStream numbers) throws IOException {
		List<String> keys = numbers.mapToObj((key) -> filter + key).toList();
		long asOf = System.nanoTime() - MAX_STALENESS.get(instance).toNanos();
		String found = instances.get(instance).ask("find " + filter + " " + String.join(" ", keys));
		for (int i = 0; i < keys.size(); i++) {
			history.lookedUp(keys.get(i), instance, asOf, found.charAt(i) == '1');
		}
	}

	@Override
	public void close() {
		running = false;
		IntStream.range(0, SIZE).mapToObj(instances::get).filter(Objects::nonNull).forEach(Conversation::close);
		threads.shutdownNow();
	}

}
