package dev.bloomstarter.internal.advice;

import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterAudit;
import dev.bloomstarter.internal.bean.ConfiguredFilter;
import dev.bloomstarter.internal.core.HashedBloomFilter;
import dev.bloomstarter.internal.tx.PendingAdds;
import dev.bloomstarter.internal.tx.Transaction;
import org.jspecify.annotations.Nullable;

/**
 * A filter that annotations refer to, and what its guards have seen.
 *
 * @param configured the same filter, unless it is of the application's own making
 * @param bypassed whether the caller may see rows that the filter cannot know of
 * @param threads where asynchronous methods' calls to the filter wait
 */
record NamedFilter(BloomFilter filter, @Nullable ConfiguredFilter configured, BooleanSupplier bypassed,
		BloomFilterAudit audit, SeenKeys seen, Counts counts, Executor threads) {

	boolean isReady() {
		return configured == null || configured.isReady();
	}

	/** Returns a trusted answer, or {@code null} if the lookup might have to wait. */
	@Nullable Boolean mightContainAtOnce(Object key) {
		if (configured != null) {
			return configured.mightContainAtOnce(key);
		}
		return (filter instanceof HashedBloomFilter) ? Boolean.valueOf(filter.mightContain(key)) : null;
	}

	/** Returns what its loads wait for, or {@code null} if it is never loaded. */
	@Nullable PendingAdds pendingAdds() {
		return (configured != null) ? configured.pendingAdds() : null;
	}

	/** Tells its loads of keys that a transaction on no thread is about to add. */
	void notePending(Transaction transaction, List<Object> keys) {
		PendingAdds pending = pendingAdds();
		if (configured != null && pending != null) {
			pending.of(transaction, threads).remember(configured.hasher(), keys);
		}
	}

	record Counts(LongAdder spared, LongAdder falsePositives, LongAdder audited, LongAdder falseNegatives,
			LongAdder repeatsSkipped) {

		Counts() {
			this(new LongAdder(), new LongAdder(), new LongAdder(), new LongAdder(), new LongAdder());
		}

	}

}
