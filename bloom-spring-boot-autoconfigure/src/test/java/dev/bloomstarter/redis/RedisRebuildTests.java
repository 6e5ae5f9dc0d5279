package dev.bloomstarter.redis;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

import dev.bloomstarter.BloomFilterSource;
import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.scenario.RedisInstance;
import dev.bloomstarter.scenario.RedisScenario;
import dev.bloomstarter.scenario.RedisServer;
import dev.bloomstarter.scenario.TableSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.Jedis;

import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.support.TransactionTemplate;

import static dev.bloomstarter.scenario.FilterContexts.KEYS;
import static dev.bloomstarter.scenario.FilterContexts.keys;
import static dev.bloomstarter.scenario.FilterContexts.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.awaitility.Awaitility.await;

/** Rebuilds, takeovers and suspensions across instances. */
class RedisRebuildTests extends RedisScenario {

	private static final String GRACE = "bloom.defaults.rebuild.grace=1500ms";

	private final TransactionTemplate transactions = new TransactionTemplate(
			new DataSourceTransactionManager(new DriverManagerDataSource("jdbc:h2:mem:")));

	@Test
	void aRebuildDropsStaleKeysWhileTheOldBitsServe() throws Exception {
		RedisInstance first = instance().ready();
		RedisInstance second = instance().ready();
		first.filter.add("stale");
		table.hold();
		CompletableFuture<Void> rebuild = first.registry.rebuild(KEYS);
		table.awaitScanPassed();
		insert(second, keys("behind the scan ", 100));
		assertThat(second.filter.mightContainEach(List.of("stale", "absent"))).containsExactly(true, false);
		table.release();
		rebuild.get(30, TimeUnit.SECONDS);
		assertThat(second.filter.mightContain("stale")).isFalse();
		assertRecovers(first, second);
		assertThat(redis.<Set<String>>call((jedis) -> jedis.keys("*"))).containsOnly(SHARD_0, SHARD_1,
				"bloom:{keys:control}");
	}

	@Test
	void fiftyRebuildsUnderAddsAndLookups() throws Exception {
		RedisInstance builder = instance("bloom.redis.poll-interval=10ms").ready();
		RedisInstance writer = instance("bloom.redis.poll-interval=10ms").ready();
		for (int round = 0; round < 50; round++) {
			CompletableFuture<Void> rebuild = builder.registry.rebuild(KEYS);
			for (int i = 0; !rebuild.isDone(); i++) {
				String key = round + " " + i;
				transactions.executeWithoutResult((status) -> insert(writer, List.of(key)));
				assertThat(builder.filter.mightContainEach(List.of(key, "absent"))).containsExactly(true, false);
				LockSupport.parkNanos(1_000_000);
			}
			rebuild.get();
		}
		assertRecovers(builder, writer);
	}

	@Test
	void aBuildWaitsForRecentAddsAndAnOldTransactionAddsAgain() {
		RedisInstance builder = instance(GRACE).ready();
		RedisInstance recent = sourceless().ready();
		RedisInstance inTransaction = instance(GRACE).ready();
		transactions.executeWithoutResult((transaction) -> {
			inTransaction.filter.add("in an open transaction");
			recent.filter.add("within the grace period");
			CompletableFuture<Void> rebuild = builder.registry.rebuild(KEYS);
			await().during(Duration.ofMillis(300)).until(() -> table.scans.get() == 1);
			table.rows.add("within the grace period");
			rebuild.join();
			assertThat(inTransaction.filter.isCertainlyAbsent("in an open transaction")).isFalse();
		});
		promised.addAll(List.of("within the grace period", "in an open transaction"));
		assertRecovers(builder, recent, inTransaction);
	}

	@Test
	void anAddWithoutAShardCreatesNoneAndIsNotLost() {
		table.failing = true;
		RedisInstance instance = instance().await(BloomFilterState.UNAVAILABLE);
		assertThat(instance.status().reason()).contains("the table is offline");
		insert(instance, List.of("early"));
		assertThat(redis.<Long>call((jedis) -> jedis.exists(SHARD_0, SHARD_1))).isZero();
		table.failing = false;
		assertRecovers(instance);
	}

	@Test
	void aRepairWaitsForAnInstanceThatRedisHasForgotten() {
		RedisInstance builder = instance(GRACE).ready();
		RedisInstance silent = instanceAs("silent", table, GRACE).ready();
		silent.filter.add("uncommitted");
		promised.add("uncommitted");
		cutOff("silent");
		redis.run(Jedis::flushAll);
		builder.await(BloomFilterState.LOADING);
		await().during(Duration.ofMillis(500)).until(() -> table.scans.get() == 1);
		table.rows.add("uncommitted");
		letIn("silent");
		assertRecovers(builder, silent);
	}

