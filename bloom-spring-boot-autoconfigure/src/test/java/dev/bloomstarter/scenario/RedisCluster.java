package dev.bloomstarter.scenario;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

import redis.clients.jedis.Jedis;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisMovedDataException;
import redis.clients.jedis.params.MigrateParams;
import redis.clients.jedis.util.SafeEncoder;

import org.springframework.data.redis.connection.RedisClusterConfiguration;

import static dev.bloomstarter.scenario.FilterContexts.until;

/** Three real nodes that share the slots. */
public final class RedisCluster implements AutoCloseable {

	public final List<RedisServer> nodes = new ArrayList<>();

	public final RedisClusterConfiguration address = new RedisClusterConfiguration();

	public RedisCluster() throws IOException {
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
		awaitAgreement();
	}

	/** Waits until every node serves, and all have the same owner for each slot. */
	public void awaitAgreement() {
		until(() -> nodes.stream().allMatch((node) -> node.call(Jedis::clusterInfo).contains("cluster_state:ok"))
				&& nodes.stream().map(RedisCluster::slotsKnownTo).distinct().count() == 1);
	}

	private static String slotsKnownTo(RedisServer node) {
		return node.call((jedis) -> SafeEncoder.encodeObject(jedis.sendCommand(Protocol.Command.CLUSTER, "SLOTS")))
			.toString();
	}

	/** Returns the node that has a key's slot. */
	public RedisServer homeOf(String key) {
		try {
			nodes.get(0).run((jedis) -> jedis.exists(key));
			return nodes.get(0);
		}
		catch (JedisMovedDataException ex) {
			return nodes.stream().filter((node) -> node.port() == ex.getTargetNode().getPort()).findAny().orElseThrow();
		}
	}

	public RedisServer after(RedisServer node) {
		return nodes.get((nodes.indexOf(node) + 1) % nodes.size());
	}

	/** Moves a key's slot. */
	public void move(String key, RedisServer from, RedisServer to) throws Exception {
		move(key, from, to, 100, () -> {
		});
	}

	/** Moves a key's slot one key at a time, with a step before each. */
	public void move(String key, RedisServer from, RedisServer to, Step beforeEachKey) throws Exception {
		move(key, from, to, 1, beforeEachKey);
	}

	private void move(String key, RedisServer from, RedisServer to, int keysAtOnce, Step beforeEach) throws Exception {
		int slot = from.call((jedis) -> (int) jedis.clusterKeySlot(key));
		String target = to.call(Jedis::clusterMyId);
		to.run((jedis) -> jedis.clusterSetSlotImporting(slot, from.call(Jedis::clusterMyId)));
		from.run((jedis) -> jedis.clusterSetSlotMigrating(slot, target));
		while (from.call((jedis) -> jedis.clusterCountKeysInSlot(slot)) > 0) {
			String[] next = from.call((jedis) -> jedis.clusterGetKeysInSlot(slot, keysAtOnce)).toArray(String[]::new);
			beforeEach.run();
			from.run((jedis) -> jedis.migrate(RedisServer.HOST, to.port(), 0, 10_000, new MigrateParams(), next));
		}
		Stream.of(to, from).forEach((node) -> node.run((jedis) -> jedis.clusterSetSlotNode(slot, target)));
		awaitAgreement();
	}

	@Override
	public void close() throws IOException {
		for (RedisServer node : nodes) {
			node.close();
		}
	}

}
