package dev.bloomstarter.sharedjournal;

import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.CountingBloomFilter;
import dev.bloomstarter.memory.ChildJvm;
import dev.bloomstarter.scenario.FilterContexts;
import dev.bloomstarter.scenario.RedisInstance;
import dev.bloomstarter.scenario.RedisServer;
import dev.bloomstarter.scenario.Relay;
import dev.bloomstarter.scenario.SharedJournalScenario;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.Jedis;

import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.util.function.ThrowingConsumer;

import static dev.bloomstarter.scenario.FilterContexts.KEYS;
import static dev.bloomstarter.scenario.FilterContexts.keys;
import static dev.bloomstarter.scenario.FilterContexts.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

/** The instances as the backup of a journal that has no source. */
class SharedJournalFaultTests extends SharedJournalScenario {

	private static final String PATIENT = "bloom.redis.settle-time=1500ms";

	@ParameterizedTest
	@EnumSource(BloomFilterType.class)
	void survivorsPutBackWhatAFlushTook(BloomFilterType type) {
		String[] settings = FilterContexts.type(type);
		RedisInstance a = first(settings);
		RedisInstance b = another(settings);
		add(a, keys("a ", 300));
		add(b, keys("b ", 300));
		Instant before = Instant.now().truncatedTo(ChronoUnit.MILLIS);
		add(a, List.of("last"));
		assertRecovers(a, b);
		redis.run(Jedis::flushAll);
		assertThat(b.filter.add("last")).as("a second win").isFalse();
		add(b, keys("meanwhile ", 10));
		assertRecovers(a, b, another(settings));
		assertThat(a.status().snapshot().addsMissingSince()).isAfterOrEqualTo(before);
		assertThat(a.status().warnings()).singleElement().asString().contains("may be missing");
	}

	@Test
	void everyKindOfLossIsMadeUpFor() throws Exception {
		RedisInstance a = first("type=counting");
		CountingBloomFilter filter = (CountingBloomFilter) a.filter;
		redis.run(Jedis::save);
		List<ThrowingConsumer<RedisServer>> faults = List.of(RedisServer::crashAndRestart,
				(server) -> server.run((jedis) -> jedis.del(HEAD)),
				(server) -> server.run((jedis) -> jedis.del(ENTRIES)),
				(server) -> server.run((jedis) -> jedis.del(SNAPSHOT)),
				(server) -> server.run((jedis) -> jedis.xtrim(ENTRIES, 1, false)),
				(server) -> server.run(Jedis::scriptFlush));
		for (int round = 0; round < faults.size(); round++) {
			add(a, keys(round + " ", 100));
			filter.add("removed " + round);
			assertThat(filter.remove("removed " + round)).isTrue();
			faults.get(round).accept(redis);
			assertRecovers(a);
			try (RedisInstance newcomer = another("type=counting")) {
				assertRecovers(newcomer);
				assertThat(newcomer.filter.mightContain("removed " + round)).isFalse();
			}
		}
		a.resume();
		assertThat(a.status().warnings()).isEmpty();
	}

	@Test
	void aFailoverToALaggingReplicaLosesNoAddOfADeadInstanceThatASurvivorSaw() throws Exception {
		RedisServer replica = closing(new RedisServer("--replicaof", RedisServer.HOST, String.valueOf(redis.port())));
		until(() -> replica.call(Jedis::info).contains("master_link_status:up"));
		RedisInstance survivor = first();
		RedisInstance dead = another();
		until(() -> replica.call((jedis) -> jedis.xlen(ENTRIES)) == 1);
		replica.run(Jedis::replicaofNoOne);
		add(dead, keys("not replicated ", 100));
		dead.close();
		assertRecovers(survivor);
		redis.kill();
		replica.takeOver(redis);
		assertRecovers(survivor, another());
	}

