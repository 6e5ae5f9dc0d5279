package dev.bloomstarter.internal.bean;

import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterStats;
import dev.bloomstarter.internal.settings.ShapeSettings;
import dev.bloomstarter.internal.support.FilterPart;
import dev.bloomstarter.internal.support.Findings;
import dev.bloomstarter.memory.BloomFilterBuilder;
import org.jspecify.annotations.Nullable;

/** How far {@code @BloomOnce} may rely on one filter's "maybe". */
public final class EventTrust implements FilterPart {

	private static final double NEGLIGIBLE_RATE = 1e-6;

	private final BloomFilter filter;

	private final double highestRate;

	private final Set<String> problems = new ConcurrentSkipListSet<>();

	private volatile boolean used;

	/**
	 * Takes the rate that the user has stated, if any. A stored filter's own rate is no
	 * such statement.
	 */
	EventTrust(BloomFilter filter, @Nullable Double statedRate) {
		this.filter = filter;
		highestRate = Math.max(NEGLIGIBLE_RATE,
				2 * Objects.requireNonNullElse(statedRate, ShapeSettings.RATE_FOR_EVENTS));
	}

	/**
	 * Returns the trust in a filter that the application has built, where only the
	 * builder's default is not stated.
	 */
	public static EventTrust ofOwn(BloomFilter filter) {
		double rate = filter.stats().falsePositiveProbability();
		return new EventTrust(filter,
				(rate != BloomFilterBuilder.DEFAULT_FALSE_POSITIVE_PROBABILITY) ? Double.valueOf(rate) : null);
	}

	/** Hears that a {@code @BloomOnce} relies on it. */
	void use() {
		used = true;
	}

	public boolean isTooFull() {
		BloomFilterStats stats = filter.stats();
		double rate = stats.estimatedFalsePositiveProbability();
		return rate > highestRate || (rate > NEGLIGIBLE_RATE && highestRate >= 1 && stats.isOverCapacity());
	}

	/**
	 * Takes a fault in a method's set-up, which lasts until a restart, and returns
	 * whether it is new.
	 */
	public boolean degrade(String problem) {
		return problems.add(problem);
	}

	@Override
	public void report(Findings findings) {
		problems.forEach(findings::degrade);
		if (used && isTooFull()) {
			findings.degrade(
					"It errs too often for @BloomOnce, so repeats run unless confirm stops them. Raise expected-insertions, and set false-positive-probability if the filter was stored with another.");
		}
	}

}
