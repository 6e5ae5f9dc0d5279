package dev.bloomstarter.rebuilding;

import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.BloomFilterSource;
import dev.bloomstarter.TemplateBloomFilterSource;
import dev.bloomstarter.internal.engine.Backend;
import dev.bloomstarter.memory.ChildJvm;
import dev.bloomstarter.scenario.BackendScenario;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.support.TransactionTemplate;

import static dev.bloomstarter.scenario.FilterContexts.KEYS;
import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static dev.bloomstarter.scenario.FilterContexts.empty;
import static dev.bloomstarter.scenario.FilterContexts.filter;
import static dev.bloomstarter.scenario.FilterContexts.keys;
import static dev.bloomstarter.scenario.FilterContexts.ready;
import static dev.bloomstarter.scenario.FilterContexts.registry;
import static dev.bloomstarter.scenario.FilterContexts.sourced;
import static dev.bloomstarter.scenario.FilterContexts.status;
import static dev.bloomstarter.scenario.FilterContexts.with;
import static dev.bloomstarter.scenario.Observations.allReady;
import static dev.bloomstarter.scenario.TemplateContexts.loaded;
import static dev.bloomstarter.scenario.TemplateContexts.made;
import static org.assertj.core.api.Assertions.assertThat;

/** Applications, each in a JVM of its own, whose heap has little to spare. */
class SmallHeapTests extends BackendScenario {

	@ParameterizedTest
	@CsvSource({ "MEMORY, false", "MEMORY, true", "REDIS, false", "REDIS, true" })
	void recentKeysOutlastARebuildAndDoNotFillTheHeap(Backend backend, boolean inTransaction) throws Exception {
		assertThat(run("-Xmx256m", LongKeys.class, backend, String.valueOf(inTransaction)))
			.contains("Now 0 added keys are absent", "Now 0 other keys are present");
	}

	@ParameterizedTest
	@CsvSource({ "MEMORY, standard, no room for a second filter", "MEMORY, scalable, no room for a second filter",
			"REDIS, standard, no room for" })
	void rebuildsThatStartTogetherWaitOrAreRefused(Backend backend, String type, String refusal) throws Exception {
		String output = run("-Xmx128m", RebuildsTogether.class, backend, type);
		assertThat(output).doesNotContain("too large");
		assertThat(output.lines().filter((line) -> line.startsWith("Outcome: "))).hasSize(RebuildsTogether.NAMES.size())
			.contains("Outcome: rebuilt")
			.allSatisfy((outcome) -> assertThat(outcome).containsAnyOf("Outcome: rebuilt", refusal));
	}

	@Test
	void aFilterNeedsItsBitsAndLittleMoreHoweverManyAddsAreRecent() throws Exception {
		String output = run("-Xmx256m", BusyTenants.class, Backend.MEMORY, "");
		assertThat(output).contains("Absent: 0, wrongly present: under 2%");
		assertThat(Long.parseLong(output.replaceAll("(?s).*Bytes beside the bits: (\\d+).*", "$1"))).isLessThan(16_384);
	}

	@Test
	void aFullHeapRefusesNewFiltersWithoutACollectionAndTakesThemAgainAfterADelete() throws Exception {
		assertThat(run("-Xmx128m", FullHeap.class, Backend.MEMORY, ""))
			.containsPattern("Refused: (9\\d|100), full collections: 0")
			.contains("The application still has room", "Opened after a delete");
	}

	// The flag also shows an OutOfMemoryError that is caught.
	private String run(String heap, Class<?> program, Backend backend, String argument) throws Exception {
		return ChildJvm.run(directory, heap, "-XX:+ExitOnOutOfMemoryError", program.getName(),
				String.valueOf((backend == Backend.REDIS) ? redisPort() : 0), argument);
	}

	private static ApplicationContextRunner onRedisUnlessZero(ApplicationContextRunner runner, String port) {
		return port.equals("0") ? runner : onRedis(runner, Integer.parseInt(port));
	}

