package dev.bloomstarter.sharedjournal;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;

import dev.bloomstarter.scenario.FilterContexts;
import dev.bloomstarter.scenario.RedisServer;
import dev.bloomstarter.scenario.Relay;
import dev.bloomstarter.scenario.Step;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import redis.clients.jedis.Jedis;

/** The fault run on one server, which each instance reaches by a link of its own. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "needs signals")
class SharedJournalFaultRunTests extends SharedJournalFaultRun {

	private final List<Relay> links = new ArrayList<>();

	@Override
	List<String> addresses() throws IOException {
		for (int instance = 0; instance < SharingFleet.SIZE; instance++) {
			links.add(closing(new Relay(redis.port())));
		}
		return links.stream().map((link) -> String.valueOf(link.port())).toList();
	}

	/**
	 * Harms an instance (0), the server while an instance is out (1), or the server twice
	 * (2) or once.
	 */
	@Override
	List<Object> harm(int round) throws Exception {
		int kind = round % 4;
		ServerFault server = anyOf(List.of(ServerFault.values()));
		InstanceFault own = anyOf(List.of(InstanceFault.values()));
		int victim = random.nextInt(SharingFleet.SIZE);
		List<Object> faults = (kind == 0) ? List.of(own) : (kind == 1) ? List.of(own, server) : List.of(server);
		announce(faults, victim);
		long began = System.nanoTime();
		if (faults.contains(own)) {
			harm(own, victim, () -> {
				if (faults.contains(server)) {
					harm(server);
				}
				pauseUpTo(5000);
			});
		}
		else {
			harm(server);
		}
		// A second loss, while the first is being made up for.
		if (kind == 2) {
			pauseUpTo(2500);
			harm(random.nextBoolean() ? ServerFault.FLUSH : ServerFault.RESTART_FROM_OLD_FILE);
		}
		fleet.awaitAllAnswering();
		if (kind == 1) {
			fleet.excuse(victim, began);
		}
		return faults;
	}

	private void harm(InstanceFault fault, int victim, Step meanwhile) throws Exception {
		switch (fault) {
			case FROZEN_INSTANCE -> whileFrozen(victim, meanwhile);
			case CUT_LINK -> {
				links.get(victim).cut();
				meanwhile.run();
				links.get(victim).mend();
			}
			case KILL -> whileDead(victim, meanwhile);
		}
	}

	private void harm(ServerFault fault) throws Exception {
		switch (fault) {
			case DELETED_KEY -> {
				String key = keyOf(anyOf(SharingFleet.FILTERS), anyOf(List.of("head", "entries", "snapshot")));
				redis.run((jedis) -> jedis.del(key));
			}
			case FLUSH -> redis.run(Jedis::flushAll);
			case SCRIPT_FLUSH -> redis.run(Jedis::scriptFlush);
			case RESTART_FROM_OLD_FILE -> {
				if (random.nextBoolean()) {
					redis.run(Jedis::save);
					pauseUpTo(1000);
				}
				redis.kill();
				pauseUpTo(3000);
				redis.start();
			}
			case FAILOVER -> failOver();
			case FROZEN_SERVER -> {
				redis.freeze();
				pauseUpTo(4000);
				redis.thaw();
			}
			case DEMOTION -> {
				try (ServerSocket nobody = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
					redis.run((jedis) -> jedis.replicaof(RedisServer.HOST, nobody.getLocalPort()));
					pauseUpTo(2000);
					redis.run(Jedis::replicaofNoOne);
				}
			}
			case OUT_OF_MEMORY -> {
				redis.run((jedis) -> jedis.configSet("maxmemory", "1"));
				pauseUpTo(2000);
				redis.run((jedis) -> jedis.configSet("maxmemory", "0"));
			}
		}
	}

	private void failOver() throws Exception {
		RedisServer replica = closing(new RedisServer());
		replica.run((jedis) -> jedis.replicaof(RedisServer.HOST, redis.port()));
		FilterContexts.until(() -> replica.call(Jedis::info).contains("master_link_status:up"));
		pauseUpTo(3000);
		replica.run(Jedis::replicaofNoOne);
		pauseUpTo(3000);
		redis.kill();
		replica.takeOver(redis);
		redis = replica;
	}

	private enum ServerFault {

		DELETED_KEY, FLUSH, SCRIPT_FLUSH, RESTART_FROM_OLD_FILE, FAILOVER, FROZEN_SERVER, DEMOTION, OUT_OF_MEMORY

	}

	private enum InstanceFault {

		FROZEN_INSTANCE, CUT_LINK, KILL

	}

}