	@Test
	void aBuilderThatLostItsLeaseDoesNoHarm() throws Exception {
		RedisInstance other = instance().ready();
		TableSource staleView = new TableSource(table.rows).hold();
		RedisInstance stale = instanceAs("stale", staleView, "bloom.redis.lease=500ms").ready();
		CompletableFuture<Void> rebuild = stale.registry.rebuild(KEYS);
		staleView.awaitScanPassed();
		insert(other, keys("unknown to the stale scan ", 100));
		table.hold();
		cutOff("stale");
		table.awaitScanPassed();
		letIn("stale");
		staleView.release();
		assertThat(rebuild).failsWithin(Duration.ofSeconds(30));
		assertRecovers(other, stale);
		table.release();
		until(() -> !other.status().source().running());
		assertThat(other.status().source().lastError()).isNull();
		assertRecovers(other, stale);
	}

	@Test
	void aSeederThatIsKilledIsReplaced(@TempDir Path directory) throws Exception {
		Path output = directory.resolve("output");
		Process seeder = new ProcessBuilder(Path.of(System.getProperty("java.home"), "bin", "java").toString(),
				"-XX:TieredStopAtLevel=1", "-cp", System.getProperty("java.class.path"), StuckSeeder.class.getName(),
				String.valueOf(redis.port()))
			.redirectErrorStream(true)
			.redirectOutput(output.toFile())
			.start();
		closing(seeder::destroyForcibly);
		until(() -> Files.readString(output).contains("midway"));
		RedisInstance survivor = instance();
		insert(survivor, keys("meanwhile ", 100));
		assertThat(table.scans).hasValue(0);
		seeder.destroyForcibly();
		assertRecovers(survivor);
	}

	@Test
	void aRebuildAllowsForTheCommitsOfAnInstanceThatHasStopped() throws Exception {
		RedisInstance builder = instance(GRACE).ready();
		RedisInstance leaving = instance(GRACE);
		leaving.filter.add("committed by somebody else");
		leaving.close();
		CompletableFuture<Void> rebuild = builder.registry.rebuild(KEYS);
		await().during(Duration.ofMillis(300)).until(() -> table.scans.get() == 1);
		table.rows.add("committed by somebody else");
		promised.addAll(table.rows);
		rebuild.get(30, TimeUnit.SECONDS);
		assertRecovers(builder);
	}

	@Test
	void instancesShareOneScheduledRebuild() {
		Set<Long> seconds = ConcurrentHashMap.newKeySet();
		AtomicInteger scans = new AtomicInteger();
		BloomFilterSource counted = (sink) -> {
			seconds.add(Instant.now().getEpochSecond());
			scans.incrementAndGet();
		};
		instance().ready().close();
		for (int i = 0; i < 3; i++) {
			instance(counted, "rebuild.cron=* * * * * *");
		}
		until(() -> seconds.size() >= 3);
		// A late build may share a second with the next; three instances would make it
		// seven or more.
		assertThat(scans).hasValueLessThan(6);
	}

	@Test
	void aSuspensionActsAtOnceOnAllAndOutlastsRestartsAndLoss() throws Exception {
		RedisInstance first = instance().ready();
		RedisInstance unpolled = sourceless("bloom.redis.poll-interval=20m", "bloom.redis.lease=1h");
		first.registry.suspend(KEYS);
		table.rows.addAll(keys("imported ", 100));
		promised.addAll(table.rows);
		assertNoFalseNegative(first, unpolled);
		assertThatIllegalStateException().isThrownBy(first::rebuild).withMessageContaining("is suspended");
		unpolled.close();
		first.close();

		RedisInstance second = instance();
		assertThat(second.status().state()).isEqualTo(BloomFilterState.SUSPENDED);
		redis.crashAndRestart();
		until(() -> "true".equals(redis.call((jedis) -> jedis.hget("bloom:{keys:control}", "suspended"))));
		RedisInstance third = instance();
		assertThat(third.status().state()).isEqualTo(BloomFilterState.SUSPENDED);
		assertThat(table.scans).hasValue(1);
		redis.run(Jedis::save);

		third.resume();
		assertThat(third.status().state()).isEqualTo(BloomFilterState.READY);
		assertRecovers(second, third);
		assertThatIllegalStateException().isThrownBy(second::resume).withMessageContaining("not suspended");
		redis.crashAndRestart();
		assertRecovers(second, third);
	}

	@Test
	void aSuspensionVoidsABuildThatIsUnderWay() throws Exception {
		RedisInstance builder = instance().ready();
		RedisInstance operator = instance().ready();
		table.hold();
		CompletableFuture<Void> rebuild = builder.registry.rebuild(KEYS);
		table.awaitScanPassed();
		operator.registry.suspend(KEYS);
		table.rows.addAll(keys("imported ", 100));
		promised.addAll(table.rows);
		table.release();
		assertThat(rebuild).failsWithin(Duration.ofSeconds(30));
		assertNoFalseNegative(builder, operator);
		operator.resume();
		assertRecovers(builder, operator);
	}

	static final class StuckSeeder {

		public static void main(String[] arguments) throws Exception {
			BloomFilterSource stuck = (sink) -> {
				sink.accept("row 0");
				System.out.println("midway");
				new CountDownLatch(1).await();
			};
			try (RedisInstance instance = new RedisInstance(
					RedisInstance
						.lettuce(new RedisStandaloneConfiguration(RedisServer.HOST, Integer.parseInt(arguments[0]))),
					stuck)) {
				instance.ready();
			}
		}

	}

}
