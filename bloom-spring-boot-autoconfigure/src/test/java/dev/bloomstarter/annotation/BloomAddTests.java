package dev.bloomstarter.annotation;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterSource;
import dev.bloomstarter.BloomFilterUnavailableException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Mono;

import org.springframework.boot.test.context.runner.ApplicationContextRunner;

import static dev.bloomstarter.annotation.AnnotationContexts.keys;
import static dev.bloomstarter.annotation.AnnotationContexts.withBean;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.awaitility.Awaitility.await;

class BloomAddTests {

	private final ApplicationContextRunner runner = withBean(Writer.class);

	@Test
	void argumentIsAddedBeforeTheMethodRunsWhateverItReturns() {
		runner.run((context) -> {
			assertThat(context.getBean(Writer.class).later("a", () -> keys(context).mightContain("a")))
				.isCompletedWithValue(true);
			assertThat(keys(context).estimatedCount("a")).isOne();
		});
	}

	@Test
	void collectionsAndArraysAreAddedByElementWithoutTheirNulls() {
		runner.run((context) -> {
			Writer writer = context.getBean(Writer.class);
			Stream
				.of(Arrays.asList("a", null, 1), new long[] { 2, 3 }, new String[] { "b" },
						"cd".getBytes(StandardCharsets.UTF_8), Optional.of("e"), Optional.empty(), List.of(), null)
				.forEach(writer::store);
			assertThat(keys(context).mightContainEach(List.of("a", 1, 2, 3, "b", "cd", "e"))).containsOnly(true);
			assertThat(keys(context).mightContainEach(List.of("null", "", (byte) 'c'))).containsOnly(false);
		});
	}

	@Test
	void resultIsAddedUnlessThereIsNone() {
		runner.run((context) -> {
			Writer writer = context.getBean(Writer.class);
			assertThat(writer.create(() -> Optional.empty())).isEmpty();
			assertThatIllegalStateException().isThrownBy(() -> writer.create(() -> {
				throw new IllegalStateException();
			}));
			assertThat(keys(context).stats().changes()).isZero();
			writer.create(() -> Optional.of(new Row(7)));
			writer.createAll(List.of(new Row(8), new Row(9)));
			assertThat(keys(context).mightContainEach(new long[] { 7, 8, 9, 10 })).containsExactly(true, true, true,
					false);
		});
	}

	@Test
	void repeatedAnnotationsAddToEachFilter() {
		runner.run((context) -> {
			context.getBean(Writer.class).both("a", "b");
			assertThat(keys(context).mightContainEach(List.of("a", "b"))).containsExactly(true, false);
			assertThat(context.getBean("plain", BloomFilter.class).mightContainEach(List.of("a", "b")))
				.containsExactly(false, true);
		});
	}

	@Test
	void unreadyFilterThatRecordsTheKeyDoesNotFailTheCall() {
		CountDownLatch begun = new CountDownLatch(1);
		CountDownLatch loading = new CountDownLatch(1);
		runner.withPropertyValues("bloom.filters.keys.when-unready=fail")
			.withBean("keysSource", BloomFilterSource.class, () -> (sink) -> {
				begun.countDown();
				loading.await();
			})
			.run((context) -> {
				begun.await();
				context.getBean(Writer.class).store("a");
				context.getBean(Writer.class).store(List.of("b", "c"));
				loading.countDown();
				await().until(() -> keys(context).isCertainlyAbsent("d"));
				assertThat(keys(context).mightContainEach(List.of("a", "b", "c"))).containsOnly(true);
			});
	}

	@Test
	void methodDoesNotRunWhenItsKeyCannotBeRecorded(@TempDir Path directory) {
		runner.withPropertyValues("bloom.filters.keys.snapshot.location=" + directory.resolve("keys"))
			.run((context) -> {
				Writer writer = context.getBean(Writer.class);
				AtomicBoolean ran = new AtomicBoolean();
				assertThatIllegalArgumentException()
					.isThrownBy(() -> writer.later(1.5, () -> ran.getAndSet(true)).join());
				context.close();
				assertThatExceptionOfType(BloomFilterUnavailableException.class)
					.isThrownBy(() -> writer.later("a", () -> ran.getAndSet(true)).join());
				assertThat(ran).isFalse();
			});
	}

	public record Row(long id) {
	}

	@Test
	void idThatTheMethodGivesItsArgumentIsAddedOnce() {
		withBean(Writer.class).run((context) -> {
			Writer writer = context.getBean(Writer.class);
			writer.save(new AtomicReference<>(), 1L);
			writer.save(new AtomicReference<>(2L), 2L);
			assertThat(writer.saveLater(new AtomicReference<>(), 3L).map(keys(context)::mightContain).block()).isTrue();
			assertThat(Stream.of(1, 2, 3, 4).map(keys(context)::estimatedCount)).containsExactly(1L, 1L, 1L, 0L);
		});
	}

	static class Writer {

		@BloomAdd(filter = "keys", key = "#owner.get()")
		void save(AtomicReference<Long> owner, Long id) {
			owner.set(id);
		}

		@BloomAdd(filter = "keys", key = "#owner.get()")
		Mono<Long> saveLater(AtomicReference<Long> owner, Long id) {
			return Mono.just(id).doOnNext(owner::set);
		}

		@BloomAdd(filter = "keys")
		void store(Object keys) {
		}

		@BloomAdd(filter = "keys", key = "#key")
		CompletableFuture<Boolean> later(Object key, BooleanSupplier body) {
			return CompletableFuture.completedFuture(body.getAsBoolean());
		}

		@BloomAdd(filter = "keys", key = "#result.id")
		Optional<Row> create(Supplier<Optional<Row>> body) {
			return body.get();
		}

		@BloomAdd(filter = "keys", key = "#result.![id]")
		List<Row> createAll(List<Row> rows) {
			return rows;
		}

		@BloomAdd(filter = "keys", key = "#first")
		@BloomAdd(filter = "plain", key = "#second")
		void both(String first, String second) {
		}

	}

}