	/** Adds 230 MB of keys, and commits their rows only once a rebuild is asked for. */
	static class LongKeys {

		private static final int COUNT = 115_000;

		private static final String PADDING = "x".repeat(2048);

		public static void main(String[] arguments) {
			boolean inTransaction = Boolean.parseBoolean(arguments[1]);
			ApplicationContextRunner runner = with(empty(), "expected-insertions=2000000",
					"rebuild.grace=" + (inTransaction ? "0s" : "2s"));
			Set<Integer> committed = ConcurrentHashMap.newKeySet();
			BloomFilterSource source = (sink) -> committed.forEach((key) -> sink.accept(key + PADDING));
			onRedisUnlessZero(sourced(runner, source), arguments[0]).run((context) -> {
				BloomFilter filter = ready(context);
				Supplier<CompletableFuture<Void>> addAndRebuild = () -> {
					batches(0, COUNT).forEach(filter::addAll);
					CompletableFuture<Void> rebuild = registry(context).rebuild(KEYS);
					IntStream.range(0, COUNT).forEach(committed::add);
					return rebuild;
				};
				TransactionTemplate transaction = new TransactionTemplate(
						new DataSourceTransactionManager(new DriverManagerDataSource("jdbc:h2:mem:")));
				(inTransaction ? transaction.execute((status) -> addAndRebuild.get()) : addAndRebuild.get()).join();
				report(filter);
			});
		}

		private static void report(BloomFilter filter) {
			System.out.println("Now " + (COUNT - present(filter, 0, COUNT)) + " added keys are absent");
			System.out.println("Now " + present(filter, COUNT, COUNT + 1000) + " other keys are present");
		}

		private static long present(BloomFilter filter, int from, int to) {
			return batches(from, to).map(filter::mightContainEach)
				.mapToLong((found) -> IntStream.range(0, found.length).filter((index) -> found[index]).count())
				.sum();
		}

		private static Stream<List<String>> batches(int from, int to) {
			return IntStream.iterate(from, (first) -> first < to, (first) -> first + 1000)
				.mapToObj((first) -> IntStream.range(first, first + 1000).mapToObj((key) -> key + PADDING).toList());
		}

	}

	/** 400 filters of a template with a source take 50,000 adds each. */
	static class BusyTenants {

		public static void main(String[] arguments) {
			with(empty(), "template=true", "expected-insertions=100000")
				.withBean("keysSource", TemplateBloomFilterSource.class, () -> (id, sink) -> sink.accept(id))
				.run((context) -> {
					long[] keys = LongStream.range(0, 50_000).toArray();
					loaded(context, "first").addAll(keys);
					long before = usedHeap();
					List<BloomFilter> filters = keys("tenant", 400).stream().map((id) -> loaded(context, id)).toList();
					filters.forEach((filter) -> LongStream.of(keys).forEach(filter::add));
					long each = (usedHeap() - before) / filters.size();
					System.out.println("Bytes beside the bits: " + (each - filters.get(0).stats().memoryBytes()));
					BloomFilter last = filters.get(399);
					long present = LongStream.range(-10_000, 0).filter(last::mightContain).count();
					System.out.println("Absent: " + LongStream.of(keys).filter((key) -> !last.mightContain(key)).count()
							+ ", wrongly present: " + ((present < 200) ? "under 2%" : present));
				});
		}

		private static long usedHeap() {
			System.gc();
			return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
		}

	}

	/** Opens a template's filters until it is refused, and asks a hundred times more. */
	static class FullHeap {

