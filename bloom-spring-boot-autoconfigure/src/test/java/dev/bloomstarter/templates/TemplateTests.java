package dev.bloomstarter.templates;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Phaser;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.BloomFilterStatus;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.CountingBloomFilter;
import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.SnapshotStatus;
import dev.bloomstarter.internal.snapshot.SnapshotFailure;
import dev.bloomstarter.scenario.FilterContexts;
import dev.bloomstarter.scenario.MapStore;
import dev.bloomstarter.store.SnapshotStore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

import org.springframework.beans.factory.DisposableBean;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.test.util.ReflectionTestUtils;

import static dev.bloomstarter.scenario.FilterContexts.KEYS;
import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static dev.bloomstarter.scenario.FilterContexts.failure;
import static dev.bloomstarter.scenario.FilterContexts.keys;
import static dev.bloomstarter.scenario.FilterContexts.registry;
import static dev.bloomstarter.scenario.FilterContexts.type;
import static dev.bloomstarter.scenario.FilterContexts.until;
import static dev.bloomstarter.scenario.FilterContexts.with;
import static dev.bloomstarter.scenario.TemplateContexts.files;
import static dev.bloomstarter.scenario.TemplateContexts.made;
import static dev.bloomstarter.scenario.TemplateContexts.template;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

/** Making, restoring and deleting a template's filters. */
class TemplateTests {

	private static final String LOCK = ".bloom-templates.lock";

	@TempDir
	Path directory;

	@ParameterizedTest
	@EnumSource
	void eachIdHasItsOwnFilterWhichOutlastsARestart(BloomFilterType type) {
		ApplicationContextRunner runner = template(directory, type(type));
		runner.run((context) -> {
			assertThat(context).doesNotHaveBean(BloomFilter.class);
			made(context, "a").add("of a");
			made(context, "b").add("of b");
			assertThat(registry(context).get("keys.a")).isSameAs(made(context, "a"));
			assertThat(made(context, "a") instanceof CountingBloomFilter).isEqualTo(type == BloomFilterType.COUNTING);
			assertThat(registry(context).names()).isEmpty();
			assertThat(registry(context).ids(KEYS)).containsExactly("a", "b");
		});
		runner.run((context) -> {
			assertThatIllegalArgumentException().isThrownBy(() -> registry(context).status("keys.a"))
				.withMessageContaining("getOrCreate");
			assertThat(made(context, "a").mightContainEach(List.of("of a", "of b"))).containsExactly(true, false);
			assertThat(registry(context).status("keys.a").snapshot().restore()).isEqualTo(SnapshotStatus.Restore.CLEAN);
			assertThat(registry(context).status("keys.a").calls(BloomFilterStatus.Call.LOOKUP_ABSENT)).isOne();
		});
	}

	@Test
	void aCrashIsReportedWithACureThatATemplateAccepts(@TempDir Path crashed) {
		template(directory, "journal.store=none").run((context) -> {
			made(context, "a").add("saved");
			registry(context).save("keys.a");
			made(context, "a").add("unsaved");
			FilterContexts.crashCopy(directory, crashed);
		});
		template(crashed, "journal.store=none").run((context) -> {
			assertHolds(made(context, "a"), List.of("saved"));
			assertThat(registry(context).status("keys.a").warnings()).singleElement()
				.asString()
				.contains("may be missing", "A source", "journal.store: file");
			assertThat(registry(context).templateStatus(KEYS).degraded()).isOne();
		});
	}

	@Test
	void anyTextIsAnIdWithAFileOfItsOwn() throws IOException {
		List<String> ids = List.of("acme", "Acme", "ACME", "acme ", "acme.", "acme.bloom.state", ".", "..", "../../up",
				"/top", "a\\b", "c:", "nul", "%2e%2e%2fup", "a?b#c", "{name}", "$1", "é", "e\u0301", "😀", "~", " ",
				"x".repeat(64), "x".repeat(65), "語".repeat(511) + "a", "語".repeat(511) + "b");
		ApplicationContextRunner runner = template(
				"snapshot.location=" + directory.toUri() + "one/two/three/{name}.bloom");
		runner.run((context) -> ids.forEach((id) -> made(context, id).add(id)));
		List<String> files = files(directory);
		assertThat(files).hasSize(2 * ids.size() + 2)
			.allMatch((file) -> file.matches("one.two.three.[a-z0-9._~-]{1,90}"))
			// Stored data is found by these names.
			.anyMatch((file) -> file.endsWith("keys.acme.bloom"))
			.anyMatch((file) -> file.endsWith("keys.acme~37036cd8f9746d335038eca92f8a73ae.bloom"));
		runner.run((context) -> ids
			.forEach((id) -> assertThat(ids.stream().filter(made(context, id)::mightContain)).containsExactly(id)));
	}

