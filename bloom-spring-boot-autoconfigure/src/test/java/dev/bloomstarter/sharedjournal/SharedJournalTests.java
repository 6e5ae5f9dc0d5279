package dev.bloomstarter.sharedjournal;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.CountingBloomFilter;
import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.WritePause;
import dev.bloomstarter.memory.BloomFilters;
import dev.bloomstarter.scenario.FilterContexts;
import dev.bloomstarter.scenario.LastWriter;
import dev.bloomstarter.scenario.RedisInstance;
import dev.bloomstarter.scenario.Relay;
import dev.bloomstarter.scenario.SharedJournalScenario;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

import static dev.bloomstarter.scenario.FilterContexts.KEYS;
import static dev.bloomstarter.scenario.FilterContexts.keys;
import static dev.bloomstarter.scenario.FilterContexts.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/** A journal in Redis while nothing goes wrong. */
class SharedJournalTests extends SharedJournalScenario {

	@ParameterizedTest
	@EnumSource(BloomFilterType.class)
	void everyTypeIsSharedAndOutlivesAllItsInstances(BloomFilterType type) {
		String[] settings = FilterContexts.type(type);
		RedisInstance a = first(settings);
		RedisInstance b = another(settings);
		assertThat(b.status().state()).as("as soon as it has started").isEqualTo(BloomFilterState.READY);
		add(a, keys("before the save ", 5000));
		assertThat(b.registry.save(KEYS).sizeBytes()).isGreaterThan(500_000);
		add(b, keys("after it ", 5000));
		assertRecovers(a, b);
		assertThat(b.filter.addAll(keys("before the save ", 5000))).isZero();
		a.close();
		b.close();

		RedisInstance c = another(settings);
		assertThat(c.status().state()).isEqualTo(BloomFilterState.READY);
		assertThat(c.status().journal().store()).isEqualTo("redis");
		assertThat(c.status().warnings()).isEmpty();
		assertRecovers(c);
	}

	@Test
	void ofThoseWhoRaceOnAKeyOneWinsAndTheyShareRoundTrips() throws Exception {
		List<RedisInstance> instances = List.of(first("hash=xxh128"), another("hash=xxh128"));
		AtomicIntegerArray wins = new AtomicIntegerArray(500);
		ExecutorService threads = Executors.newFixedThreadPool(16);
		closing(threads::shutdown);
		for (Future<Object> racer : threads
			.invokeAll(IntStream.range(0, 16).mapToObj((thread) -> Executors.callable(() -> {
				for (int key = 0; key < wins.length(); key++) {
					wins.addAndGet(key, instances.get(thread % 2).filter.add(key) ? 1 : 0);
				}
			})).toList())) {
			racer.get();
		}
		assertThat(IntStream.range(0, wins.length()).map(wins::get)).containsOnly(1);
		assertThat(entries()).isLessThan(16 * 500);
	}

	@Test
	void aLookupIsLocalAndAnothersAddArrivesUnasked() throws Exception {
		RedisInstance a = first();
		RedisInstance b = another("max-staleness=1h").ready();
		a.filter.add("new");
		until(() -> b.filter.mightContain("new"));
		redis.kill();
		assertThat(b.filter.mightContain("new")).isTrue();
		assertThat(b.filter.mightContain("never added")).isFalse();
	}

	@Test
	void aCommandThatIsSentTwiceCountsOnceAndStillWins() throws Exception {
		Relay relay = closing(new Relay(redis.port()));
		CountingBloomFilter filter = (CountingBloomFilter) first(through(relay), "type=counting").filter;
		String adds = "\r\n$10\r\nA";
		relay.loseReplyTo(adds);
		assertThat(filter.add("key")).isTrue();
		assertThat(relay.hasLostTheReply()).isTrue();
		assertThat(filter.add("key")).isFalse();
		assertThat(filter.estimatedCount("key")).isEqualTo(2);

		relay.loseReplyTo(adds.replace('A', 'R'));
		assertThat(filter.remove("key")).isTrue();
		assertThat(relay.hasLostTheReply()).isTrue();
		assertThat(((CountingBloomFilter) another("type=counting").filter).estimatedCount("key")).isEqualTo(1);
	}

	@Test
	void anyInstanceRemovesAnothersKeyAndAnAbsentOneIsNotWritten() {
		CountingBloomFilter a = (CountingBloomFilter) first("type=counting").filter;
		CountingBloomFilter b = (CountingBloomFilter) another("type=counting", "max-staleness=1h").filter;
		a.add("token");
		assertThat(b.remove("token")).isTrue();
		until(() -> !a.mightContain("token"));
		long entries = entries();
		assertThat(a.remove("token")).isFalse();
		assertThat(entries()).isEqualTo(entries);
		assertThat(a.add("token")).isTrue();
	}

	@Test
	void windowsFollowRedissClockAndAReplayKeepsEachKeysTime() {
		String[] settings = { "type=windowed", "window=1h" };
		RedisInstance a = first(settings);
		moveTheJournalsClock(Duration.ofMinutes(55));
		a.filter.add("later");
		assertThat(a.filter.mightContain("first")).isTrue();
		moveTheJournalsClock(Duration.ofMinutes(95));
		RedisInstance b = another(settings);
		assertThat(a.filter.mightContain("never added")).isFalse();
		for (RedisInstance instance : List.of(a, b)) {
			assertThat(instance.filter.mightContainEach(List.of("first", "later"))).containsExactly(false, true);
		}

		moveTheJournalsClock(Duration.ofDays(-1));
		assertThat(a.filter.add("after the clock went back")).isTrue();
		assertThat(b.filter.add("after the clock went back")).isFalse();
		assertThat(another(settings).filter.mightContain("later")).isTrue();
	}

