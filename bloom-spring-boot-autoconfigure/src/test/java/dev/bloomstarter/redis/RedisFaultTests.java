package dev.bloomstarter.redis;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.scenario.FilterContexts;
import dev.bloomstarter.scenario.RedisInstance;
import dev.bloomstarter.scenario.RedisScenario;
import dev.bloomstarter.scenario.RedisServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.args.ClientType;
import redis.clients.jedis.params.ClientKillParams;

import static dev.bloomstarter.scenario.FilterContexts.keys;
import static dev.bloomstarter.scenario.FilterContexts.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

/** Whatever Redis loses, no key reads as absent, and "absent" answers come back. */
class RedisFaultTests extends RedisScenario {

	@ParameterizedTest
	@EnumSource
	void aLossIsRepairedFromTheSource(Loss loss) throws Exception {
		RedisInstance first = instance().ready();
		RedisInstance second = instance().ready();
		redis.run(Jedis::save);
		insert(first, keys("after the save ", 100));
		table.hold();
		loss.inflict(redis);
		assertNoFalseNegative(first, second);
		table.awaitScanPassed();
		first.await(BloomFilterState.LOADING);
		insert(second, keys("during the repair ", 100));
		assertThat(first.filter.mightContainEach(ABSENT)).containsOnly(true);
		table.release();
		assertRecovers(first, second);
	}

	@ParameterizedTest
	@EnumSource
	void theLookupItselfNoticesALoss(Loss loss) throws Exception {
		RedisInstance unpolled = sourceless(CREATE, "bloom.redis.poll-interval=20m", "bloom.redis.lease=1h");
		redis.run(Jedis::save);
		insert(unpolled, keys("row ", 200));
		loss.inflict(redis);
		assertNoFalseNegative(unpolled);
		until(() -> String.valueOf(unpolled.status().reason()).contains("there is no source"));
	}

	@Test
	void onlyLostShardsAreBuiltAgain() {
		RedisInstance instance = instance().ready();
		String token = redis.call((jedis) -> jedis.getrange(SHARD_0, 32, 47));
		redis.run((jedis) -> jedis.del(SHARD_1));
		assertRecovers(instance);
		assertThat(redis.<String>call((jedis) -> jedis.getrange(SHARD_0, 32, 47))).isEqualTo(token);
	}

	@Test
	void aShardThatWasCutShortIsNotBelieved() {
		RedisInstance instance = instance().ready();
		byte[] key = SHARD_0.getBytes(StandardCharsets.US_ASCII);
		redis.run((jedis) -> jedis.set(key, jedis.getrange(key, 0, 100_000)));
		assertRecovers(instance);
	}

	@Test
	void aLaggingReplicaIsPromoted() throws Exception {
		RedisServer replica = closing(new RedisServer("--replicaof", RedisServer.HOST, String.valueOf(redis.port())));
		until(() -> replica.call(Jedis::info).contains("master_link_status:up"));
		RedisInstance first = instance().ready();
		RedisInstance second = instance().ready();
		until(() -> replica.call((jedis) -> jedis.exists(SHARD_0, SHARD_1)) == 2);
		replica.run((jedis) -> {
			jedis.configSet(Map.of("masteruser", "nobody", "masterauth", "wrong"));
			jedis.clientKill(ClientKillParams.clientKillParams().type(ClientType.MASTER));
		});
		insert(first, keys("not replicated ", 100));
		redis.kill();
		replica.run(Jedis::replicaofNoOne);
		replica.takeOver(redis);
		assertRecovers(first, second);
		assertThat(table.scans).hasValueGreaterThan(1);
	}

	@Test
	void aDemotedServerIsNotAsked() throws Exception {
		RedisInstance instance = instance("bloom.redis.verify-replication-id=false").ready();
		RedisServer primary = closing(new RedisServer());
		primary.freeze();
		redis.run((jedis) -> jedis.replicaof(RedisServer.HOST, primary.port()));
		assertThat(instance.filter.mightContainEach(ABSENT)).containsOnly(true);
		redis.run(Jedis::replicaofNoOne);
		assertRecovers(instance);
	}

