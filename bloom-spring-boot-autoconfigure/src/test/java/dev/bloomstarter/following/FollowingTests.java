package dev.bloomstarter.following;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.internal.engine.Backend;
import dev.bloomstarter.scenario.BackendScenario;
import dev.bloomstarter.scenario.FilterContexts;
import dev.bloomstarter.scenario.RecentRows;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;

import static dev.bloomstarter.scenario.FilterContexts.KEYS;
import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static dev.bloomstarter.scenario.FilterContexts.failure;
import static dev.bloomstarter.scenario.FilterContexts.filter;
import static dev.bloomstarter.scenario.FilterContexts.ready;
import static dev.bloomstarter.scenario.FilterContexts.registry;
import static dev.bloomstarter.scenario.FilterContexts.sourced;
import static dev.bloomstarter.scenario.FilterContexts.status;
import static dev.bloomstarter.scenario.FilterContexts.until;
import static dev.bloomstarter.scenario.FilterContexts.with;
import static dev.bloomstarter.scenario.Observations.assertDegraded;
import static dev.bloomstarter.scenario.Observations.assertUp;
import static dev.bloomstarter.scenario.Observations.loggedWarnings;
import static dev.bloomstarter.scenario.Observations.meter;
import static dev.bloomstarter.scenario.Observations.throughout;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/** The rules of following, on a source that the tests control. */
class FollowingTests extends BackendScenario {

	private final RecentRows source = new RecentRows();

	private final CountDownLatch released = new CountDownLatch(1);

	@AfterEach
	void release() {
		released.countDown();
	}

	@ParameterizedTest
	@ValueSource(strings = { "standard", "scalable" })
	void learnsOfOtherWritersRows(String type) {
		followed("type=" + type).run((context) -> {
			BloomFilter filter = ready(context);
			source.insert("new");
			source.awaitAWholePoll();
			assertHolds(filter, List.of("old", "new"));
			assertThat(source.scans).hasValue(1);
			assertThat(meter(context, "bloom.filter.staleness")).isPositive();
			assertUp(context);
		});
	}

	@Test
	void aStaleCopyAnswersAsUnreadyInEveryCallAndRecovers(CapturedOutput output) {
		followed("max-staleness=300ms").run((context) -> {
			BloomFilter filter = ready(context);
			source.afterPoll = () -> {
				throw new IOException("the table is offline");
			};
			until(() -> loggedWarnings(output).contains("the table is offline"));
			source.awaitAWholePoll();
			assertThat(status(context).state()).isEqualTo(BloomFilterState.UNAVAILABLE);
			assertThat(status(context).staleness()).isGreaterThan(Duration.ofMillis(300));
			assertDegraded(context, "the table is offline");
			assertThat(List.of(filter.mightContain(1), filter.mightContain("a"), filter.mightContain((Object) "a"),
					!filter.isCertainlyAbsent("a"), filter.mightContainEach(new long[] { 1 })[0],
					filter.mightContainEach(List.of("a"))[0], filter.add("own"),
					filter.addAll(List.of("own too")) == 1))
				.containsOnly(true);
			// Netty may still log this for the closed Redis client of an earlier test.
			assertThat(loggedWarnings(output).lines()).filteredOn((line) -> !line.contains("rejectedExecution"))
				.hasSize(1);
			source.afterPoll = () -> {
			};
			until(() -> !filter.mightContain("a"));
			assertThat(filter.mightContainEach(List.of("own", "own too"))).containsOnly(true);
		});
	}

	@Test
	void stalenessCountsFromTheStartOfARead() {
		followed("max-staleness=300ms", "when-unready=fail").run((context) -> {
			BloomFilter filter = ready(context);
			source.afterPoll = () -> released.await(400, TimeUnit.MILLISECONDS);
			source.awaitAWholePoll();
			throughout(Duration.ofMillis(900), () -> assertThatThrownBy(() -> filter.mightContain("a"))
				.isInstanceOf(BloomFilterUnavailableException.class));
		});
	}