	@Test
	void aRestartFromAnOlderFileThatNoInstanceSawIsUnreadyUntilResumed() throws Exception {
		try (RedisInstance only = first()) {
			redis.run(Jedis::save);
			only.filter.addAll(keys("lost ", 1000));
		}
		redis.crashAndRestart();
		RedisInstance later = another();
		until(() -> String.valueOf(later.status().reason()).contains("Resume it"));
		assertThat(later.filter.mightContainEach(keys("lost ", 1000))).containsOnly(true);
		later.resume();
		assertRecovers(later, another());
	}

	@Test
	void aRestartThatLostNothingLeavesNoWarning() throws Exception {
		RedisInstance a = first();
		add(a, keys("kept ", 100));
		redis.run(Jedis::save);
		redis.crashAndRestart();
		assertRecovers(a);
		assertThat(a.status().warnings()).isEmpty();
	}

	@Test
	void aLateSurvivorWithTheBetterCopyStillPutsItBack() throws Exception {
		Relay relay = closing(new Relay(redis.port()));
		RedisInstance late = first(through(relay), PATIENT);
		redis.run(Jedis::save);
		try (RedisInstance dead = another(PATIENT)) {
			dead.filter.addAll(keys("only the late one has this ", 100));
		}
		assertRecovers(late);
		relay.cut();
		redis.crashAndRestart();
		RedisInstance newcomer = resumed(another(PATIENT));
		add(newcomer, keys("since the restart ", 100));
		redis.run(Jedis::save);
		relay.mend();
		until(() -> late.status().snapshot().successes() > 1);
		promised.addAll(keys("only the late one has this ", 100));
		assertRecovers(late, newcomer);
		// That file has every later add, but not the rescue.
		redis.crashAndRestart();
		assertRecovers(late, newcomer);
	}

	@Test
	void addsOfASettlingTimeOutliveASecondLoss() {
		RedisInstance a = first(PATIENT);
		redis.run(Jedis::flushAll);
		RedisInstance newcomer = another(PATIENT);
		add(newcomer, keys("unsettled ", 100));
		assertThat(newcomer.status().state()).isEqualTo(BloomFilterState.UNAVAILABLE);
		redis.run(Jedis::flushAll);
		assertRecovers(a, newcomer);
	}

	@Test
	void anEmptyRedisWithNoSurvivorNeedsAResume() throws Exception {
		RedisInstance a = another();
		until(() -> a.status().reason().contains("Resume it"));
		assertThat(a.filter.mightContain("never added")).isTrue();
		assertThat(a.filter.add("first")).isTrue();
		assertThatExceptionOfType(BloomFilterUnavailableException.class)
			.isThrownBy(() -> a.filter.save(OutputStream.nullOutputStream()));
		assertThatIllegalStateException().isThrownBy(() -> a.registry.save(KEYS));
		another().resume();
		assertRecovers(a);
	}

	@Test
	void aJournalThatNothingCanCutTakesNoMore() {
		RedisInstance a = another("journal.max-size=64KB");
		until(() -> a.status().reason().contains("Resume it"));
		assertThatExceptionOfType(BloomFilterUnavailableException.class)
			.isThrownBy(() -> until(() -> a.filter.addAll(keys("many ", 4096)) < 0));
		assertThatExceptionOfType(BloomFilterUnavailableException.class).isThrownBy(() -> a.filter.add("key"))
			.withMessageContaining("journal is full");
	}

	@Test
	void aDamagedSnapshotIsNeverServedAndIsSavedAgain() {
		RedisInstance a = first();
		add(a, keys("saved ", 100));
		a.registry.save(KEYS);
		damageTheSnapshot();
		assertRecovers(another(CREATE));
		assertThat(a.status().snapshot().successes()).isEqualTo(3);
	}

	@Test
	void aSurvivorThatFindsTheSnapshotDamagedPutsItsCopyBack() throws Exception {
		RedisInstance a = first();
		add(a, keys("saved ", 100));
		damageTheSnapshot();
		redis.run(Jedis::save);
		redis.crashAndRestart();
		assertRecovers(a);
		assertRecovers(another());
	}

	@Test
	void aNewcomerCreatesNoFilterInPlaceOfOneThatHasLostItsSnapshot() {
		first().close();
		redis.run((jedis) -> jedis.del(SNAPSHOT));
		assertThat(another(CREATE).status().reason()).contains("Resume it");
	}

