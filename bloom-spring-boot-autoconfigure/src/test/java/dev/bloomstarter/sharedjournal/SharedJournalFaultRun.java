package dev.bloomstarter.sharedjournal;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.IntPredicate;

import dev.bloomstarter.FaultRunLength;
import dev.bloomstarter.scenario.RedisScenario;
import dev.bloomstarter.scenario.Step;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Three instances in processes of their own share a filter of each type through faults in
 * a seeded order. {@code -Dfaults.seed} and {@code -Dfaults.minutes} vary the long run.
 */
abstract class SharedJournalFaultRun extends RedisScenario {

	@TempDir
	Path directory;

	Random random;

	SharingFleet fleet;

	/** Returns the address by which each instance reaches Redis. */
	abstract List<String> addresses() throws IOException;

	/** Plays one round, waits for the fleet to recover, and returns its faults. */
	abstract List<Object> harm(int round) throws Exception;

	@Test
	void aFewFaults() throws Exception {
		run(1, 20_000, (rounds) -> rounds < 3);
	}

	@Test
	@Tag("slow")
	void halfAnHourOfFaults() throws Exception {
		run(Long.getLong("faults.seed", 2), 200_000, FaultRunLength.orMinutes(30));
	}

	private void run(long seed, int capacity, IntPredicate goesOn) throws Exception {
		random = new Random(seed);
		fleet = closing(new SharingFleet(directory, addresses(), capacity));
		fleet.begin(seed);
		Map<String, Integer> counts = new TreeMap<>();
		for (int round = 0; goesOn.test(round); round++) {
			pauseUpTo(2000);
			harm(round).forEach((fault) -> counts.merge(fault.toString(), 1, Integer::sum));
		}
		SharedHistory history = fleet.finish();
		System.out.println("Fault run: " + counts + "; " + history);
		history.verify();
	}

	void announce(List<Object> faults, int victim) {
		System.out.println(Instant.now() + " " + faults + ", instance " + victim);
	}

	void whileFrozen(int victim, Step meanwhile) throws Exception {
		fleet.instance(victim).signal("STOP");
		meanwhile.run();
		fleet.instance(victim).signal("CONT");
	}

	void whileDead(int victim, Step meanwhile) throws Exception {
		fleet.instance(victim).close();
		meanwhile.run();
		fleet.start(victim);
	}

	static String keyOf(String filter, String part) {
		return "bloom:{" + filter + ":journal}:" + part;
	}

	<T> T anyOf(List<T> choices) {
		return choices.get(random.nextInt(choices.size()));
	}

	// How long a fault lasts; nothing is waited for.
	void pauseUpTo(int millis) throws InterruptedException {
		TimeUnit.MILLISECONDS.sleep(random.nextInt(millis));
	}

}