	@Test
	void aFrozenServerCostsOneDeadline() throws Exception {
		RedisInstance instance = instance("bloom.redis.timeout=500ms");
		assertRecovers(instance);
		redis.freeze();
		assertThat(instance.filter.mightContainEach(ABSENT)).containsOnly(true);
		// With a deadline each, these would take 200 seconds.
		await().atMost(Duration.ofSeconds(20)).untilAsserted(() -> keys("key ", 200).forEach((key) -> {
			assertThat(instance.filter.isCertainlyAbsent(key)).isFalse();
			assertThatExceptionOfType(BloomFilterUnavailableException.class).isThrownBy(() -> instance.filter.add(key))
				.withMessageContaining("did not answer within 500 ms")
				.matches((ex) -> !ex.keysRecorded());
		}));
		assertThat(instance.status().state()).isEqualTo(BloomFilterState.UNAVAILABLE);
		redis.thaw();
		assertRecovers(instance);
		assertThat(table.scans).hasValue(1);
	}

	@Test
	void flushedScriptsAndDroppedConnectionsCostNoRebuild() {
		RedisInstance instance = instance().ready();
		redis.run(Jedis::scriptFlush);
		assertThat(instance.filter.add("new")).isTrue();
		assertThat(instance.filter.mightContain("other")).isFalse();
		dropConnections();
		assertRecovers(instance);
		assertThat(table.scans).hasValue(1);
	}

	@Test
	void aFullServerStillTakesAddsAndAFailedRebuildLeavesTheFilterServing() {
		RedisInstance instance = instance().ready();
		redis.run((jedis) -> jedis.configSet("maxmemory", "1"));
		insert(instance, keys("new ", 10));
		assertThatThrownBy(instance::rebuild).hasMessageContaining("OOM");
		assertRecovers(instance);
	}

	@Test
	void startsWhileRedisIsDown() throws Exception {
		redis.kill();
		RedisInstance instance = instance();
		assertThat(instance.status().state()).isEqualTo(BloomFilterState.UNAVAILABLE);
		assertNoFalseNegative(instance);
		redis.start();
		assertRecovers(instance);
	}

	@Test
	void whenUnreadyDecidesTheAnswersWhileAddsGoOnLanding() throws Exception {
		table.hold();
		BloomFilter maybe = instance("when-unready=maybe").filter;
		table.awaitScanPassed();
		RedisInstance failing = instance("when-unready=fail");
		BloomFilter bestEffort = instance("when-unready=best-effort").filter;
		assertThat(maybe.add("a")).isFalse();
		assertThat(bestEffort.addEach(List.of("a", "b"))).containsExactly(false, true);
		assertThatExceptionOfType(BloomFilterUnavailableException.class)
			.isThrownBy(() -> failing.filter.addAll(List.of("c")))
			.matches(BloomFilterUnavailableException::keysRecorded);
		assertThat(maybe.mightContain("d")).isTrue();
		assertThat(bestEffort.mightContainEach(List.of("c", "d"))).containsExactly(true, false);
		assertThatExceptionOfType(BloomFilterUnavailableException.class)
			.isThrownBy(() -> failing.filter.mightContain("d"));
		assertThat(Stream.of(maybe, bestEffort, failing.filter)).noneMatch((filter) -> filter.isCertainlyAbsent("d"));
		table.release();
		assertThat(failing.ready().filter.mightContainEach(List.of("a", "b", "c", "d"))).containsExactly(true, true,
				true, false);
	}