	private void damageTheSnapshot() {
		redis.run((jedis) -> jedis.hset(SNAPSHOT.getBytes(StandardCharsets.UTF_8), new byte[] { '1' },
				new byte[256 * 1024 - 64]));
	}

	@Test
	void aReloadNeedsRoomForTwoCopiesAndSaysSo(@TempDir Path directory) throws Exception {
		String port = String.valueOf(redis.port());
		// The collector does not move the serving copy, so either side of it must have
		// room.
		assertThat(ChildJvm.run(directory, "-Xmx128m", TightHeap.class.getName(), port))
			.contains("answers [true, false]");
		redis.run(Jedis::flushAll);
		assertThat(ChildJvm.run(directory, "-Xmx64m", TightHeap.class.getName(), port))
			.contains("no room for a second filter", "Raise -Xmx", "answers [true, true]");
	}

	@Test
	void aFrozenServerMakesTheFilterUnreadyAndNeverWrong() throws Exception {
		RedisInstance a = first();
		RedisInstance b = another("max-staleness=200ms", "bloom.redis.timeout=300ms", "when-unready=fail").ready();
		String epoch = head("epoch");
		redis.freeze();
		b.await(BloomFilterState.UNAVAILABLE);
		assertThatExceptionOfType(BloomFilterUnavailableException.class)
			.isThrownBy(() -> b.filter.mightContain("never added"));
		assertThatExceptionOfType(BloomFilterUnavailableException.class).isThrownBy(() -> b.filter.add("key"))
			.matches((refusal) -> !refusal.keysRecorded());
		until(() -> b.status().reason().contains("did not answer"));
		redis.thaw();
		b.ready();
		assertRecovers(a);
		assertThat(head("epoch")).as("nothing was lost").isEqualTo(epoch);
	}

	@Test
	void withoutMemoryAddsFailAndLookupsGoOn() {
		RedisInstance a = first();
		redis.run((jedis) -> jedis.configSet("maxmemory", "1"));
		assertThatExceptionOfType(BloomFilterUnavailableException.class).isThrownBy(() -> a.filter.add("key"));
		assertThat(a.filter.mightContain("never added")).isFalse();
		assertThat(a.status().problems()).singleElement().asString().contains("out of memory");
		redis.run((jedis) -> jedis.configSet("maxmemory", "0"));
		assertThat(a.filter.add("key")).isTrue();
		assertThat(a.status().problems()).isEmpty();
	}

	@Test
	void anInstanceStartsWhileRedisIsDown() throws Exception {
		first().close();
		redis.run(Jedis::save);
		redis.kill();
		RedisInstance a = another();
		assertThat(a.status().state()).isEqualTo(BloomFilterState.UNAVAILABLE);
		redis.start();
		assertRecovers(resumed(a));
	}

	private static RedisInstance resumed(RedisInstance instance) throws Exception {
		until(() -> String.valueOf(instance.status().reason()).contains("Resume it"));
		instance.resume();
		return instance.ready();
	}

	static final class TightHeap {

		public static void main(String[] arguments) {
			RedisStandaloneConfiguration address = new RedisStandaloneConfiguration(RedisServer.HOST,
					Integer.parseInt(arguments[0]));
			try (RedisInstance instance = new RedisInstance(RedisInstance.lettuce(address), null,
					Stream.concat(JOURNAL.stream(), Stream.of(CREATE, "false-positive-probability=", "memory=24MB"))
						.toArray(String[]::new));
					Jedis jedis = new Jedis(address.getHostName(), address.getPort())) {
				Callable<Boolean> settled = () -> instance.filter.isCertainlyAbsent("never added")
						|| String.valueOf(instance.status().reason()).contains("no room");
				until(settled);
				instance.filter.add("key");
				jedis.flushAll();
				until(settled);
				System.out.println(
						"answers " + Arrays.toString(instance.filter.mightContainEach(List.of("key", "never added"))));
			}
		}

	}

}
