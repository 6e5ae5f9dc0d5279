package dev.bloomstarter.snapshots;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;

import dev.bloomstarter.scenario.BackendScenario;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;

import static dev.bloomstarter.scenario.FilterContexts.assertHolds;
import static dev.bloomstarter.scenario.FilterContexts.filter;
import static dev.bloomstarter.scenario.FilterContexts.keys;
import static dev.bloomstarter.scenario.FilterContexts.status;
import static dev.bloomstarter.scenario.FilterContexts.with;
import static dev.bloomstarter.scenario.Observations.assertAbsent;
import static dev.bloomstarter.scenario.Observations.assertDegraded;
import static dev.bloomstarter.scenario.Observations.assertUp;
import static dev.bloomstarter.scenario.Observations.eventually;
import static dev.bloomstarter.scenario.Observations.throughout;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * A windowed filter through a change of size and a jump of its clock. Time moves in steps
 * of a tenth of a window, and each step adds a key.
 */
class WindowedRestartTests extends BackendScenario {

	private static final int WINDOW = 10;

	private static final Duration STEP = Duration.ofMinutes(6);

	private static final Instant START = Instant.parse("2030-01-01T00:07:00Z");

	private volatile Instant now = START;

	@ParameterizedTest
	@ValueSource(ints = { 2 * WINDOW, 3 })
	void aHigherCapacityIsInForceWithinTwoWindows(int stepsBetweenRestarts) {
		with(windowed(), "expected-insertions=1000").run((context) -> step(context, 0));
		ApplicationContextRunner larger = with(windowed(), "expected-insertions=20000");
		for (int first = 1; first <= 2 * WINDOW; first += stepsBetweenRestarts) {
			IntStream steps = IntStream.range(first, Math.min(first + stepsBetweenRestarts, 2 * WINDOW + 1));
			larger.run((context) -> steps.forEach((step) -> {
				step(context, step);
				if (step == WINDOW - 1) {
					// Work in the background gets the time to drop keys too early.
					throughout(Duration.ofMillis(1200), () -> assertKeepsAWindow(context, step));
				}
				if (step == 2 * WINDOW) {
					eventually(() -> assertResized(context));
					assertKeepsAWindow(context, step);
				}
			}));
		}
		larger.run((context) -> {
			assertResized(context);
			IntStream.rangeClosed(2 * WINDOW + 1, 4 * WINDOW).forEach((step) -> step(context, step));
		});
	}

	@ParameterizedTest
	@ValueSource(ints = { 0, 5, 3 * WINDOW })
	void expiryResumesAfterTheClockJumpsAheadAndBack(int stepsBeforeRestart) {
		windowed().run((context) -> {
			filter(context).add("before the jump");
			now = START.plus(Duration.ofDays(365));
			filter(context).add("a year ahead");
			IntStream.range(0, stepsBeforeRestart).forEach((step) -> step(context, step));
		});
		windowed().run((context) -> IntStream.rangeClosed(stepsBeforeRestart, 4 * WINDOW)
			.forEach((step) -> step(context, step)));
	}

	@ParameterizedTest
	@ValueSource(booleans = { false, true })
	void healthReportsAJumpBackForTwoWindows(boolean acrossARestart) {
		windowed().run((context) -> {
			filter(context).add("before the jump");
			assertUp(context);
			now = START.plus(Duration.ofDays(365));
			filter(context).add("a year ahead");
			if (!acrossARestart) {
				assertReportsTheJump(context);
			}
		});
		if (acrossARestart) {
			now = START;
			windowed().run(this::assertReportsTheJump);
		}
	}

	private void assertReportsTheJump(ApplicationContext context) {
		step(context, 0);
		eventually(() -> assertDegraded(context, "clock"));
		IntStream.rangeClosed(1, 2 * WINDOW + 1).forEach((step) -> step(context, step));
		eventually(() -> assertUp(context));
	}

	private ApplicationContextRunner windowed() {
		InstantSource time = () -> now;
		return savedOn(Backend.MEMORY, "type=windowed", "window=1h").withBean(Clock.class,
				() -> time.withZone(ZoneOffset.UTC));
	}

	private void step(ApplicationContext context, int step) {
		now = START.plus(STEP.multipliedBy(step));
		assertThat(filter(context).add("step " + step)).isTrue();
		assertKeepsAWindow(context, step);
	}

	private static void assertKeepsAWindow(ApplicationContext context, int step) {
		List<String> added = keys("step ", step + 1);
		assertHolds(filter(context), added.subList(Math.max(0, added.size() - WINDOW), added.size()));
		assertAbsent(filter(context), added.subList(0, Math.max(0, added.size() - 2 * WINDOW)));
	}

	private static void assertResized(ApplicationContext context) {
		assertThat(status(context).stats().expectedInsertions()).isEqualTo(20_000);
		assertThat(status(context).warnings()).isEmpty();
	}

}