	@Test
	void withoutASourceOnlyAnOperatorCreatesTheFilter() throws Exception {
		RedisInstance instance = sourceless("bloom.redis.create-empty-until=2001-01-01T00:00:00Z");
		assertThat(instance.status().reason()).contains("is not in Redis", "resume");
		assertThatExceptionOfType(BloomFilterUnavailableException.class).isThrownBy(() -> instance.filter.add("a"))
			.matches((ex) -> !ex.keysRecorded());
		assertThat(redis.<Long>call((jedis) -> jedis.exists(SHARD_0, SHARD_1))).isZero();
		instance.resume();
		assertThat(instance.filter.add("a")).isTrue();
		assertThatIllegalStateException().isThrownBy(instance::resume).withMessageContaining("it is ready");
		assertThatIllegalStateException().isThrownBy(instance::rebuild).withMessageContaining("no source");

		redis.run(Jedis::save);
		redis.crashAndRestart();
		until(() -> String.valueOf(instance.status().reason()).contains("may lack keys"));
		assertThat(sourceless(CREATE).status().state()).isEqualTo(BloomFilterState.UNAVAILABLE);
		instance.resume();
		assertThat(instance.filter.mightContainEach(List.of("a", "b"))).containsExactly(true, false);
	}

	@Test
	void aSeededScheduleOfFaultsUnderLoad() throws Exception {
		String[] settings = { "rebuild.grace=2s", "bloom.redis.timeout=300ms", "bloom.redis.lease=1s" };
		RedisInstance[] instances = { instance(settings).ready(), instance(settings).ready() };
		AtomicBoolean done = new AtomicBoolean();
		CompletableFuture<Void> load = CompletableFuture.runAsync(() -> {
			for (int round = 0; !done.get(); round++) {
				try {
					insert(instances[round % 2], keys("round " + round + " key ", 2));
				}
				catch (BloomFilterUnavailableException ex) {
					assertThat(ex.keysRecorded()).isFalse();
				}
				assertNoFalseNegative(instances);
				LockSupport.parkNanos(1_000_000);
			}
		}, (task) -> new Thread(task).start());
		Random random = new Random(6);
		try {
			for (int step = 0; step < 30 && !load.isDone(); step++) {
				inflictOneOfAll(random, instances[random.nextInt(2)]);
				if (random.nextInt(3) == 0) {
					assertRecovers(instances);
				}
			}
		}
		finally {
			done.set(true);
			load.get(30, TimeUnit.SECONDS);
		}
		assertRecovers(instances);
		assertThat(promised).hasSizeGreaterThan(220);
	}

	private void inflictOneOfAll(Random random, RedisInstance instance) throws Exception {
		switch (random.nextInt(9)) {
			case 0 -> redis.run(Jedis::save);
			case 1 -> redis.run(Jedis::scriptFlush);
			case 2 -> dropConnections();
			case 3 -> {
				redis.freeze();
				instance.await(BloomFilterState.UNAVAILABLE);
				redis.thaw();
			}
			case 4 -> {
				assertRecovers(instance);
				assertThat(instance.registry.rebuild(FilterContexts.KEYS)).isNotNull();
			}
			default -> Loss.values()[random.nextInt(Loss.values().length)].inflict(redis);
		}
	}

	enum Loss {

		DELETED_SHARD, FLUSH, EVICTION, RESTART_FROM_OLDER_FILE;

		void inflict(RedisServer redis) throws IOException {
			switch (this) {
				case DELETED_SHARD -> redis.run((jedis) -> jedis.del(SHARD_1));
				case FLUSH -> redis.run(Jedis::flushAll);
				case EVICTION -> redis.run(Loss::evict);
				case RESTART_FROM_OLDER_FILE -> redis.crashAndRestart();
			}
		}

		private static void evict(Jedis jedis) {
			jedis.configSet(Map.of("maxmemory-policy", "allkeys-random", "maxmemory", "8mb"));
			for (int i = 0; jedis.exists(SHARD_0, SHARD_1) == 2; i++) {
				jedis.setrange("filler " + i, 200_000, "x");
			}
			jedis.configSet("maxmemory", "0");
			jedis.keys("filler *").forEach(jedis::del);
		}

	}

}
