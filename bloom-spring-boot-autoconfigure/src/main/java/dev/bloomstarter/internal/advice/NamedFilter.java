package dev.bloomstarter.internal.advice;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.internal.bean.ConfiguredFilter;
import dev.bloomstarter.internal.bean.Trust;
import dev.bloomstarter.internal.core.HashedBloomFilter;
import dev.bloomstarter.internal.tx.PendingAdds;
import dev.bloomstarter.internal.tx.Transaction;
import org.jspecify.annotations.Nullable;

import org.springframework.util.function.SingletonSupplier;

/**
 * A filter that annotations refer to, and what its guards have seen.
 *
 * @param configured the same filter, unless it is of the application's own making
 * @param bypassed whether the caller may see rows that the filter cannot know of
 * @param ownTrust {@code null} for a configured filter
 * @param guards the guards that name it
 * @param seenKeys made for the first {@code @BloomOnce} that names it
 * @param threads where asynchronous methods' calls to the filter wait
 */
record NamedFilter(BloomFilter filter, @Nullable ConfiguredFilter configured, BooleanSupplier bypassed,
		@Nullable Trust ownTrust, Set<Guard> guards, SingletonSupplier<SeenKeys> seenKeys, Counts counts,
		Executor threads) {

	/** Makes it a filter for events. */
	SeenKeys seen() {
		return seenKeys.obtain();
	}

	Trust trust() {
		return (configured != null) ? configured.trust() : Objects.requireNonNull(ownTrust);
	}

	/**
	 * Returns why guards skip nothing. A method has one for each proxy, though only one
	 * is called.
	 */
	List<String> passing() {
		Set<String> called = guards.stream().filter(Guard::wasCalled).map(Guard::label).collect(Collectors.toSet());
		return guards.stream()
			.filter((guard) -> guard.wasCalled() || !called.contains(guard.label()))
			.map((guard) -> guard.whyPassing(this))
			.filter(Objects::nonNull)
			.distinct()
			.sorted()
			.toList();
	}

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

	record Counts(LongAdder spared, LongAdder falsePositives, LongAdder audited, LongAdder passed,
			LongAdder falseNegatives, LongAdder repeatsSkipped, LongAdder eventsUntrusted, LongAdder confirmsAsked) {

		Counts() {
			this(new LongAdder(), new LongAdder(), new LongAdder(), new LongAdder(), new LongAdder(), new LongAdder(),
					new LongAdder(), new LongAdder());
		}

	}

}
