package dev.bloomstarter.sharedjournal;

import dev.bloomstarter.scenario.RedisCluster;
import dev.bloomstarter.scenario.RedisInstance;
import dev.bloomstarter.scenario.RedisServer;
import dev.bloomstarter.scenario.SharedJournalScenario;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.args.ClientType;
import redis.clients.jedis.params.ClientKillParams;

import org.springframework.data.redis.connection.RedisSentinelConfiguration;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;

import static dev.bloomstarter.scenario.FilterContexts.keys;
import static dev.bloomstarter.scenario.FilterContexts.until;

/** A journal behind Sentinel and in a cluster, with an instance on each client. */
class SharedJournalTopologyTests extends SharedJournalScenario {

	private static final String PATIENT = "bloom.redis.settle-time=1s";

	@Test
	void followsASentinelsFailover() throws Exception {
		RedisServer replica = closing(new RedisServer("--replicaof", RedisServer.HOST, String.valueOf(redis.port())));
		until(() -> replica.call(Jedis::info).contains("master_link_status:up"));
		RedisServer sentinel = closing(RedisServer.sentinelOf(redis));
		until(() -> sentinel.call((jedis) -> jedis.sentinelReplicas("primary"))
			.stream()
			.anyMatch((known) -> "ok".equals(known.get("master-link-status"))));
		RedisSentinelConfiguration address = new RedisSentinelConfiguration().master("primary")
			.sentinel(RedisServer.HOST, sentinel.port());
		RedisInstance lettuce = first(RedisInstance.lettuce(address), PATIENT);
		RedisInstance jedis = start(new JedisConnectionFactory(address), null, PATIENT);
		add(jedis, keys("replicated ", 100));
		redis.run((server) -> server.aclSetUser("default", "-psync", "-sync"));
		replica.run((server) -> server.clientKill(ClientKillParams.clientKillParams().type(ClientType.MASTER)));
		add(lettuce, keys("not replicated ", 100));
		redis.kill();
		assertRecovers(lettuce, jedis);
		add(jedis, keys("on the new primary ", 100));
		assertRecovers(lettuce, start(RedisInstance.lettuce(address), null, PATIENT));
	}

	@Test
	void followsItsSlotThroughACluster() throws Exception {
		RedisCluster cluster = closing(new RedisCluster());
		RedisInstance lettuce = first(RedisInstance.lettuce(cluster.address), PATIENT);
		RedisInstance jedis = start(new JedisConnectionFactory(cluster.address), null, PATIENT);
		add(jedis, keys("before ", 100));
		RedisServer home = cluster.homeOf(HEAD);
		RedisServer away = cluster.after(home);
		cluster.move(HEAD, home, away);
		add(lettuce, keys("after the move ", 100));
		assertRecovers(lettuce, jedis);
		away.run(Jedis::flushAll);
		assertRecovers(lettuce, jedis, start(RedisInstance.lettuce(cluster.address), null, PATIENT));
	}

}
