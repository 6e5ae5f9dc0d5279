package dev.bloomstarter.redis;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

import dev.bloomstarter.scenario.RedisInstance;
import dev.bloomstarter.scenario.RedisScenario;
import dev.bloomstarter.scenario.RedisServer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Protocol;

import org.springframework.data.redis.connection.RedisClusterConfiguration;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;

import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static dev.bloomstarter.scenario.FilterContexts.until;

/** A cluster answers TRYAGAIN to an add while the slot of its shard is on the move. */
class MovingSlotTests extends RedisScenario {

	@ParameterizedTest
	@ValueSource(strings = { "Lettuce", "Jedis" })
	void anAddSucceedsOnceTheMoveEnds(String client) throws Exception {
		RedisServer from = closing(
				new RedisServer("--cluster-enabled", "yes", "--cluster-port", String.valueOf(RedisServer.freePort())));
		RedisServer to = joinedTo(from);
		RedisClusterConfiguration cluster = new RedisClusterConfiguration().clusterNode(RedisServer.HOST, from.port());
		// No poll comes between, so that only the add can meet the error.
		RedisInstance instance = closing(new RedisInstance(
				client.equals("Jedis") ? new JedisConnectionFactory(cluster) : RedisInstance.lettuce(cluster), null,
				CREATE, "expected-insertions=1000", "bloom.redis.poll-interval=20m", "bloom.redis.lease=1h"))
			.ready();
		instance.filter.add("before");

		int slot = from.call((jedis) -> (int) jedis.clusterKeySlot(SHARD_0));
		String target = to.call(Jedis::clusterMyId);
		to.run((jedis) -> jedis.clusterSetSlotImporting(slot, from.call(Jedis::clusterMyId)));
		from.run((jedis) -> jedis.clusterSetSlotMigrating(slot, target));
		CompletableFuture<Boolean> add = CompletableFuture.supplyAsync(() -> instance.filter.add("during"));
		until(() -> from.call((jedis) -> jedis.info("errorstats")).contains("TRYAGAIN"));
		from.run((jedis) -> jedis.migrate(RedisServer.HOST, to.port(), SHARD_0, 0, 10_000));
		Stream.of(to, from).forEach((node) -> node.run((jedis) -> jedis.clusterSetSlotNode(slot, target)));
		add.get(30, TimeUnit.SECONDS);

		// A shard that has changed nodes is not trusted until it is resumed.
		instance.resume();
		assertHolds(instance.ready().filter, List.of("before", "during"));
	}

	/** Gives a node all slots, and returns a second node that has none. */
	private RedisServer joinedTo(RedisServer owner) throws IOException {
		String bus = String.valueOf(RedisServer.freePort());
		RedisServer empty = closing(new RedisServer("--cluster-enabled", "yes", "--cluster-port", bus));
		owner.run((jedis) -> {
			jedis.clusterAddSlotsRange(0, 16383);
			jedis.sendCommand(Protocol.Command.CLUSTER, "MEET", RedisServer.HOST, String.valueOf(empty.port()), bus);
		});
		until(() -> Stream.of(owner, empty)
			.allMatch((node) -> node.call(Jedis::clusterInfo).contains("cluster_state:ok")));
		return empty;
	}

}
