package dev.bloomstarter.internal.load;

import java.util.List;
import java.util.stream.Stream;

import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.internal.core.HashedBloomFilter;
import dev.bloomstarter.internal.load.StateMachine.Event;
import dev.bloomstarter.internal.load.StateMachine.Phase;
import dev.bloomstarter.memory.BloomFilters;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

import static dev.bloomstarter.BloomFilterState.READY;
import static dev.bloomstarter.BloomFilterState.SUSPENDED;
import static org.assertj.core.api.Assertions.assertThat;

class StateMachineTests {

	// Where each event leads from the state that heads the column; "-" if it is ignored.
	private static final String TABLE = """
			event              READY        LOADING      UNAVAILABLE  SUSPENDED
			FIND_KEYS_MISSING  LOADING      LOADING      LOADING      -
			COMPLETE           READY        READY        READY        -
			FAIL               UNAVAILABLE  UNAVAILABLE  UNAVAILABLE  -
			CALL_FAILED              UNAVAILABLE  -            -            -
			SUSPEND            SUSPENDED    SUSPENDED    SUSPENDED    SUSPENDED
			RESUME             -            -            -            LOADING
			""";

	private final HashedBloomFilter filter = newFilter();

	@ParameterizedTest
	@MethodSource("everyStateAndEvent")
	void anEventLeadsWhereTheTableSays(BloomFilterState from, Event event) {
		StateMachine machine = machineIn(from);
		machine.serve(filter);
		String cell = cell(from, event);
		boolean heeded = !cell.equals("-");
		Phase expected = heeded ? phase(BloomFilterState.valueOf(cell), "the new reason") : machine.phase();

		assertThat(machine.fire(event, (event == Event.COMPLETE) ? null : "the new reason")).isEqualTo(heeded);

		assertThat(machine.phase()).isEqualTo(expected);
		assertThat(Stream.of(BloomFilterState.values()).filter(machine::is)).containsExactly(expected.state());
		assertThat(machine.trusted()).isSameAs((expected.state() == READY) ? filter : null);
	}

	@ParameterizedTest
	@EnumSource
	void aNewFilterIsTrustedOnlyOnceTheStateIsReady(BloomFilterState state) {
		StateMachine machine = machineIn(state);
		machine.serve(newFilter());
		machine.serve(filter);
		assertThat(machine.phase()).isEqualTo(phase(state, "the old reason"));
		assertThat(machine.trusted()).isSameAs((state == READY) ? filter : null);

		machine.fire(Event.RESUME, "it was resumed");
		machine.fire(Event.COMPLETE, null);
		assertThat(machine.trusted()).isSameAs(filter);
	}

	@ParameterizedTest
	@EnumSource
	void aSuspensionGivesItsOwnReason(BloomFilterState state) {
		StateMachine machine = machineIn(state);
		machine.serve(filter);
		machine.suspend();
		assertThat(machine.phase()).isEqualTo(new Phase(SUSPENDED, "it is suspended until it is resumed"));
		assertThat(machine.trusted()).isNull();
	}

	@Test
	void aFilterThatIsNotOnTheHeapIsNeverTrusted() {
		StateMachine machine = machineIn(BloomFilterState.LOADING);
		machine.fire(Event.COMPLETE, null);
		assertThat(machine.is(READY)).isTrue();
		assertThat(machine.trusted()).isNull();
	}

	// From the enums, so that a state or an event that the table lacks fails.
	static Stream<Arguments> everyStateAndEvent() {
		return Stream.of(BloomFilterState.values())
			.flatMap((state) -> Stream.of(Event.values()).map((event) -> Arguments.of(state, event)));
	}

	private static String cell(BloomFilterState from, Event event) {
		List<List<String>> rows = TABLE.lines().map((line) -> List.of(line.split(" +", -1))).toList();
		List<String> row = rows.stream().filter((each) -> each.get(0).equals(event.name())).findFirst().orElseThrow();
		return row.get(rows.get(0).indexOf(from.name()));
	}

	private static StateMachine machineIn(BloomFilterState state) {
		return new StateMachine("Bloom filter 'test'", phase(state, "the old reason"));
	}

	private static Phase phase(BloomFilterState state, String reasonIfUnready) {
		return new Phase(state, (state == READY) ? null : reasonIfUnready);
	}

	private static HashedBloomFilter newFilter() {
		return (HashedBloomFilter) BloomFilters.builder().expectedInsertions(10).build();
	}

}
