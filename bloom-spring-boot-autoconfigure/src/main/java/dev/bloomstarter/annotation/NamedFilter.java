package dev.bloomstarter.annotation;

import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterAudit;

/**
 * A filter that annotations refer to, and what its guards have seen.
 *
 * @param bypassed whether the caller may see rows that the filter cannot know of
 */
record NamedFilter(BloomFilter filter, BooleanSupplier ready, BooleanSupplier bypassed, BloomFilterAudit audit,
		SeenKeys seen, Counts counts) {

	record Counts(LongAdder spared, LongAdder falsePositives, LongAdder audited, LongAdder falseNegatives,
			LongAdder repeatsSkipped) {

		Counts() {
			this(new LongAdder(), new LongAdder(), new LongAdder(), new LongAdder(), new LongAdder());
		}

	}

}