	@Test
	void aWindowedFilterHasItsNewSizeAfterOneWindow() {
		RedisInstance old = first("type=windowed", "window=1h");
		RedisInstance resized = another("type=windowed", "window=1h", "expected-insertions=200000");
		assertThat(resized.status().warnings()).singleElement().asString().contains("after one window");
		moveTheJournalsClock(Duration.ofMinutes(30));
		old.filter.add("meanwhile");
		assertThat(resized.filter.stats().expectedInsertions()).isEqualTo(100_000);
		moveTheJournalsClock(Duration.ofMinutes(61));
		until(() -> resized.filter.stats().expectedInsertions() == 200_000);
		assertThat(resized.filter.mightContainEach(List.of("meanwhile", "never added"))).containsExactly(true, false);
	}

	private void moveTheJournalsClock(Duration ahead) {
		redis.run((jedis) -> jedis.hset(HEAD, "shift", String.valueOf(ahead.toNanos() / 1000)));
	}

	@Test
	void theJournalIsCutBehindASnapshotAndWhoFallsBehindTheCutReloads() throws Exception {
		RedisInstance a = first("journal.max-size=64KB");
		Relay relay = closing(new Relay(redis.port()));
		RedisInstance behind = start(through(relay), null).ready();
		relay.cut();
		add(a, keys("many ", 20_000));
		// Past the time for which a new journal is kept whole.
		moveTheJournalsClock(Duration.ofMinutes(1));
		until(() -> a.status().snapshot().successes() > 1 && Long.parseLong(head("cut")) > 1
				&& a.status().journal().sizeBytes() <= 65_536);
		assertThat(entries()).isLessThan(4);
		relay.mend();
		assertRecovers(a, behind, another());
	}

	@Test
	void aPauseKeepsAddsOutOfTheJournal() throws Exception {
		RedisInstance a = first();
		CompletableFuture<Boolean> add;
		try (WritePause pause = a.filter.pauseWrites()) {
			add = CompletableFuture.supplyAsync(() -> a.filter.add("held"));
			assertThatIllegalStateException().isThrownBy(() -> a.filter.add("own"));
			assertThat(another().filter.mightContain("held")).isFalse();
		}
		assertThat(add.get(30, TimeUnit.SECONDS)).isTrue();
	}

	@Test
	void aBeanMayAddUntilSpringStopsTheConnectionFactory() {
		RedisInstance a = first();
		a.context.getBeanFactory().registerSingleton("writer", new LastWriter(() -> a.filter.add("last")));
		a.close();
		promised.add("last");
		assertRecovers(another());
		assertThatExceptionOfType(BloomFilterUnavailableException.class).isThrownBy(() -> a.filter.add("too late"));
	}

	// Lettuce's own time-out, which a stop must not wait for, is a minute.
	@ParameterizedTest
	@ValueSource(booleans = { true, false })
	@ExtendWith(OutputCaptureExtension.class)
	void aStopWaitsForNoFrozenServerAndWarnsOfNoClosedConnection(boolean frozen, CapturedOutput output)
			throws Exception {
		first().close();
		for (int round = 0; round < 4; round++) {
			RedisInstance instance = another("max-staleness=1s", "bloom.redis.timeout=300ms").ready();
			if (frozen) {
				redis.freeze();
			}
			assertThat(CompletableFuture.runAsync(instance::close)).succeedsWithin(Duration.ofSeconds(20));
			redis.thaw();
		}
		assertThat(output.getAll().lines().filter((line) -> line.contains("WARN") || line.contains("ERROR")))
			.noneMatch((line) -> line.matches("(?i).*(closed|stopped|destroyed).*"));
		assertRecovers(another());
	}

	// Each settling time is a second, so one after another would take twenty.
	@Test
	void newFiltersSettleSideBySide() {
		List<String> names = keys("other", 19);
		RedisInstance instance = first(Stream
			.concat(Stream.of("bloom.redis.settle-time=1s", "bloom.defaults.journal.store=redis"),
					names.stream().map((name) -> "bloom.filters." + name + ".expected-insertions=1000"))
			.toArray(String[]::new));
		for (String name : names) {
			assertThat(instance.registry.get(name).add("first")).as("new to " + name).isTrue();
			long settled = Long.parseLong(head("settle_until"));
			assertThat(Long.parseLong(redis.call((jedis) -> jedis.hget(HEAD.replace(KEYS, name), "epoch"))))
				.as("the start of " + name + "'s settling")
				.isLessThan(settled);
		}
	}

	@Test
	void anotherKindOfFilterIsRefusedByName() {
		RedisInstance a = first("hash-seed=12345");
		Map.of("hash=xxh64", "hash is xxh64 here and xxh3 in Redis", "hash-seed=6789", "hash-seed differs",
				"type=scalable", "type is scalable here", "ignore-case=true", "ignore-case is true here")
			.forEach((setting, message) -> assertThatThrownBy(() -> another("hash-seed=12345", setting)).rootCause()
				.isInstanceOf(InvalidSettingException.class)
				.hasMessageContainingAll(message, "bloom:{keys:journal}:*")
				.hasMessageNotContainingAny("12345", "6789"));
		BloomFilter other = BloomFilters.builder().expectedInsertions(10).build();
		assertThatThrownBy(() -> a.filter.merge(other)).isInstanceOf(UnsupportedOperationException.class)
			.hasMessageContaining("merge");
		assertThatThrownBy(() -> a.filter.intersect(other)).isInstanceOf(UnsupportedOperationException.class)
			.hasMessageContaining("intersect");
		assertRecovers(a);
	}

}
