package dev.bloomstarter.redis;

import java.util.List;
import java.util.Set;

import dev.bloomstarter.scenario.RedisCluster;
import dev.bloomstarter.scenario.RedisInstance;
import dev.bloomstarter.scenario.RedisScenario;
import dev.bloomstarter.scenario.RedisServer;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;

import static dev.bloomstarter.scenario.FilterContexts.keys;
import static dev.bloomstarter.scenario.FilterContexts.until;
import static org.assertj.core.api.Assertions.assertThat;

/** A filter of eight shards on three nodes. */
class RedisClusterTests extends RedisScenario {

	private static final String SIZE = "expected-insertions=2000000";

	@Test
	void spreadsOverTheNodesAndNoticesWhatOneLoses() throws Exception {
		RedisCluster cluster = closing(new RedisCluster());
		List<RedisServer> nodes = cluster.nodes;
		RedisInstance lettuce = closing(new RedisInstance(RedisInstance.lettuce(cluster.address), table, SIZE)).ready();
		RedisInstance jedis = closing(new RedisInstance(new JedisConnectionFactory(cluster.address), table, SIZE))
			.ready();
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
		cluster.move(shard, node, nodes.get(2));
		until(() -> table.scans.get() > scans);
		assertRecovers(lettuce, jedis);
		assertAMoveAwayAndBackHidesNothing(cluster);
	}

	private void assertAMoveAwayAndBackHidesNothing(RedisCluster cluster) throws Exception {
		String shard = "other:{keys:0}";
		RedisInstance writer = closing(
				new RedisInstance(RedisInstance.lettuce(cluster.address), null, CREATE, "expected-insertions=10",
						"bloom.redis.key-prefix=other", "bloom.redis.poll-interval=20m", "bloom.redis.lease=1h"));
		RedisServer home = cluster.homeOf(shard);
		RedisServer away = cluster.after(home);
		cluster.move(shard, home, away);
		writer.filter.add("the other node may lose this");
		cluster.move(shard, away, home);
		assertThat(home.<String>call((jedis) -> jedis.getrange(shard, 28, 28))).isEqualTo("U");
	}

	private static Set<String> shardsOn(RedisServer node) {
		return node.call((jedis) -> jedis.keys("bloom:{keys:?}"));
	}

}
