package dev.bloomstarter.annotation;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

import dev.bloomstarter.BloomFilterRegistry;
import dev.bloomstarter.BloomFilterSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

import static dev.bloomstarter.annotation.AnnotationContexts.keys;
import static dev.bloomstarter.annotation.AnnotationContexts.withBean;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

class BloomRemoveTests {

	private static final List<String> ONE = List.of("a");

	private static final List<String> BOTH = List.of("a", "b");

	static Stream<Arguments> outcomes() {
		return Stream.of(outcome("true", (d) -> d.flag(ONE, true), ONE),
				outcome("false", (d) -> d.flag(ONE, false), List.of()),
				outcome("true for several", (d) -> d.flag(BOTH, true), List.of()),
				outcome("0", (d) -> d.count(ONE, 0), List.of()),
				outcome("unknown count", (d) -> d.count(ONE, -2), List.of()),
				outcome("many rows of one key", (d) -> d.count(ONE, 3), ONE),
				outcome("all", (d) -> d.count(BOTH, 2), BOTH), outcome("some", (d) -> d.count(BOTH, 1), List.of()),
				outcome("present", (d) -> d.optional("a", Optional.of("row")), ONE),
				outcome("empty", (d) -> d.optional("a", Optional.empty()), List.of()),
				outcome("keys returned", (d) -> d.returning(ONE), ONE),
				outcome("null", (d) -> d.returning(null), List.of()),
				outcome("count of an emptied argument", (d) -> d.drain(new ArrayList<>(BOTH)), BOTH),
				outcome("thrown",
						(d) -> assertThatThrownBy(() -> d.drain(BOTH))
							.isInstanceOf(UnsupportedOperationException.class),
						List.of()),
				outcome("renamed", (d) -> d.rename("a", "b"), ONE),
				outcome("renamed to itself", (d) -> d.rename("a", "a"), List.of()));
	}

	private static Arguments outcome(String name, Consumer<Deleter> call, List<String> removed) {
		return arguments(name, call, removed);
	}

	@ParameterizedTest(name = "{0}")
	@MethodSource("outcomes")
	void removesOnlyWhatTheMethodSaysItDeleted(String name, Consumer<Deleter> call, List<String> removed) {
		withBean(Deleter.class).run((context) -> {
			keys(context).addAll(BOTH);
			call.accept(context.getBean(Deleter.class));
			assertThat(BOTH.stream().filter(keys(context)::isCertainlyAbsent).toList()).isEqualTo(removed);
		});
	}

	@Test
	@ExtendWith(OutputCaptureExtension.class)
	void voidMethodRemovesNothingAndStartUpSaysSo(CapturedOutput output) {
		withBean(Deleter.class).run((context) -> {
			assertThat(output).containsOnlyOnce("Deleter.deleteIfThere removes nothing");
			keys(context).add("a");
			context.getBean(Deleter.class).deleteIfThere("a");
			assertThat(keys(context).estimatedCount("a")).isOne();
		});
	}

	@Test
	@ExtendWith(OutputCaptureExtension.class)
	void removeThatFailsIsLoggedWithoutItsKeyAndTheCallSucceeds(CapturedOutput output) {
		withBean(Deleter.class).withPropertyValues("bloom.filters.keys.when-unready=fail")
			.withBean("keysSource", BloomFilterSource.class, () -> (sink) -> sink.accept("secret"))
			.run((context) -> {
				context.getBean(BloomFilterRegistry.class).suspend("keys");
				assertThat(context.getBean(Deleter.class).flag(List.of("secret"), true)).isTrue();
				assertThat(output).contains("Deleter.flag left deleted keys").doesNotContain("secret");
			});
	}

	static class Deleter {

		@BloomRemove(filter = "keys", key = "#keys")
		boolean flag(List<String> keys, boolean result) {
			return result;
		}

		@BloomRemove(filter = "keys", key = "#keys")
		int count(List<String> keys, int rows) {
			return rows;
		}

		@BloomRemove(filter = "keys", key = "#key")
		Optional<String> optional(String key, Optional<String> row) {
			return row;
		}

		@BloomRemove(filter = "keys", key = "#result")
		List<String> returning(List<String> deleted) {
			return deleted;
		}

		@BloomRemove(filter = "keys")
		int drain(List<String> keys) {
			int rows = keys.size();
			keys.clear();
			return rows;
		}

		@BloomRemove(filter = "keys")
		void deleteIfThere(String key) {
		}

		@BloomRemove(filter = "keys", key = "#from")
		@BloomAdd(filter = "keys", key = "#to")
		boolean rename(String from, String to) {
			return true;
		}

	}

}