	@Test
	void whatIsNoIdIsRefused() {
		template(directory).run((context) -> {
			for (String id : Arrays.asList(null, "", "x".repeat(513), "two\nlines", "\0", "\ud83d")) {
				assertThatIllegalArgumentException().isThrownBy(() -> made(context, id))
					.withMessageContainingAll("template 'keys'", "1 to 512");
				assertThatIllegalArgumentException().isThrownBy(() -> registry(context).delete(KEYS, id));
			}
			assertThatIllegalArgumentException().isThrownBy(() -> registry(context).getOrCreate("other", "a"))
				.withMessageContainingAll("'other'", "[keys]");
			assertThat(files(directory)).containsExactlyInAnyOrder(LOCK, ".bloom-templates.owner");
		});
	}

	@Test
	void deleteRemovesTheStoredDataWhetherOrNotTheFilterIsOpen() throws IOException {
		template(directory).run((context) -> Stream.of("open", "stored").forEach((id) -> made(context, id).add("old")));
		Files.writeString(directory.resolve("keys.stored.bloom.invalid"), "kept after an earlier fault");
		template(directory).run((context) -> {
			made(context, "open").add("unsaved");
			assertThat(Stream.of("open", "stored", "open", "never").map((id) -> registry(context).delete(KEYS, id)))
				.containsExactly(true, true, false, false);
			assertThat(registry(context).ids(KEYS)).isEmpty();
		});
		assertThat(files(directory)).containsExactlyInAnyOrder(LOCK, ".bloom-templates.owner");
		template(directory).run((context) -> assertHolds(made(context, "open"), List.of()));
	}

	@Test
	void aDeletedFilterNeverSaysAbsentAndTakesNoAdds() {
		template().run((context) -> {
			BloomFilter stale = made(context, "a");
			stale.add("old");
			registry(context).delete(KEYS, "a");
			made(context, "a").add("new");
			assertThat(made(context, "a").mightContain("old")).isFalse();
			assertThat(stale.isCertainlyAbsent("new")).isFalse();
			assertThatExceptionOfType(BloomFilterUnavailableException.class).isThrownBy(() -> stale.add("lost"))
				.withMessageContainingAll("'keys.a'", "deleted");
		});
	}

	@Test
	void aDeletedFilterLeavesTheHeap() {
		template(directory, "snapshot.interval=1h").run((context) -> {
			WeakReference<Object> filter = new WeakReference<>(
					ReflectionTestUtils.getField(made(context, "a"), "backend"));
			registry(context).delete(KEYS, "a");
			until(() -> {
				System.gc();
				return filter.get() == null;
			});
		});
	}

	@Test
	void aStoreThatCannotDeleteLosesNothing() {
		SnapshotStore store = new MapStore(new ConcurrentHashMap<>());
		ApplicationContextRunner runner = template("snapshot.location={name}").withBean(SnapshotStore.class,
				() -> store);
		runner.run((context) -> {
			made(context, "a").add("before");
			assertThatExceptionOfType(UncheckedIOException.class).isThrownBy(() -> registry(context).delete(KEYS, "a"))
				.withMessageContainingAll("'keys.a'", "cannot delete");
			made(context, "a").add("after");
		});
		runner.run((context) -> assertHolds(made(context, "a"), List.of("before", "after")));
	}

	@Test
	void racingCallersGetOneFilter() {
		template(directory).run((context) -> {
			for (String id : keys("id", 10)) {
				assertThat(Set.copyOf(race(4, (thread) -> made(context, id)))).hasSize(1);
			}
		});
	}

	@Test
	void deletesRacingWithAddsAndSavesLeaveNothingBehind() throws IOException {
		template(directory, "snapshot.interval=1ms", "max-filters=1").run((context) -> {
			race(4, (thread) -> {
				for (int round = 0; round < 100; round++) {
					if (thread == 0) {
						registry(context).delete(KEYS, "a");
					}
					else {
						addUnlessDeleted(context, "key " + round % 50);
					}
				}
				return thread;
			});
			registry(context).delete(KEYS, "a");
			assertThat(registry(context).templateStatus(KEYS).refusals()).isZero();
		});
		assertThat(files(directory)).containsExactlyInAnyOrder(LOCK, ".bloom-templates.owner");
	}

	private static void addUnlessDeleted(ApplicationContext context, String key) {
		BloomFilter filter = made(context, "a");
		try {
			filter.add(key);
		}
		catch (BloomFilterUnavailableException ex) {
			assertThat(ex).hasMessageContaining("deleted");
		}
		assertThat(filter.mightContain(key)).isTrue();
	}

	private static <T> List<T> race(int threads, IntFunction<T> task) {
		Phaser start = new Phaser(threads);
		List<CompletableFuture<T>> results = IntStream.range(0, threads)
			.mapToObj((thread) -> CompletableFuture.supplyAsync(() -> {
				start.arriveAndAwaitAdvance();
				return task.apply(thread);
			}, (work) -> new Thread(work).start()))
			.toList();
		return results.stream().map(CompletableFuture::join).toList();
	}