	@Test
	void aPollThatIgnoresItsTimeOutIsNotJoinedByOthers() {
		followed("max-staleness=0").run((context) -> {
			BloomFilter filter = ready(context);
			Semaphore hang = new Semaphore(0);
			source.afterPoll = hang::acquireUninterruptibly;
			try {
				assertThat(filter.mightContain("a")).isTrue();
				assertThat(status(context).state()).isEqualTo(BloomFilterState.UNAVAILABLE);
				until(() -> status(context).reason().contains("gave no key"));
				throughout(Duration.ofMillis(300), () -> assertThat(source.pollsRunning).hasValue(1));
			}
			finally {
				hang.release(Integer.MAX_VALUE);
			}
			until(() -> !filter.mightContain("a"));
		});
	}

	@Test
	void withZeroARowIsKnownAsSoonAsItIsCommitted() {
		followed("source.follow=1h", "max-staleness=0").run((context) -> {
			BloomFilter filter = ready(context);
			for (long key = 0; key < 200; key += 4) {
				source.insert(key);
				assertThat(filter.mightContain(key)).isTrue();
				source.insert(key + 1);
				assertThat(filter.isCertainlyAbsent(key + 1)).isFalse();
				source.insert(key + 2);
				assertThat(filter.mightContainEach(new long[] { key + 2, key + 3 })).containsExactly(true, false);
			}
			int polls = source.polls.get();
			assertThat(filter.mightContain("old")).isTrue();
			assertThat(filter.add("own")).isTrue();
			assertThat(source.polls).hasValue(polls);
		});
	}

	@Test
	void withZeroWaitersShareOneReadThatBeganAfterThem() {
		followed("source.follow=1h", "max-staleness=0").run((context) -> {
			BloomFilter filter = ready(context);
			assertThat(filter.mightContain("warm")).isFalse();
			source.afterPoll = released::await;
			int before = source.polls.get();
			Map<String, Boolean> answers = new ConcurrentHashMap<>();
			List<Thread> callers = new ArrayList<>(List.of(ask(filter, "first", answers)));
			until(() -> source.polls.get() > before);
			source.insert("late");
			Stream.of("late", "a", "b", "c", "d").map((key) -> ask(filter, key, answers)).forEach(callers::add);
			until(() -> callers.stream().allMatch((caller) -> caller.getState() == Thread.State.TIMED_WAITING));
			released.countDown();
			until(() -> answers.size() == callers.size());
			assertThat(answers)
				.isEqualTo(Map.of("first", false, "late", true, "a", false, "b", false, "c", false, "d", false));
			assertThat(source.polls).hasValue(before + 2);
		});
	}

	@Test
	void aRowCommittedBehindARebuildsScanReachesTheNewFilter() {
		followed("source.overlap=0s").run((context) -> {
			BloomFilter filter = ready(context);
			source.rows.remove("old");
			source.afterScan = () -> {
				// Once read, it is never read again.
				source.rows.put("during", Instant.MAX);
				source.awaitAWholePoll();
				source.insertUnstamped("during");
				source.awaitAWholePoll();
			};
			FilterContexts.rebuild(context);
			assertHolds(filter, List.of("during"));
			assertThat(filter.mightContain("old")).isFalse();
		});
	}

	@Test
	void aRowCommittedBehindTheFirstScanIsThereWhenItIsReady() {
		source.afterScan = () -> source.insert("during");
		followed("source.follow=1h", "max-staleness=2h", "source.overlap=0s")
			.run((context) -> assertHolds(ready(context), List.of("old", "during")));
	}

	@Test
	void aFilterThatIsStoppedAndStartedGoesOnFollowing() {
		followed().run((context) -> {
			BloomFilter filter = ready(context);
			context.stop();
			source.insert("new");
			assertThat(filter.mightContain("new")).isTrue();
			context.start();
			assertHolds(ready(context), List.of("new"));
		});
	}

	@Test
	void replicasShareASnapshotAndOneTakesOver() {
		ApplicationContextRunner replica = saved();
		replica.run((first) -> {
			loadAndSave(first);
			source.insert("before the second");
			replica.run((second) -> {
				assertHolds(ready(second), source.rows.keySet());
				assertThat(status(second).snapshot().standby()).isTrue();
				assertThat(status(first).snapshot().standby()).isFalse();
				assertThatThrownBy(() -> registry(second).save(KEYS)).hasMessageContaining("another instance");
				assertUp(second);
				first.close();
				filter(second).add("own");
				until(() -> !status(second).snapshot().standby());
				registry(second).save(KEYS);
				replica.run((third) -> assertHolds(ready(third), List.of("old", "before the second", "own")));
			});
		});
		source.insert("while all were down");
		replica.run((last) -> assertHolds(ready(last), source.rows.keySet()));
		assertThat(source.scans).hasValue(1);
	}

