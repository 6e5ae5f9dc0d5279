package dev.bloomstarter.benchmark;

import java.io.File;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.IncrementalBloomFilterSource;

import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.util.FileSystemUtils;

import static org.awaitility.Awaitility.await;

/** The ways in which an application configures a filter for a million keys. */
enum SetUp {

	/** Calls are counted, as in all the others. */
	SOURCED(Names.SOURCED, true),

	UNCOUNTED(Names.UNCOUNTED, true),

	IGNORING_CASE(Names.IGNORING_CASE, true, "ignore-case=true"),

	TABLE(Names.TABLE, true, "source.follow=1s", Names.SNAPSHOT, "snapshot.interval=1m"),

	EVENTS(Names.EVENTS, false, "type=windowed", "window=24h", Names.SNAPSHOT),

	PASSWORDS(Names.PASSWORDS, true, "false-positive-probability=0.001", "when-unready=fail", Names.SNAPSHOT),

	DOMAINS(Names.DOMAINS, true, "false-positive-probability=1e-6", "ignore-case=true", "when-unready=best-effort",
			Names.SNAPSHOT),

	CRAWLER(Names.CRAWLER, false, "type=scalable", "expected-insertions=100000", "false-positive-probability=1e-6",
			Names.SNAPSHOT);

	private static final String NAME = "keys";

	@SuppressWarnings("NonFinalStaticField")
	private static ConfigurableApplicationContext running;

	private final String contender;

	private final boolean sourced;

	private final String settings;

	SetUp(String contender, boolean sourced, String... settings) {
		this.contender = contender;
		this.sourced = sourced;
		this.settings = String.join(" ", settings);
	}

	static Optional<SetUp> named(String contender) {
		return Stream.of(values()).filter((each) -> each.contender.equals(contender)).findFirst();
	}

	/**
	 * Uses the bean of every set-up, so that the JIT's profiles of their shared code are
	 * mixed.
	 */
	static void mixProfiles() {
		for (SetUp each : values()) {
			Ours.use(List.of(new Ours(filterOf(each.start()))), 5000);
		}
	}

	static BloomFilter filterOf(ApplicationContext application) {
		return application.getBean(NAME, BloomFilter.class);
	}

	static void stopRunning() {
		if (running != null) {
			running.close();
		}
	}

	/**
	 * Starts an application whose filter is ready and empty, in place of the one before.
	 */
	ApplicationContext start(Class<?>... beans) {
		stopRunning();
		FileSystemUtils.deleteRecursively(new File("set-up"));
		Stream<String> own = Stream
			.of(("expected-insertions=" + Keys.MILLION + " snapshot.on-shutdown=false " + settings).split(" "));
		ConfigurableApplicationContext application = Applications
			.builder(own.map((setting) -> "bloom.filters." + NAME + "." + setting).toArray(String[]::new))
			.properties("bloom.metrics.count-calls=" + (this != UNCOUNTED))
			.sources(beans)
			.initializers((context) -> {
				if (sourced) {
					context.getBeanFactory().registerSingleton(NAME + "Source", new EmptyTable());
				}
			})
			.run();
		BloomFilterRegistry registry = application.getBean(BloomFilterRegistry.class);
		await().pollDelay(Duration.ZERO)
			.pollInterval(Duration.ofMillis(2))
			.until(() -> registry.status(NAME).state() == BloomFilterState.READY);
		running = application;
		return application;
	}

	/** Their names as contenders. The last five are those of the guides. */
	static final class Names {

		static final String SOURCED = "bean with a source";

		static final String UNCOUNTED = "bean without call counts";

		static final String IGNORING_CASE = "bean that ignores case";

		static final String TABLE = "followed bean";

		static final String EVENTS = "windowed bean with a journal";

		static final String PASSWORDS = "bean of passwords";

		static final String DOMAINS = "bean of domains";

		static final String CRAWLER = "scalable bean with a journal";

		private static final String SNAPSHOT = "snapshot.location=set-up/keys.bloom";

		private Names() {
		}

	}

	private static final class EmptyTable implements IncrementalBloomFilterSource {

		@Override
		public void forEachKey(Consumer<Object> sink) {
			// The benchmark's own adds fill the filter.
		}

		@Override
		public void forEachKeySince(Instant since, Consumer<Object> sink) {
			// Nobody else writes.
		}

	}

}
