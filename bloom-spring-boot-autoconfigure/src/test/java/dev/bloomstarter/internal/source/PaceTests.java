package dev.bloomstarter.internal.source;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.LongStream;

import org.junit.jupiter.api.Test;

import static org.assertj.core.api.Assertions.assertThat;

class PaceTests {

	private static final long MILLI = 1_000_000;

	private final ReadBudget budget = new ReadBudget();

	private static Pace usual() {
		return new Pace(Duration.ofSeconds(1), Duration.ofSeconds(5));
	}

	@Test
	void aStallCostsNothingButAQueryThatStaysSlowDoes() {
		Pace pace = usual();
		pace.spent(budget, MILLI, 0);
		pace.spent(budget, 8000 * MILLI, 0);
		assertThat(pace.rest()).isLessThan(Duration.ofSeconds(1));
		assertThat(pace.overload()).isNull();
		pace.spent(budget, 8000 * MILLI, 0);
		assertThat(pace.rest()).isGreaterThan(Duration.ofSeconds(72));
		assertThat(pace.overload()).isEqualTo(Duration.ofSeconds(8));
		assertThat(pace.mayRead()).isFalse();
		pace.spent(budget, 8000 * MILLI, 0);
		assertThat(pace.rest()).isGreaterThan(Duration.ofSeconds(144));
		pace.spent(budget, MILLI, 0);
		assertThat(pace.overload()).isNull();
	}

	@Test
	void filtersShareATenthAndExpensiveOnesCostCheapOnesNothing() {
		Map<Pace, Long> costs = new LinkedHashMap<>();
		LongStream.of(1, 1, 2, 30, 100, 300, 900, 5000).forEach((millis) -> costs.put(usual(), millis * MILLI));
		for (int round = 0; round < 2; round++) {
			costs.forEach((pace, cost) -> pace.spent(budget, cost, 1_000_000));
		}
		double used = costs.entrySet()
			.stream()
			.mapToDouble((each) -> each.getValue()
					/ (each.getValue() + Math.max(1e9, (double) each.getKey().rest().toNanos())))
			.sum();
		assertThat(used).isBetween(0.03, 0.1);
		assertThat(costs.keySet()).map((pace) -> pace.overload() != null)
			.containsExactly(false, false, false, false, true, true, true, true);
	}

	@Test
	void selfChecksTakeTurnsAndRest() {
		assertThat(budget.isTurnOf("first")).isTrue();
		assertThat(budget.isTurnOf("second")).isFalse();
		budget.endTurn("first", Duration.ZERO);
		assertThat(budget.isTurnOf("first")).isFalse();
		assertThat(budget.isTurnOf("second")).isTrue();
		budget.endTurn("second", Duration.ofSeconds(1));
		assertThat(budget.isTurnOf("first")).isFalse();
	}

}
