package dev.bloomstarter.redis;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.BloomFilterStatus;
import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.memory.BloomFilters;
import dev.bloomstarter.scenario.RedisInstance;
import dev.bloomstarter.scenario.RedisScenario;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;

import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.support.TransactionTemplate;

import static dev.bloomstarter.scenario.FilterContexts.KEYS;
import static dev.bloomstarter.scenario.FilterContexts.keys;
import static dev.bloomstarter.scenario.FilterContexts.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

/** A shared filter while Redis is well. */
class RedisSharingTests extends RedisScenario {

	@Test
	void oneInstanceSeedsAndAllSeeEveryAdd() {
		RedisInstance first = instance();
		RedisInstance second = instance().ready();
		first.ready();
		assertThat(table.scans).hasValue(1);
		assertThat(first.filter.add(42)).isTrue();
		assertThat(second.filter.mightContain("42")).isTrue();
		assertThat(second.filter.add(42L)).isFalse();
		assertThat(second.filter.isCertainlyAbsent(43)).isTrue();
		assertThat(first.filter.addEach(new long[] { 1, 42, 1, 2 })).containsExactly(true, false, false, true);
		assertThat(second.filter.addAll(new long[] { 2, 3 })).isOne();
		assertThat(first.filter.mightContainEach(new long[] { 3, 4 })).containsExactly(true, false);
		assertThat(first.filter.mightContainEach(List.of())).isEmpty();
		assertThat(first.status().backend()).isEqualTo("redis");
		assertThat(first.status().calls(BloomFilterStatus.Call.ADD_NEW)).isEqualTo(3);
		until(() -> Math.abs(second.filter.stats().estimatedInsertions() - 204) <= 1);
		assertRecovers(first, second);
	}

	@Test
	void racingAddsFromTwoInstancesHaveOneWinner() {
		List<String> keys = keys("raced ", 500);
		List<CompletableFuture<List<String>>> racers = Stream.of(instance().ready(), instance().ready())
			.flatMap((instance) -> Stream.of(instance, instance))
			.toList()
			.stream()
			.map((instance) -> CompletableFuture.supplyAsync(() -> keys.stream().filter(instance.filter::add).toList(),
					(task) -> new Thread(task).start()))
			.toList();
		assertThat(racers.stream().flatMap((racer) -> racer.join().stream())).containsExactlyInAnyOrderElementsOf(keys);
	}

	@ParameterizedTest
	@ValueSource(strings = { "false-positive-probability=0.01", "hash=murmur3", "ignore-case=true",
			"expected-insertions=10", "false-positive-probability=,memory=2500KB" })
	void holdsTheBitsOfALocalFilterAndSavesThem(String setting) throws Exception {
		RedisInstance shared = instance(setting.split(",", -1)).ready();
		BloomFilter local = closing(
				new RedisInstance(connection(), table, (setting + ",backend=memory").split(",", -1)))
			.ready().filter;
		List<String> keys = Stream.concat(keys("Key ", 2500).stream(), keys("key ", 100).stream()).toList();
		assertThat(shared.filter.addEach(keys)).isEqualTo(local.addEach(keys));
		List<String> asked = keys("key ", 3000);
		assertThat(shared.filter.mightContainEach(asked)).isEqualTo(local.mightContainEach(asked));
		until(() -> shared.filter.stats().fillRatio() == local.stats().fillRatio());
		assertThat(shared.filter.stats()).usingRecursiveComparison().ignoringFields("changes").isEqualTo(local.stats());

		ByteArrayOutputStream out = new ByteArrayOutputStream();
		shared.filter.save(out);
		BloomFilter loaded = BloomFilters.load(new ByteArrayInputStream(out.toByteArray()));
		assertThat(loaded.mightContainEach(keys)).containsOnly(true);
		loaded.merge(local);
		assertThat(loaded.stats().fillRatio()).isEqualTo(local.stats().fillRatio());
	}

