package dev.bloomstarter.autoconfigure;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

import redis.clients.jedis.Jedis;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.params.MigrateParams;

import org.springframework.data.redis.connection.RedisClusterConfiguration;

import static dev.bloomstarter.autoconfigure.FilterContexts.until;

/** Three real nodes that share the slots. */
final class RedisCluster implements AutoCloseable {

	final List<RedisServer> nodes = new ArrayList<>();

	final RedisClusterConfiguration address = new RedisClusterConfiguration();

	RedisCluster() throws IOException {
		for (int i = 0; i < 3; i++) {
			int bus = RedisServer.freePort();
			RedisServer node = new RedisServer("--cluster-enabled", "yes", "--cluster-port", String.valueOf(bus));
			int first = i * 16384 / 3;
			int last = (i + 1) * 16384 / 3 - 1;
			node.run((jedis) -> jedis.clusterAddSlotsRange(first, last));
			nodes.forEach((earlier) -> earlier.run((jedis) -> jedis.sendCommand(Protocol.Command.CLUSTER, "MEET",
					RedisServer.HOST, String.valueOf(node.port()), String.valueOf(bus))));
			nodes.add(node);
			address.clusterNode(RedisServer.HOST, node.port());
		}
		until(() -> nodes.stream().allMatch((node) -> node.call(Jedis::clusterInfo).contains("cluster_state:ok")));
	}

	RedisServer homeOf(String key) {
		return nodes.stream()
			.filter((node) -> !node.call((jedis) -> jedis.keys(key)).isEmpty())
			.findFirst()
			.orElseThrow();
	}

	RedisServer after(RedisServer node) {
		return nodes.get((nodes.indexOf(node) + 1) % nodes.size());
	}

	/** Moves a key's slot. */
	void move(String key, RedisServer from, RedisServer to) {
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

	@Override
	public void close() throws IOException {
		for (RedisServer node : nodes) {
			node.close();
		}
	}

}