	@Test
	void aSnapshotOfAStaleCopyCatchesUpFromItsCursorAndNotItsTime() {
		ApplicationContextRunner runner = with(saved(), "source.follow=1h", "max-staleness=2h", "source.overlap=0s");
		runner.run((context) -> {
			loadAndSave(context);
			int polls = source.polls.get();
			throughout(Duration.ofMillis(50), () -> assertThat(source.polls.get()).isLessThanOrEqualTo(polls + 1));
			source.insert("unread");
			throughout(Duration.ofMillis(20), () -> assertThat(filter(context).mightContain("unread")).isFalse());
			registry(context).save(KEYS);
		});
		runner.run((context) -> assertHolds(ready(context), List.of("unread")));
		assertThat(source.scans).hasValue(1);
	}

	@Test
	void aCursorBesideAnotherSnapshotMeansAFullScan() throws IOException {
		Path snapshot = snapshots().resolve("keys.bloom");
		// A clock that stands still gives both snapshots one time.
		ApplicationContextRunner runner = saved().withBean(Clock.class,
				() -> Clock.fixed(Instant.parse("2026-01-01T00:00:00Z"), ZoneOffset.UTC));
		runner.run(BackendScenario::loadAndSave);
		byte[] older = Files.readAllBytes(snapshot);
		source.insert("newer");
		runner.run(BackendScenario::loadAndSave);
		assertThat(source.scans).hasValue(1);
		source.insertUnstamped("newer");
		Files.write(snapshot, older);
		runner.run((context) -> assertHolds(ready(context), List.of("old", "newer")));
		assertThat(source.scans).hasValue(2);
	}

	@Test
	void switchingFollowingOnOrOffCostsOneScan() {
		ApplicationContextRunner unfollowed = sourced(savedOn(Backend.MEMORY), source);
		for (ApplicationContextRunner runner : List.of(unfollowed, saved(), unfollowed)) {
			source.insertUnstamped("row " + source.scans);
			runner.run((context) -> assertHolds(ready(context), source.rows.keySet()));
		}
		assertThat(source.scans).hasValue(3);
	}

	@ParameterizedTest
	@CsvSource(delimiter = '|', textBlock = """
			type=counting                 | source.follow     | standard or scalable
			type=windowed                 | source.follow     | standard or scalable
			backend=redis                 | source.follow     | backend to memory
			source.follow=0s              | source.follow     | Give a time
			max-staleness=-1s             | max-staleness     | from 0
			source.on-restore=never       | source.on-restore | always
			source.cursor-sql=select 1    | source.sql        | Add the query
			source.data-source=primary    | source.sql        | Add the query
			audit.rate=1.5                | audit.rate        | from 0 to 1
			audit.rate=NaN                | audit.rate        | from 0 to 1
			""")
	void refusesWhatCannotWork(String setting, String named, String cure) {
		InvalidSettingException refusal = failure(followed(setting), InvalidSettingException.class);
		assertThat(refusal.setting()).isEqualTo("bloom.filters.keys." + named);
		assertThat(refusal.cure()).contains(cure);
	}

	@Test
	void refusesASourceThatCannotListRecentKeys() {
		assertThat(failure(sourced(on(Backend.MEMORY, "source.follow=1s"), table), InvalidSettingException.class))
			.hasMessageContaining("IncrementalBloomFilterSource");
		assertThat(failure(on(Backend.MEMORY, "source.follow=1s"), InvalidSettingException.class))
			.hasMessageContaining("no source");
		assertThat(failure(on(Backend.MEMORY, "max-staleness=1s"), InvalidSettingException.class))
			.hasMessageContaining("follows nothing");
	}

	private ApplicationContextRunner followed(String... settings) {
		return with(sourced(on(Backend.MEMORY, "source.follow=20ms", "max-staleness=20s"), source), settings);
	}

	private ApplicationContextRunner saved() {
		return followed("snapshot.location=" + snapshots().resolve("{name}.bloom"));
	}

	private static Thread ask(BloomFilter filter, String key, Map<String, Boolean> answers) {
		Thread caller = new Thread(() -> answers.put(key, filter.mightContain(key)));
		caller.start();
		return caller;
	}

}
