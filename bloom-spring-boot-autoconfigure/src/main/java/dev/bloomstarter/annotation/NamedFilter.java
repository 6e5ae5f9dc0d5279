package dev.bloomstarter.annotation;

import java.util.concurrent.Executor;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterAudit;
import dev.bloomstarter.internal.core.AsyncFilterAccess;
import dev.bloomstarter.internal.core.HashedBloomFilter;
import dev.bloomstarter.internal.core.UncommittedAdds;
import org.jspecify.annotations.Nullable;

/**
 * A filter that annotations refer to, and what its guards have seen.
 *
 * @param bypassed whether the caller may see rows that the filter cannot know of
 * @param threads where asynchronous methods' calls to the filter wait
 */
record NamedFilter(BloomFilter filter, BooleanSupplier ready, BooleanSupplier bypassed, BloomFilterAudit audit,
		SeenKeys seen, Counts counts, Executor threads) {

	/** Returns a trusted answer, or {@code null} if the lookup might have to wait. */
	@Nullable Boolean mightContainAtOnce(Object key) {
		if (filter instanceof AsyncFilterAccess configured) {
			return configured.mightContainAtOnce(key);
		}
		return (filter instanceof HashedBloomFilter) ? Boolean.valueOf(filter.mightContain(key)) : null;
	}

	/** Returns a new, empty one, or {@code null} if the filter is never rebuilt. */
	@Nullable UncommittedAdds uncommittedAdds() {
		return (filter instanceof AsyncFilterAccess configured) ? configured.uncommittedAdds() : null;
	}

	/** Decides whether a guarded call with an absent key runs, and counts that. */
	boolean auditsAbsentKey() {
		boolean due = audit.isDue();
		(due ? counts.audited() : counts.spared()).increment();
		return due;
	}

	/** Hears that such a call has found a row. */
	void auditFoundRow(Object key) {
		if (audit.reportFound(key)) {
			counts.falseNegatives().increment();
		}
	}

	/** Hears that a call which the filter let through has found nothing. */
	void foundNoRow(Object key) {
		// Asking for the state only now keeps its cost off the calls that find something.
		// The filter may have become ready meanwhile, hence the second lookup.
		if (ready.getAsBoolean() && !filter.isCertainlyAbsent(key)) {
			counts.falsePositives().increment();
		}
	}

	record Counts(LongAdder spared, LongAdder falsePositives, LongAdder audited, LongAdder falseNegatives,
			LongAdder repeatsSkipped) {

		Counts() {
			this(new LongAdder(), new LongAdder(), new LongAdder(), new LongAdder(), new LongAdder());
		}

	}

}
