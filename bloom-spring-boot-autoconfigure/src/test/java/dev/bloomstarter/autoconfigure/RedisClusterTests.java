package dev.bloomstarter.autoconfigure;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

import org.junit.jupiter.api.Test;
import org.springframework.data.redis.connection.RedisClusterConfiguration;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.params.MigrateParams;

import static dev.bloomstarter.autoconfigure.FilterContexts.keys;
import static dev.bloomstarter.autoconfigure.FilterContexts.until;
import static org.assertj.core.api.Assertions.assertThat;

/** A filter of eight shards on three nodes. */
class RedisClusterTests extends RedisScenario {

	private static final String SIZE = "expected-insertions=2000000";

	private final List<RedisServer> nodes = new ArrayList<>();

	@Test
	void spreadsOverTheNodesAndNoticesWhatOneLoses() throws Exception {
		RedisClusterConfiguration cluster = startCluster();
		RedisInstance lettuce = closing(new RedisInstance(RedisInstance.lettuce(cluster), table, SIZE)).ready();
		RedisInstance jedis = closing(new RedisInstance(new JedisConnectionFactory(cluster), table, SIZE)).ready();
		assertThat(nodes).allMatch((node) -> !shardsOn(node).isEmpty());
		insert(lettuce, keys("first ", 200));
		jedis.rebuild();
		assertRecovers(lettuce, jedis);

		RedisServer node = nodes.get(0);
		node.run(Jedis::save);
		insert(jedis, keys("after the save ", 200));
		node.crashAndRestart();
		assertRecovers(lettuce, jedis);

		nodes.forEach((each) -> each.run(Jedis::scriptFlush));
		nodes.get(1).run(Jedis::flushAll);
		assertRecovers(lettuce, jedis);

		String shard = shardsOn(node).iterator().next();
		int scans = table.scans.get();
		move(shard, node, nodes.get(2));
		until(() -> table.scans.get() > scans);
		assertRecovers(lettuce, jedis);
		assertAMoveAwayAndBackHidesNothing(cluster);
	}

	private void assertAMoveAwayAndBackHidesNothing(RedisClusterConfiguration cluster) {
		String shard = "other:{keys:0}";
		RedisInstance writer = closing(
				new RedisInstance(RedisInstance.lettuce(cluster), null, CREATE, "expected-insertions=10",
						"bloom.redis.key-prefix=other", "bloom.redis.poll-interval=20m", "bloom.redis.lease=1h"));
		RedisServer home = nodes.stream()
			.filter((node) -> !node.call((jedis) -> jedis.keys(shard)).isEmpty())
			.findFirst()
			.orElseThrow();
		RedisServer away = nodes.get((nodes.indexOf(home) + 1) % 3);
		move(shard, home, away);
		writer.filter.add("the other node may lose this");
		move(shard, away, home);
		assertThat(home.<String>call((jedis) -> jedis.getrange(shard, 28, 28))).isEqualTo("U");
	}

	private RedisClusterConfiguration startCluster() throws IOException {
		RedisClusterConfiguration cluster = new RedisClusterConfiguration();
		for (int i = 0; i < 3; i++) {
			int bus = RedisServer.freePort();
			RedisServer node = closing(
					new RedisServer("--cluster-enabled", "yes", "--cluster-port", String.valueOf(bus)));
			int first = i * 16384 / 3;
			int last = (i + 1) * 16384 / 3 - 1;
			node.run((jedis) -> jedis.clusterAddSlotsRange(first, last));
			nodes.forEach((earlier) -> earlier.run((jedis) -> jedis.sendCommand(Protocol.Command.CLUSTER, "MEET",
					RedisServer.HOST, String.valueOf(node.port()), String.valueOf(bus))));
			nodes.add(node);
			cluster.clusterNode(RedisServer.HOST, node.port());
		}
		until(() -> nodes.stream().allMatch((node) -> node.call(Jedis::clusterInfo).contains("cluster_state:ok")));
		return cluster;
	}

	private static Set<String> shardsOn(RedisServer node) {
		return node.call((jedis) -> jedis.keys("bloom:{keys:?}"));
	}

	private void move(String key, RedisServer from, RedisServer to) {
		int slot = from.call((jedis) -> (int) jedis.clusterKeySlot(key));
		String target = to.call(Jedis::clusterMyId);
		to.run((jedis) -> jedis.clusterSetSlotImporting(slot, from.call(Jedis::clusterMyId)));
		from.run((jedis) -> {
			jedis.clusterSetSlotMigrating(slot, target);
			jedis.migrate(RedisServer.HOST, to.port(), 0, 10_000, new MigrateParams(),
					jedis.clusterGetKeysInSlot(slot, 10).toArray(String[]::new));
		});
		Stream.of(to, from).forEach((node) -> node.run((jedis) -> jedis.clusterSetSlotNode(slot, target)));
	}

}
