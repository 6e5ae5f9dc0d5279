package dev.bloomstarter.memory;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.WritePause;
import dev.bloomstarter.internal.core.WriteGuard;
import dev.bloomstarter.internal.hash.Layout;

import static org.assertj.core.api.Assertions.assertThat;

class WindowedFilterTests {

	private static final Duration WINDOW = Fixtures.WINDOW;

	private static final Duration HALF = WINDOW.dividedBy(2);

	private final ManualClock clock = new ManualClock();

	private final BloomFilter filter = Fixtures.sized(1_000, 1e-9).clock(clock).buildWindowed(WINDOW);

	@ParameterizedTest
	@ValueSource(ints = { 10, 11, 25, 64 })
	void keyLastsAWindowAndIsGoneAfterOneAndAHalf(int windowMillis) {
		BloomFilter brief = Fixtures.sized(1_000, 1e-9).clock(clock).buildWindowed(Duration.ofMillis(windowMillis));
		// Each key is the millisecond of its add.
		for (long now = 0; now < 10L * windowMillis; now++) {
			assertThat(brief.add(now)).isTrue();
			long oldestKept = Math.max(0, now - windowMillis);
			assertThat(Fixtures.found(brief, oldestKept, now + 1)).isEqualTo(now + 1 - oldestKept);
			assertThat(Fixtures.found(brief, 0, now + 1 - (long) Math.ceil(1.5 * windowMillis))).isZero();
			clock.advance(Duration.ofMillis(1));
		}
	}

	@Test
	void addRenewsAKeyAndALookupDoesNot() {
		filter.addAll(List.of("renewed", "read"));
		clock.advance(WINDOW);
		assertThat(filter.add("renewed")).isFalse();
		assertThat(filter.mightContain("read")).isTrue();
		clock.advance(WINDOW);
		assertThat(filter.mightContainEach(List.of("renewed", "read"))).containsExactly(true, false);
		assertThat(filter.add("read")).isTrue();
	}

	@ParameterizedTest
	@ValueSource(ints = { 3, 4, 5, 6, 3_000 })
	void timePassesWhileIdleAndWhileDown(int halves) throws IOException {
		byte[] snapshot = Fixtures.save(Fixtures.fill(filter, 0, 1_000));
		clock.advance(HALF.multipliedBy(halves));
		for (BloomFilter each : List.of(filter,
				Fixtures.loader().clock(clock).load(new ByteArrayInputStream(snapshot)))) {
			assertThat(Fixtures.found(each, 0, 1_000)).isZero();
			assertThat(each.stats().fillRatio()).isZero();
			Fixtures.fill(each, 1_000, 1_001);
			assertThat(Fixtures.found(each, 0, 2_000)).isEqualTo(1);
			assertThat(Fixtures.found(Fixtures.restore(each, clock), 0, 2_000)).isEqualTo(1);
		}
	}

	@Test
	void snapshotKeepsTheAgeOfEachKey() throws IOException {
		for (int half = 0; half < 3; half++) {
			clock.advance(HALF);
			Fixtures.fill(filter, half * 100L, half * 100L + 100);
		}
		BloomFilter restored = Fixtures.restore(filter, clock);
		for (long oldest = 0; oldest <= 300; oldest += 100) {
			assertThat(Fixtures.found(restored, 0, oldest)).isZero();
			assertThat(Fixtures.found(restored, oldest, 300)).isEqualTo(300 - oldest);
			clock.advance(HALF);
		}
	}

	@Test
	void clockThatStepsBackLosesNoKey() throws IOException {
		Fixtures.fill(filter, 0, 100);
		for (int step = 1; step <= 8; step++) {
			clock.advance(HALF.negated());
			Fixtures.fill(filter, step * 100L, step * 100L + 100);
		}
		assertThat(Fixtures.found(filter, 0, 2_000)).isEqualTo(900);
		assertThat(Fixtures.found(Fixtures.fill(Fixtures.restore(filter, clock), 900, 1_000), 0, 2_000))
			.isEqualTo(1_000);
		clock.advance(HALF.multipliedBy(8).plus(WINDOW));
		assertThat(Fixtures.found(filter, 0, 2_000)).isEqualTo(900);
		clock.advance(HALF);
		assertThat(Fixtures.found(filter, 0, 2_000)).isZero();
	}

	@Test
	void addThatWaitedOutAPauseLastsAWindowFromItsReturn() throws Exception {
		Task<Boolean> add;
		try (WritePause pause = filter.pauseWrites()) {
			add = Task.start(() -> filter.add("late")).parked();
			clock.advance(WINDOW.multipliedBy(2));
		}
		assertThat(add.result()).isTrue();
		clock.advance(WINDOW);
		assertThat(filter.mightContain("late")).isTrue();
	}

	@Test
	void rateAndMemoryHoldOverAHundredWindows() {
		BloomFilter events = Fixtures.sized(5_000, 0.01).clock(clock).buildWindowed(WINDOW);
		long bytes = events.stats().memoryBytes();
		for (long half = 0; half < 200; half++) {
			clock.advance(HALF);
			Fixtures.fill(events, half * 2_500, half * 2_500 + 2_500);
			assertThat(Fixtures.found(events, -5_000, 0)).isLessThanOrEqualTo(50);
			assertThat(events.stats().memoryBytes()).isEqualTo(bytes);
		}
		assertThat(Fixtures.found(events, 492_500, 500_000)).isEqualTo(7_500);
		assertThat(events.stats().parts()).hasSize(3)
			.allSatisfy((generation) -> assertThat(generation.estimatedInsertions()).isBetween(2_400L, 2_600L));
	}

	@Test
	void rateHoldsWhenEachWindowsKeysComeInOneBurst() {
		BloomFilter events = Fixtures.sized(100_000, 0.01).clock(clock).buildWindowed(WINDOW);
		Fixtures.fill(events, 0, 100_000);
		clock.advance(WINDOW);
		Fixtures.fill(events, 100_000, 200_000);
		assertThat(Fixtures.found(events, 0, 200_000)).isEqualTo(200_000);
		assertThat(Fixtures.found(events, -1_000_000, 0)).isLessThanOrEqualTo(10_000);
	}

	@Test
	void addClearsOnlyItsOwnStretchOfAnExpiredGeneration() {
		Bits bits = new Bits(new Layout(1_000, 2, 256));
		Generation generation = new Generation(bits, new WriteGuard(bits.stretches()), 0);
		long[] hashes = new SplittableRandom(1).longs(10_000).toArray();
		for (long hash : hashes) {
			generation.add(bits.layout.segment(hash), hash, 0, 0);
		}
		generation.add(bits.layout.segment(1), 1, 0, 3);
		assertThat(Arrays.stream(hashes).filter((hash) -> bits.contains(hash, 0)).count()).isBetween(9_950L, 9_999L);
		assertThat(Arrays.stream(hashes).filter((hash) -> generation.holds(hash, 0, 1)).count()).isZero();
	}

}
