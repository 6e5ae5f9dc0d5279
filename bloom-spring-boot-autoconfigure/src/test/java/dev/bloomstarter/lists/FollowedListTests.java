package dev.bloomstarter.lists;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.scenario.FilterContexts;
import dev.bloomstarter.scenario.FreshFileScenario;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.boot.test.context.runner.ApplicationContextRunner;

import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static dev.bloomstarter.scenario.FilterContexts.crashCopy;
import static dev.bloomstarter.scenario.FilterContexts.filter;
import static dev.bloomstarter.scenario.FilterContexts.inMemory;
import static dev.bloomstarter.scenario.FilterContexts.keys;
import static dev.bloomstarter.scenario.FilterContexts.ready;
import static dev.bloomstarter.scenario.FilterContexts.rebuild;
import static dev.bloomstarter.scenario.FilterContexts.status;
import static dev.bloomstarter.scenario.FilterContexts.until;
import static dev.bloomstarter.scenario.FilterContexts.with;
import static org.assertj.core.api.Assertions.assertThat;

class FollowedListTests extends FreshFileScenario {

	@BeforeEach
	void publishFirst() throws IOException {
		publish(edition(0));
	}

	@Test
	void lookupsOutlastAHundredRebuilds() {
		followed(false, "when-unready=fail").run(this::assertLookupsOutlastAHundredEditions);
	}

	@ParameterizedTest
	@ValueSource(booleans = { false, true })
	void aBadReplacementLeavesTheOldFilterAndShowsInHealth(boolean overHttp) {
		followed(overHttp).run((context) -> {
			awaitEdition(context, 0);
			publisher.publish(new byte[] { 'a', '\n', -1 });
			awaitTrouble(context, "text at line 2", 0);
			publisher.publish("<!doctype html>\n" + String.join("\n", edition(1)));
			awaitTrouble(context, "HTML page", 0);
			publisher.publish("");
			awaitTrouble(context, "it is empty", 0);
			publisher.publish("one key");
			awaitTrouble(context, "under a tenth", 0);
			Files.delete(publisher.file);
			awaitTrouble(context, "does not exist", 0);
			publish(edition(0));
			awaitEdition(context, 0);
			publish(edition(1));
			awaitEdition(context, 1);
		});
	}

	@Test
	void aRebuildByHandAcceptsAListThatHasShrunk() {
		followed(true).run((context) -> {
			awaitEdition(context, 0);
			publisher.publish("one key");
			awaitTrouble(context, "rebuild the filter by hand", 0);
			rebuild(context);
			publisher.awaitLooks();
			assertThat(status(context).problems()).isEmpty();
			assertHolds(filter(context), List.of("one key"));
			assertThat(filter(context).mightContain("only in 0")).isFalse();
		});
	}

	@ParameterizedTest
	@ValueSource(booleans = { false, true })
	void anUnchangedDownloadIsNotFetchedAgainEvenAfterARestart(boolean allowsHead) {
		publisher.allowsHead = allowsHead;
		for (int run = 0; run < 2; run++) {
			saved(true).run((context) -> {
				awaitEdition(context, 0);
				publisher.awaitLooks();
			});
		}
		assertThat(publisher.downloads).hasValue(1);
	}

	@Test
	void anOldBodyFromACacheIsNotTakenForTheNewEdition() throws IOException {
		publisher.cached = Files.readAllBytes(publisher.file);
		publish(edition(1));
		followed(true).run(this::assertOutlastsACacheThatLags);
	}

	@Test
	void aDownloadWithoutTagOrTimeIsFetchedAtEachLook() {
		publisher.tagged = false;
		followed(true).run((context) -> {
			awaitEdition(context, 0);
			publish(edition(1));
			awaitEdition(context, 1);
			assertThat(status(context).warnings()).singleElement().asString().contains("no ETag");
		});
	}

	@ParameterizedTest
	@ValueSource(booleans = { false, true })
	void theLastGoodEditionServesAfterARestart(boolean overHttp) throws IOException {
		saved(overHttp).run(FilterContexts::ready);
		publisher.publish("one key");
		saved(overHttp).run((context) -> {
			assertThat(status(context).state()).isEqualTo(BloomFilterState.READY);
			awaitTrouble(context, "under a tenth", 0);
			publish(edition(1));
			awaitEdition(context, 1);
		});
	}

	@ParameterizedTest
	@ValueSource(booleans = { false, true })
	void aSnapshotFromABackupIsNotTakenForTheEditionThatWasNoted(boolean overHttp) throws IOException {
		Path snapshot = directory.resolve("data/keys.bloom");
		saved(overHttp).run(FilterContexts::ready);
		byte[] backup = Files.readAllBytes(snapshot);
		publish(edition(1));
		saved(overHttp).run((context) -> awaitEdition(context, 1));

		Files.write(snapshot, backup);
		saved(overHttp).run((context) -> awaitEdition(context, 1));
	}

	@ParameterizedTest
	@ValueSource(strings = { "source.comment=#", "source.on-restore=always", "source.location=other.txt" })
	void aSnapshotDoesNotServeForAnotherListOrAgainstTheSettings(String change) throws IOException {
		saved(false).run(FilterContexts::ready);
		Files.delete(publisher.file);
		with(saved(false), change).run((context) -> {
			until(() -> status(context).state() == BloomFilterState.UNAVAILABLE);
			assertThat(filter(context).isCertainlyAbsent("any")).isFalse();
		});
	}

	@ParameterizedTest
	@CsvSource({ "standard", "scalable", "counting" })
	void anAddOutlastsAChangeForTheGraceAlone(String type) {
		followed(false, "type=" + type, "rebuild.grace=1500ms").run((context) -> {
			long start = System.nanoTime();
			ready(context).add("added");
			publish(edition(1));
			until(() -> !filter(context).mightContain("added"));
			assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(1500));
			awaitEdition(context, 1);
		});
	}

	@Test
	void aJournalKeepsAddsAcrossAChangeAndACrash() {
		Path crashed = directory.resolve("crashed");
		with(saved(false), "journal.store=file").run((context) -> {
			ready(context);
			publish(edition(1));
			awaitEdition(context, 1);
			FilterContexts.registry(context).save("keys");
			filter(context).add("added");
			context.stop();
			filter(context).add("added last");
			crashCopy(directory.resolve("data"), crashed);
		});
		followed(false, "journal.store=file", "snapshot.location=" + crashed.resolve("keys.bloom")).run((context) -> {
			awaitEdition(context, 1);
			assertHolds(filter(context), List.of("added", "added last"));
		});
	}

	@Test
	void aNewFileThatMatchesThePatternIsAChange() {
		inMemory("source.follow=2ms", "source.location=file:" + directory + "/pub*").run((context) -> {
			assertThat(ready(context).mightContain("more")).isFalse();
			Files.writeString(directory.resolve("published-too"), "more");
			until(() -> filter(context).mightContain("more"));
			assertHolds(filter(context), edition(0));
		});
	}

	@Override
	public void publish(List<String> keys) throws IOException {
		publisher.publish(String.join("\n", keys));
	}

	private ApplicationContextRunner followed(boolean overHttp, String... settings) {
		return with(inMemory("source.location=" + publisher.location(overHttp), "source.follow=2ms"), settings);
	}

	private ApplicationContextRunner saved(boolean overHttp) {
		return followed(overHttp, "snapshot.location=" + directory.resolve("data/keys.bloom"));
	}

}
