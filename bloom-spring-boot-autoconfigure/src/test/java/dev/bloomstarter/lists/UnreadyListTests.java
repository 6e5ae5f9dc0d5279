package dev.bloomstarter.lists;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.scenario.FilterContexts;
import dev.bloomstarter.scenario.ScriptedServer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import org.springframework.context.SmartLifecycle;

import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static dev.bloomstarter.scenario.FilterContexts.filter;
import static dev.bloomstarter.scenario.FilterContexts.inMemory;
import static dev.bloomstarter.scenario.FilterContexts.ready;
import static dev.bloomstarter.scenario.FilterContexts.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

/** For a list, "maybe" and "absent" are both wrong until it has been read. */
class UnreadyListTests {

	@TempDir
	Path directory;

	@Test
	void aListIsLoadedBeforeServersAndListenersStart() throws IOException {
		List<String> keys = FilterContexts.keys("key", 50_000);
		Path list = Files.write(directory.resolve("list.txt"), keys);
		FilterContexts.with(FilterContexts.empty(), "source.location=" + list, "false-positive-probability=1e-9")
			.withBean(Listener.class)
			.run((context) -> {
				assertThat(context.getBean(Listener.class).found).containsExactly(true, false);
				assertHolds(filter(context), keys);
			});
	}

	@Test
	void onlyALookupThrowsUntilAListHasLoaded() {
		Path list = directory.resolve("list.txt");
		inMemory("source.location=" + list, "type=counting").run((context) -> {
			assertThatExceptionOfType(BloomFilterUnavailableException.class)
				.isThrownBy(() -> filter(context).mightContain("a"))
				.withMessageContaining("does not exist");
			assertThat(filter(context).isCertainlyAbsent("a")).isFalse();
			assertThat(filter(context).add("added")).isTrue();
			assertThat(FilterContexts.registry(context).getCounting("keys").remove("added")).isFalse();
			Files.move(Files.writeString(directory.resolve("next"), "a"), list);
			assertHolds(ready(context), List.of("a"));
		});
	}

	@ParameterizedTest
	@CsvSource({ "maybe, true", "best-effort, false" })
	void whenUnreadyDecidesInsteadAndHoldsNothingUp(String policy, boolean answer) throws IOException {
		try (ScriptedServer server = new ScriptedServer()) {
			CompletableFuture<String> reply = new CompletableFuture<>();
			server.answer((request) -> reply.join());
			inMemory("source.location=" + server.url("/list"), "when-unready=" + policy).run((context) -> {
				assertThat(status(context).state()).isEqualTo(BloomFilterState.LOADING);
				assertThat(filter(context).mightContain("a")).isEqualTo(answer);
				reply.complete(ScriptedServer.reply(200, "a"));
				assertHolds(ready(context), List.of("a"));
			});
		}
	}

	@Test
	@Tag("slow")
	void startUpGoesOnWithoutAListThatTakesTooLong() throws IOException {
		try (ScriptedServer server = new ScriptedServer()) {
			server.stallAfter("");
			inMemory("source.location=" + server.url("/list")).run((context) -> {
				assertThat(status(context).state()).isEqualTo(BloomFilterState.LOADING);
				assertThatExceptionOfType(BloomFilterUnavailableException.class)
					.isThrownBy(() -> filter(context).mightContain("a"));
			});
		}
	}

	static class Listener implements SmartLifecycle {

		final List<Boolean> found = new ArrayList<>();

		private final BloomFilter filter;

		Listener(BloomFilter filter) {
			this.filter = filter;
		}

		@Override
		public void start() {
			found.add(filter.mightContain("key49999"));
			found.add(filter.mightContain("other"));
		}

		@Override
		public void stop() {
		}

		@Override
		public boolean isRunning() {
			return false;
		}

	}

}
