package dev.bloomstarter.sharedjournal;

import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;

import dev.bloomstarter.scenario.RedisCluster;
import dev.bloomstarter.scenario.RedisServer;
import dev.bloomstarter.scenario.Step;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import redis.clients.jedis.Jedis;

import static org.assertj.core.api.Assertions.assertThat;

/** The fault run on a cluster, with two instances on Lettuce and one on Jedis. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "needs signals")
class SharedJournalClusterFaultRunTests extends SharedJournalFaultRun {

	private static final int ON_JEDIS = 2;

	private RedisCluster cluster;

	@Override
	List<String> addresses() throws IOException {
		cluster = closing(new RedisCluster());
		String ports = cluster.nodes.stream().map((node) -> "" + node.port()).collect(Collectors.joining(","));
		return List.of(ports, ports, SharingInstance.JEDIS + ports);
	}

	/** Harms the node of one filter, in every third round while an instance is out. */
	@Override
	List<Object> harm(int round) throws Exception {
		// The three kinds of move come first, so that the short run has them.
		Fault fault = (round < 3) ? Fault.values()[round] : anyOf(List.of(Fault.values()));
		String head = keyOf(anyOf(SharingFleet.FILTERS), "head");
		int victim = random.nextInt(SharingFleet.SIZE);
		Outage outage = (round % 3 == 1) ? anyOf(List.of(Outage.values())) : null;
		List<Object> faults = (outage != null) ? List.of(outage, fault) : List.of(fault);
		announce(faults, victim);
		long began = System.nanoTime();
		if (outage != null) {
			harm(outage, victim, head, fault);
		}
		else {
			harm(fault, head);
		}
		fleet.awaitAllAnswering();
		if (outage != null) {
			fleet.excuse(victim, began);
		}
		return faults;
	}

	private void harm(Outage outage, int victim, String head, Fault fault) throws Exception {
		Step meanwhile = () -> {
			harm(fault, head);
			pauseUpTo(5000);
		};
		switch (outage) {
			case FROZEN_INSTANCE -> whileFrozen(victim, meanwhile);
			case KILL -> whileDead(victim, meanwhile);
			case START_WHILE_DOWN -> {
				fleet.instance(victim).close();
				meanwhile.run();
				startWhileDown(victim);
			}
		}
	}

	private void startWhileDown(int victim) throws IOException {
		// Spring's factory for Jedis does not start unless it reaches a node.
		List<RedisServer> down = (victim == ON_JEDIS) ? List.of(cluster.homeOf(keyOf("standard", "head")))
				: cluster.nodes;
		down.forEach((node) -> node.run(Jedis::save));
		down.forEach(RedisServer::kill);
		fleet.start(victim);
		assertThat(fleet.instance(victim).ask("find standard missing")).as("an unready answer").isEqualTo("1");
		for (RedisServer node : down) {
			node.start();
		}
		cluster.awaitAgreement();
	}

	private void harm(Fault fault, String head) throws Exception {
		RedisServer home = cluster.homeOf(head);
		RedisServer away = cluster.after(home);
		switch (fault) {
			case SLOT_MOVE -> cluster.move(head, home, away);
			case SLOW_SLOT_MOVE -> cluster.move(head, home, away, () -> pauseUpTo(1000));
			case SLOT_MOVE_AND_BACK -> {
				cluster.move(head, home, away);
				pauseUpTo(1000);
				cluster.move(head, away, home);
			}
			case FLUSH -> home.run(Jedis::flushAll);
			case RESTART_FROM_OLD_FILE -> {
				home.run(Jedis::save);
				pauseUpTo(1000);
				home.kill();
				pauseUpTo(3000);
				home.start();
				cluster.awaitAgreement();
			}
			case FROZEN_SERVER -> {
				home.freeze();
				pauseUpTo(4000);
				home.thaw();
			}
		}
	}

	private enum Fault {

		SLOT_MOVE, SLOW_SLOT_MOVE, SLOT_MOVE_AND_BACK, FLUSH, RESTART_FROM_OLD_FILE, FROZEN_SERVER

	}

	private enum Outage {

		FROZEN_INSTANCE, KILL, START_WHILE_DOWN

	}

}