	@Test
	void pastTheLimitCreationIsRefusedUntilOneIsDeleted() {
		template(directory, "max-filters=2").run((context) -> {
			made(context, "a").add("kept");
			made(context, "b");
			assertThatIllegalStateException().isThrownBy(() -> made(context, "c"))
				.withMessageContainingAll("template 'keys'", "2 filters", "bloom.filters.keys.max-filters");
			assertThat(files(directory)).noneMatch((file) -> file.startsWith("keys.c"));
			assertHolds(made(context, "a"), List.of("kept"));
			registry(context).delete(KEYS, "b");
			assertThat(made(context, "c").add("key")).isTrue();
		});
	}

	@Test
	void aDamagedSnapshotStopsOnlyItsOwnFilter() throws IOException {
		Files.writeString(directory.resolve("keys.a.bloom"), "not a snapshot");
		template(directory, "max-filters=1").run((context) -> {
			assertThatIllegalStateException().isThrownBy(() -> made(context, "a"))
				.withMessageContainingAll("'keys.a'", "bloom.filters.keys.snapshot.location", "is invalid");
			assertThat(made(context, "b").add("key")).isTrue();
			assertThat(registry(context).delete(KEYS, "a")).isTrue();
		});
	}

	@Test
	void templatesShareOneLockThatKeepsAnotherApplicationOutFromTheStart() {
		template(directory)
			.withPropertyValues("bloom.filters.more.template=true", "bloom.filters.more.expected-insertions=10",
					"bloom.filters.more.snapshot.location=" + directory.resolve("{name}.bloom"))
			.run((context) -> {
				assertThat(failure(template(directory, "snapshot.lock-timeout=0"), SnapshotFailure.class))
					.hasMessageContainingAll("is in use", LOCK);
				made(context, "a");
				registry(context).getOrCreate("more", "a");
				assertThat(files(directory)).filteredOn((file) -> file.endsWith(".lock")).containsExactly(LOCK);
			});
		template(directory, "snapshot.lock-timeout=0").run((context) -> assertThat(context).hasNotFailed());
	}

	@Test
	void noIdReachesAConfiguredFiltersSnapshot() {
		template(directory)
			.withPropertyValues("bloom.filters.fixed.expected-insertions=10",
					"bloom.filters.fixed.snapshot.location=" + directory.resolve("keys.a.bloom"))
			.run((context) -> {
				registry(context).save("fixed");
				assertThatIllegalArgumentException().isThrownBy(() -> registry(context).delete(KEYS, "a"))
					.withMessageContaining("both 'fixed' and 'keys.a'");
				assertThat(directory.resolve("keys.a.bloom")).exists();
			});
	}

	@Test
	void filtersThatAreMadeAsBeansComeAndGoAreSaved() {
		template(directory).withBean(Writer.class)
			.run((context) -> assertHolds(made(context, "first"), List.of("key")));
		template(directory).run((context) -> Stream.of("first", "last")
			.forEach((id) -> assertHolds(made(context, id), List.of("key"))));
	}

	@ParameterizedTest
	@CsvSource(delimiter = '|', textBlock = """
			filters.keys.backend=redis                            | cannot live in Redis
			defaults.journal.store=redis                          | cannot keep a journal
			filters.keys.source.follow=1s                         | cannot follow
			filters.keys.max-staleness=0                          | cannot follow
			filters.keys.snapshot.refresh=1m                      | cannot watch a snapshot
			filters.keys.max-filters=0                            | is 0
			filters.keys.expected-insertions=0                    | is 0
			filters.keys.snapshot.location=data/keys.bloom        | a file each
			filters.keys.snapshot.location=data/{name}/{name}     | one directory
			filters.keys.snapshot.location=data/{id}.bloom        | Write {name}
			filters.other.max-filters=5                           | no template
			""")
	void whatATemplateCannotHaveStopsStartUp(String property, String message) {
		InvalidSettingException refusal = failure(template().withPropertyValues("bloom." + property),
				InvalidSettingException.class);
		assertThat(refusal.setting()).isEqualTo("bloom." + property.substring(0, property.indexOf('=')));
		assertThat(refusal).hasMessageContaining(message);
	}

	@Test
	void aDefaultIsRefusedOnlyWhereItWouldApply() {
		ApplicationContextRunner runner = template(directory).withPropertyValues("bloom.defaults.source.follow=1s",
				"bloom.defaults.snapshot.refresh=1m");
		runner.run((context) -> assertThat(made(context, "a").add("key")).isTrue());
		assertThat(failure(with(runner, "source.location={name}.txt"), InvalidSettingException.class))
			.hasMessageContainingAll("bloom.defaults.source.follow", "cannot follow");
		assertThat(failure(with(runner, "snapshot.read-only=true"), InvalidSettingException.class))
			.hasMessageContainingAll("bloom.defaults.snapshot.refresh", "cannot watch");
	}

	static class Writer implements DisposableBean {

		private final BloomFilterRegistry registry;

		Writer(BloomFilterRegistry registry) {
			this.registry = registry;
			registry.getOrCreate(KEYS, "first").add("key");
		}

		@Override
		public void destroy() {
			registry.getOrCreate(KEYS, "last").add("key");
		}

	}

}