		public static void main(String[] arguments) {
			with(empty(), "template=true", "expected-insertions=100000").run((context) -> {
				int open = 0;
				while (opens(context, "tenant" + open)) {
					open++;
				}
				// What is refused from here on is refused for live filters alone.
				System.gc();
				while (opens(context, "tenant" + open)) {
					open++;
				}
				long before = fullCollections();
				long refused = keys("more", 100).stream().filter((id) -> !opens(context, id)).count();
				System.out.println("Refused: " + refused + ", full collections: " + (fullCollections() - before));
				System.out.println("The application still has room: "
						+ Stream.generate(() -> new byte[16_384]).limit(256).toList().size());
				keys("tenant", 50).forEach((id) -> registry(context).delete(KEYS, id));
				System.out.println(opens(context, "another") ? "Opened after a delete" : "Still refused");
			});
		}

		private static boolean opens(ApplicationContext context, String id) {
			try {
				return made(context, id).add(id);
			}
			catch (IllegalStateException ex) {
				assertThat(ex).hasMessageContaining("no room on the heap");
				return false;
			}
		}

		private static long fullCollections() {
			return ManagementFactory.getGarbageCollectorMXBeans()
				.stream()
				.filter((collector) -> collector.getName().contains("Old"))
				.mapToLong((collector) -> collector.getCollectionCount())
				.sum();
		}

	}

	/** Rebuilds four filters of about 16 MB, with room for one and a half more. */
	static class RebuildsTogether {

		static final List<String> NAMES = keys("filter", 4);

		private static final int CHUNK = 16 * 1024;

		public static void main(String[] arguments) {
			// A scalable filter starts small, and takes its room only as the keys come.
			boolean scalable = arguments[1].equals("scalable");
			long count = scalable ? 1_100_000 : 1000;
			// A rebuild keeps its room until the others have had their answer, so that
			// they really overlap.
			AtomicReference<CountDownLatch> others = new AtomicReference<>(new CountDownLatch(0));
			ApplicationContextRunner runner = empty().withBean("numbers", BloomFilterSource.class, () -> (sink) -> {
				others.get().await(3, TimeUnit.SECONDS);
				LongStream.range(0, count).forEach(sink::accept);
			})
				.withPropertyValues("bloom.defaults.type=" + arguments[1], "bloom.defaults.rebuild.grace=0s",
						"bloom.defaults.false-positive-probability=1e-9",
						"bloom.defaults.expected-insertions=" + (scalable ? 330_000 : 2_700_000))
				.withPropertyValues(NAMES.stream()
					.map((name) -> "bloom.filters." + name + ".source.bean=numbers")
					.toArray(String[]::new));
			onRedisUnlessZero(runner, arguments[0]).run((context) -> {
				allReady(context);
				BloomFilterRegistry registry = registry(context);
				List<byte[]> ballast = leaveRoomFor(registry.status(NAMES.get(0)).stats().memoryBytes() * 3 / 2);
				others.set(new CountDownLatch(NAMES.size() - 1));
				List<CompletableFuture<String>> outcomes = NAMES.stream()
					.map((name) -> outcome(registry, name).whenComplete((outcome, failure) -> others.get().countDown()))
					.toList();
				try {
					outcomes.forEach((outcome) -> System.out.println("Outcome: " + outcome.join()));
				}
				finally {
					Reference.reachabilityFence(ballast);
				}
				NAMES.forEach((name) -> assertHolds(registry.get(name), List.of(0, count / 2, count - 1)));
			});
		}

		private static CompletableFuture<String> outcome(BloomFilterRegistry registry, String name) {
			return CompletableFuture.runAsync(() -> registry.rebuild(name).join(), (task) -> new Thread(task).start())
				.handle((done, failure) -> (failure == null) ? "rebuilt" : failure.toString());
		}

		// A rebuild leaves a tenth of the heap to the application.
		private static List<byte[]> leaveRoomFor(long bytes) {
			System.gc();
			Runtime runtime = Runtime.getRuntime();
			long spare = runtime.maxMemory() * 9 / 10 - (runtime.totalMemory() - runtime.freeMemory()) - bytes;
			assertThat(spare).isPositive();
			return Stream.generate(() -> new byte[CHUNK]).limit(spare / CHUNK).toList();
		}

	}

}
