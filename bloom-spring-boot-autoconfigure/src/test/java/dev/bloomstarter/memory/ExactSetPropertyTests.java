package dev.bloomstarter.memory;

import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.CountingBloomFilter;
import dev.bloomstarter.HashAlgorithm;

import static org.assertj.core.api.Assertions.assertThat;

/** At a rate of 1e-12, a filter has to answer as an exact collection would. */
class ExactSetPropertyTests {

	@Property(tries = 200, seed = "1")
	void filterAnswersAsAnExactCollection(@ForAll BloomFilterType type, @ForAll HashAlgorithm hash, @ForAll long seed,
			@ForAll("steps") List<Step> steps) throws IOException {
		BloomFilter filter = Fixtures.build(type,
				Fixtures.sized((type == BloomFilterType.SCALABLE) ? 2 : 200, 1e-12)
					.hash(hash)
					.hashSeed(seed)
					.counterBits(16));
		Map<String, Integer> counts = new HashMap<>();
		for (Step step : steps) {
			String text = step.key().toString();
			int count = counts.getOrDefault(text, 0);
			assertThat(filter.mightContain(step.key())).isEqualTo(count > 0);
			if (step.action() == Action.RESTORE) {
				filter = Fixtures.restore(filter, new ManualClock());
			}
			else if (step.action() == Action.REMOVE && filter instanceof CountingBloomFilter counting) {
				assertThat(counting.estimatedCount(step.key())).isEqualTo(count);
				assertThat(counting.remove(step.key())).isEqualTo(count > 0);
				counts.put(text, Math.max(0, count - 1));
			}
			else {
				assertThat(filter.add(step.key())).isEqualTo(count == 0);
				counts.put(text, count + 1);
			}
		}
		for (Map.Entry<String, Integer> entry : counts.entrySet()) {
			assertThat(filter.mightContain(entry.getKey())).isEqualTo(entry.getValue() > 0);
		}
	}

	@Property(tries = 200, seed = "2")
	void windowedFilterKeepsAndForgetsOnTime(@ForAll("steps") List<Step> steps) throws IOException {
		ManualClock clock = new ManualClock();
		BloomFilter filter = Fixtures.sized(200, 1e-12).clock(clock).buildWindowed(Duration.ofSeconds(100));
		Map<String, Long> latestAdds = new HashMap<>();
		for (Step step : steps) {
			clock.advance(Duration.ofSeconds(step.seconds()));
			if (step.action() == Action.RESTORE) {
				filter = Fixtures.restore(filter, clock);
			}
			else {
				boolean present = filter.mightContain(step.key());
				assertThat(filter.add(step.key())).isNotEqualTo(present);
				latestAdds.put(step.key().toString(), clock.millis());
			}
			for (Map.Entry<String, Long> add : latestAdds.entrySet()) {
				long age = clock.millis() - add.getValue();
				assertThat(filter.mightContain(add.getKey()) ? age < 150_000 : age > 100_000).as("age %d", age)
					.isTrue();
			}
		}
	}

	@Property(tries = 200, seed = "3")
	void overfilledFilterStillHasEveryKey(@ForAll BloomFilterType type, @ForAll("steps") List<Step> steps)
			throws IOException {
		BloomFilter filter = Fixtures.build(type, 3, 0.3);
		List<Object> keys = steps.stream().map(Step::key).toList();
		filter.addAll(keys);
		assertThat(keys).allMatch(filter::mightContain)
			.allMatch(Fixtures.restore(filter, new ManualClock())::mightContain);
	}

	@Provide
	Arbitrary<List<Step>> steps() {
		Arbitrary<Integer> few = Arbitraries.integers().between(-5, 5);
		Arbitrary<Object> keys = Arbitraries.oneOf(few, few.map(String::valueOf), Arbitraries.longs(),
				Arbitraries.bigIntegers(), Arbitraries.strings().ofMaxLength(4), Arbitraries.strings().alpha());
		return Combinators.combine(Arbitraries.of(Action.class), keys, Arbitraries.integers().between(0, 170))
			.as(Step::new)
			.list()
			.ofMaxSize(80);
	}

	enum Action {

		ADD, REMOVE, RESTORE

	}

	record Step(Action action, Object key, int seconds) {
	}

}
