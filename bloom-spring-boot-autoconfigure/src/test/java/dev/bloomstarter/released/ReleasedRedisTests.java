package dev.bloomstarter.released;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.List;

import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.scenario.RedisInstance;
import dev.bloomstarter.scenario.RedisScenario;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import static dev.bloomstarter.released.ReleasedData.LATE;
import static dev.bloomstarter.released.ReleasedData.ONLY_STORED;
import static dev.bloomstarter.released.ReleasedData.ROWS;
import static dev.bloomstarter.released.ReleasedData.V0_1;
import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Starts applications on the Redis keys that release 0.1.0 left. The keys name the server
 * that held them, so loaded as they are they look like a restart of Redis. With this
 * server's id in its place, they look like an upgrade of the application alone.
 */
class ReleasedRedisTests extends RedisScenario {

	private static final String CONTROL = "bloom:{keys:control}";

	private static final List<String> SHARDS = List.of(SHARD_0, SHARD_1);

	private static final int REPLICATION_ID_OFFSET = 48;

	@BeforeEach
	void insertRowsThatTheShardsLack() {
		table.rows.addAll(LATE);
	}

	@Test
	void shardsOnTheirOwnServerServeWithNoSourceToRebuildFrom() throws IOException {
		load("ready");
		stampWithThisServer();
		RedisInstance instance = sourceless().ready();
		assertThat(instance.status().backend()).isEqualTo("redis");
		assertServesStoredKeys(instance);
		instance.filter.addAll(LATE);
		assertHolds(sourceless().ready().filter, LATE);
	}

	@Test
	void shardsOnTheirOwnServerBecomeReadyWithASource() throws IOException {
		load("ready");
		stampWithThisServer();
		assertHolds(instance().ready().filter, ROWS);
	}

	@Test
	void shardsOfTheWeakerModeServeAsTheyAre() throws IOException {
		load("unverified");
		assertServesStoredKeys(sourceless("bloom.redis.verify-replication-id=false").ready());
	}

	@Test
	void shardsOfAnotherServerAreRepairedFromTheSource() throws Exception {
		load("ready");
		List<String> before = identities();
		table.hold();
		RedisInstance instance = instance();
		table.awaitScanPassed();
		assertUnready(instance);
		table.release();
		assertHolds(instance.ready().filter, table.rows);
		assertThat(identities()).as("what a running instance of the release checks").isEqualTo(before);
	}

	@Test
	void shardsOfAnotherServerAreTrustedOnlyAfterAResumeWithoutASource() throws Exception {
		load("ready");
		RedisInstance instance = sourceless().await(BloomFilterState.UNAVAILABLE);
		assertUnready(instance);
		instance.resume();
		assertServesStoredKeys(instance.ready());
	}

	@ParameterizedTest
	@ValueSource(booleans = { true, false })
	void suspensionLastsUntilResumed(boolean sameServer) throws Exception {
		load("suspended");
		if (sameServer) {
			stampWithThisServer();
		}
		RedisInstance instance = instance().await(BloomFilterState.SUSPENDED);
		assertUnready(instance);
		assertThat(table.scans).hasValue(0);
		instance.resume();
		assertHolds(instance.ready().filter, table.rows);
	}

	private void load(String fixture) throws IOException {
		for (int index = 0; index < SHARDS.size(); index++) {
			byte[] key = SHARDS.get(index).getBytes(StandardCharsets.US_ASCII);
			byte[] shard = V0_1.read("redis/" + fixture + "/shard-" + index + ".gz");
			redis.run((jedis) -> jedis.set(key, shard));
		}
		for (String line : Files.readAllLines(V0_1.path("redis/" + fixture + "/control.txt"))) {
			String[] field = line.split(" ", 2);
			redis.run((jedis) -> jedis.hset(CONTROL, field[0], field[1]));
		}
	}

	private void stampWithThisServer() {
		String id = redis.replicationId();
		redis.run((jedis) -> {
			SHARDS.forEach((shard) -> jedis.setrange(shard, REPLICATION_ID_OFFSET, id));
			jedis.hset(CONTROL, "server", id);
		});
	}

	/**
	 * Returns the description, and each shard's magic, version, fingerprint and index.
	 */
	private List<String> identities() {
		return redis.call((jedis) -> List.of(jedis.hget(CONTROL, "settings"),
				new String(jedis.getrange(SHARD_0.getBytes(StandardCharsets.US_ASCII), 0, 27),
						StandardCharsets.ISO_8859_1),
				new String(jedis.getrange(SHARD_1.getBytes(StandardCharsets.US_ASCII), 0, 27),
						StandardCharsets.ISO_8859_1)));
	}

	private static void assertServesStoredKeys(RedisInstance instance) {
		assertHolds(instance.filter, ROWS);
		assertHolds(instance.filter, ONLY_STORED);
		assertThat(instance.filter.mightContainEach(LATE)).containsOnly(false);
	}

	private static void assertUnready(RedisInstance instance) {
		assertThat(instance.status().state()).isNotEqualTo(BloomFilterState.READY);
		assertThat(instance.filter.mightContainEach(LATE)).containsOnly(true);
	}

}
