package dev.bloomstarter.autoconfigure;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

import dev.bloomstarter.BloomFilterSource;
import dev.bloomstarter.SnapshotStatus.Restore;
import dev.bloomstarter.internal.engine.Backend;
import dev.bloomstarter.scenario.BackendScenario;
import dev.bloomstarter.scenario.RedisScenario;
import dev.bloomstarter.store.SnapshotStore;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;

import static dev.bloomstarter.scenario.FilterContexts.KEYS;
import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static dev.bloomstarter.scenario.FilterContexts.filter;
import static dev.bloomstarter.scenario.FilterContexts.keys;
import static dev.bloomstarter.scenario.FilterContexts.ready;
import static dev.bloomstarter.scenario.FilterContexts.rebuild;
import static dev.bloomstarter.scenario.FilterContexts.registry;
import static dev.bloomstarter.scenario.FilterContexts.sourced;
import static dev.bloomstarter.scenario.FilterContexts.status;
import static dev.bloomstarter.scenario.FilterContexts.stored;
import static dev.bloomstarter.scenario.FilterContexts.until;
import static dev.bloomstarter.scenario.Observations.allReady;
import static dev.bloomstarter.scenario.Observations.eventually;
import static org.assertj.core.api.Assertions.assertThat;

/** Filters share a few threads, and yet one that hangs holds up no other. */
class ManyFiltersTests extends BackendScenario {

	private final CompletableFuture<Void> release = new CompletableFuture<>();

	private final AtomicInteger hanging = new AtomicInteger();

	private volatile boolean writesHang;

	@ParameterizedTest
	@EnumSource
	void threeHundredFiltersNeedFewThreads(Backend backend) {
		List<Thread> earlier = bloomThreads();
		andFilters(sourced(savedOn(backend), table), keys("other", 299), "source.bean=keysSource")
			.withPropertyValues("bloom.defaults.snapshot.interval=1m", "bloom.redis.poll-interval=500ms")
			.run((context) -> {
				allReady(context);
				eventually(
						() -> assertThat(bloomThreads().stream().filter((thread) -> !earlier.contains(thread)).count())
							.as("threads")
							.isLessThan(40));
				assertHolds(filter(context), ROWS);
			});
	}

	@ParameterizedTest
	@EnumSource
	void sourcesThatHangDelayNoOtherLoadOrSave(Backend backend) {
		andFilters(sourced(savedOn(backend, "snapshot.interval=100ms"), table), keys("hung", 10), "source.bean=stuck")
			.withBean("stuck", BloomFilterSource.class, () -> (sink) -> hang())
			.run((context) -> assertWorksWhileTenHang(context));
	}

	@ParameterizedTest
	@EnumSource
	void storesThatHangDelayNoOtherLoadOrSave(Backend backend) {
		writesHang = true;
		andFilters(sourced(withHangingStores(backend), table), keys("hung", 10), "source.bean=keysSource")
			.withPropertyValues("bloom.defaults.snapshot.interval=100ms")
			.run((context) -> assertWorksWhileTenHang(context));
	}

	@ParameterizedTest
	@EnumSource
	void atShutdownAStoreThatHangsDelaysNoOther(Backend backend) {
		List<String> others = List.of("first", KEYS);
		andFilters(withHangingStores(backend), List.of("first", "hung"), "false-positive-probability=1e-9")
			.withPropertyValues(RedisScenario.CREATE)
			.run((context) -> {
				allReady(context);
				registry(context).names().forEach((name) -> registry(context).get(name).add("last"));
				writesHang = true;
				CompletableFuture<Void> closed = CompletableFuture.runAsync(context::close);
				try {
					until(() -> hanging.get() > 0);
					others.forEach((name) -> eventually(() -> assertSaved(name, backend == Backend.MEMORY)));
				}
				finally {
					release.complete(null);
					closed.join();
				}
			});
	}

	// A shared filter is never restored, so nothing marks its snapshot as clean.
	private void assertSaved(String name, boolean clean) throws IOException {
		Path copy = Files.createTempDirectory(directory, name);
		for (String suffix : clean ? List.of(".bloom", ".bloom.state") : List.of(".bloom")) {
			Files.copy(assertThat(snapshots().resolve(name + suffix)).exists().actual(), copy.resolve(KEYS + suffix));
		}
		stored(copy).run((context) -> {
			assertThat(context).hasNotFailed();
			assertHolds(filter(context), List.of("last"));
			assertThat(status(context).snapshot().restore()).isEqualTo(clean ? Restore.CLEAN : Restore.UNCLEAN);
		});
	}

	private void assertWorksWhileTenHang(ApplicationContext context) throws Exception {
		try {
			until(() -> hanging.get() >= 10);
			table.rows.add("later");
			rebuild(context);
			assertHolds(ready(context), table.rows);
			for (String key : keys("scheduled ", 2)) {
				filter(context).add(key);
				eventually(() -> {
					assertThat(snapshots().resolve("keys.bloom")).exists();
					stored(snapshots(), "snapshot.read-only=true")
						.run((reader) -> assertHolds(filter(reader), List.of(key)));
				});
			}
		}
		finally {
			release.complete(null);
		}
	}

	private ApplicationContextRunner withHangingStores(Backend backend) {
		return savedOn(backend).withBean(SnapshotStore.class, () -> storeThat("hung", (call) -> {
			if (writesHang && call.getMethod().getName().equals("write")) {
				hang();
			}
			return call.proceed();
		}));
	}

	private void hang() {
		hanging.incrementAndGet();
		release.join();
	}

	private static ApplicationContextRunner andFilters(ApplicationContextRunner runner, List<String> names,
			String setting) {
		return runner.withPropertyValues(names.stream()
			.flatMap((name) -> Stream.of("expected-insertions=10000", setting)
				.map((each) -> "bloom.filters." + name + "." + each))
			.toArray(String[]::new));
	}

	private static List<Thread> bloomThreads() {
		return Thread.getAllStackTraces()
			.keySet()
			.stream()
			.filter((thread) -> thread.getName().startsWith("bloom-"))
			.toList();
	}

}
