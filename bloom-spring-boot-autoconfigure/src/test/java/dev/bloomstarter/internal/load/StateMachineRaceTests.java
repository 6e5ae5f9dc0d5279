package dev.bloomstarter.internal.load;

import java.util.Map;

import dev.bloomstarter.internal.core.HashedBloomFilter;
import dev.bloomstarter.internal.load.StateMachine.Event;
import dev.bloomstarter.internal.load.StateMachine.Phase;
import dev.bloomstarter.memory.BloomFilters;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * The machine under races, against itself on one thread. An event moves {@code trusted}
 * before {@code phase}, so a thread here reads them in the opposite order.
 */
@Tag(Race.TAG)
class StateMachineRaceTests {

	@Test
	void racingCallsActAsIfOneCameAfterTheOther() {
		Race swapAndSuspension = Race.given()
			.thread("serve new")
			.thread("fire SUSPEND", "trusted")
			.then("phase", "trusted");
		Race endOfALoadAndSuspension = Race.given("fire FIND_KEYS_MISSING")
			.thread("fire COMPLETE")
			.thread("fire SUSPEND", "trusted")
			.then("phase", "trusted");
		Race swapAndRecovery = Race.given("fire FAIL").thread("serve new").thread("fire COMPLETE").then("trusted");
		Race twoDoubts = Race.given().thread("fire CALL_FAILED").thread("fire CALL_FAILED").then("phase", "trusted");
		Race readerAndSuspension = Race.given().thread("fire SUSPEND", "fire RESUME").thread("phase", "trusted");
		Race.check(Machine.class, Machine.class, 100, swapAndSuspension, endOfALoadAndSuspension, swapAndRecovery,
				twoDoubts, readerAndSuspension);
	}

	/** A machine that is ready, and serves the old filter. */
	public static class Machine {

		private static final Map<String, HashedBloomFilter> FILTERS = Map.of("old", newFilter(), "new", newFilter());

		private final StateMachine machine = new StateMachine("Bloom filter 'test'", Phase.COMPLETE);

		public Machine() {
			machine.serve(FILTERS.get("old"));
		}

		public boolean fire(String event) {
			return machine.fire(Event.valueOf(event), event.equals("COMPLETE") ? null : event);
		}

		public void serve(String filter) {
			machine.serve(FILTERS.get(filter));
		}

		public String phase() {
			Phase phase = machine.phase();
			return phase.state() + " after " + phase.reason();
		}

		public String trusted() {
			HashedBloomFilter trusted = machine.trusted();
			return (trusted == null) ? "none" : FILTERS.get("old").equals(trusted) ? "old" : "new";
		}

		private static HashedBloomFilter newFilter() {
			return (HashedBloomFilter) BloomFilters.builder().expectedInsertions(10).build();
		}

	}

}