	@Test
	void aSnapshotIsSavedAtShutdownButNeverRestoresTrust(@TempDir Path directory) throws Exception {
		String location = "snapshot.location=" + directory.resolve("keys.bloom");
		RedisInstance first = sourceless(CREATE, location);
		first.filter.add("saved");
		first.registry.save(KEYS);
		first.filter.add("last");
		first.close();
		assertThat(
				BloomFilters.load(directory.resolve("keys.bloom")).mightContainEach(List.of("saved", "last", "other")))
			.containsExactly(true, true, false);

		redis.run(Jedis::flushAll);
		RedisInstance second = sourceless(location);
		assertThat(second.status().state()).isEqualTo(BloomFilterState.UNAVAILABLE);
		assertThatExceptionOfType(BloomFilterUnavailableException.class).isThrownBy(() -> second.registry.save(KEYS));
		assertThat(sourceless(location, "snapshot.read-only=true").status().warnings()).singleElement()
			.asString()
			.contains("never restored");
	}

	@Test
	void aSingleCallIsOneCommandAndABulkCallOneForEachShard() {
		RedisInstance instance = sourceless(CREATE, "bloom.redis.poll-interval=20m", "bloom.redis.lease=1h");
		instance.filter.add("loads the script");
		instance.filter.mightContain("loads the script");
		redis.run(Jedis::configResetStat);
		instance.filter.add("one");
		instance.filter.mightContain("one");
		instance.filter.mightContainEach(keys("many ", 200));
		assertThat(redis.<String>call((jedis) -> jedis.info("commandstats"))).contains("cmdstat_evalsha:calls=4,");
	}

	@Test
	void callsDoNotJoinTheApplicationsRedisTransaction() {
		RedisInstance instance = sourceless(CREATE).ready();
		StringRedisTemplate template = new StringRedisTemplate(instance.context.getBean(RedisConnectionFactory.class));
		template.setEnableTransactionSupport(true);
		new TransactionTemplate(new DataSourceTransactionManager(new DriverManagerDataSource("jdbc:h2:mem:")))
			.executeWithoutResult((transaction) -> {
				assertThat(template.opsForValue().increment("queued")).isNull();
				assertThat(instance.filter.add("inside")).isTrue();
				assertThat(instance.filter.mightContainEach(List.of("inside", "other"))).containsExactly(true, false);
				transaction.setRollbackOnly();
			});
		assertThat(instance.filter.mightContain("inside")).isTrue();
	}

	@Test
	void worksThroughJedis() throws Exception {
		RedisInstance jedis = closing(
				new RedisInstance(new JedisConnectionFactory(address()), table, "bloom.redis.timeout=500ms"));
		RedisInstance lettuce = instance();
		insert(jedis.ready(), keys("new ", 1000));
		jedis.rebuild();
		redis.run(Jedis::scriptFlush);
		assertRecovers(jedis, lettuce);
		redis.freeze();
		assertThat(jedis.filter.mightContain("absent")).isTrue();
		redis.crashAndRestart();
		assertRecovers(jedis, lettuce);
	}

	@Test
	void survivesAStopAndStartOfItsContext() throws Exception {
		RedisInstance instance = instance().ready();
		instance.context.stop();
		assertNoFalseNegative(instance);
		redis.run(Jedis::flushAll);
		instance.context.start();
		assertRecovers(instance);
		instance.rebuild();
	}

	@Test
	void refusesBadKeysAndCallsThatCannotBeShared() {
		BloomFilter filter = instance().ready().filter;
		assertThatIllegalArgumentException().isThrownBy(() -> filter.addEach(Arrays.asList("good", null)));
		assertThatIllegalArgumentException().isThrownBy(() -> filter.mightContain(new Object()));
		assertThat(filter.mightContain("good")).isFalse();
		for (Runnable call : List.<Runnable>of(filter::pauseWrites, () -> filter.merge(filter),
				() -> filter.intersect(filter))) {
			assertThatExceptionOfType(UnsupportedOperationException.class).isThrownBy(call::run)
				.withMessageContaining("'keys' is shared through Redis");
		}
	}

	@Test
	void anInterruptedCallerGetsItsAnswerAndKeepsItsFlag() {
		RedisInstance instance = instance().ready();
		Thread.currentThread().interrupt();
		boolean isNew = instance.filter.add("interrupted");
		assertThat(Thread.interrupted()).isTrue();
		assertThat(isNew).isTrue();
	}

}
