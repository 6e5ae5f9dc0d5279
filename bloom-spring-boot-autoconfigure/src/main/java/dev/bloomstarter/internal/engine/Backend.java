package dev.bloomstarter.internal.engine;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterStats;
import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.JournalStatus;
import dev.bloomstarter.WritePause;
import dev.bloomstarter.internal.core.HashRun;
import dev.bloomstarter.internal.feed.Freshness;
import dev.bloomstarter.internal.snapshot.Saveable;
import dev.bloomstarter.internal.support.FilterPart;
import dev.bloomstarter.internal.tx.PendingAdds;
import org.jspecify.annotations.Nullable;

/**
 * Where a filter's cells are. Keys come as hashes. A call that returns a reason has an
 * answer that cannot be trusted, because the filter is unready for that reason; one that
 * has no answer at all throws a {@link BloomFilterUnavailableException}.
 */
public interface Backend extends FilterPart, Saveable {

	/** Returns the value of the {@code backend} setting. */
	String name();

	/** Returns how many keys a call should have at most. */
	int runLength();

	/**
	 * Looks keys up, and returns why the filter is unready, if it is.
	 * @param evenIfUnready whether the caller would use the answer all the same
	 */
	@Nullable String lookUp(HashRun keys, boolean[] found, int offset, boolean evenIfUnready);

	/** Likewise, however stale its copy is, so that it never waits for a read. */
	default @Nullable String lookUpInCopy(HashRun keys, boolean[] found, int offset) {
		return lookUp(keys, found, offset, false);
	}

	/** Records keys, says which were new, and returns why the filter is unready. */
	@Nullable String add(HashRun keys, boolean[] isNew);

	default Added add(long lower, long upper) {
		boolean[] isNew = new boolean[1];
		String reason = add(HashRun.of(lower, upper), isNew);
		return Added.of(isNew[0], reason);
	}

	/** Returns how current its copy is, if others write to it. */
	default @Nullable Freshness freshness() {
		return null;
	}

	/** Returns what its loads wait for, unless it is never loaded from a source. */
	@Nullable PendingAdds pendingAdds();

	default @Nullable JournalStatus journalStatus() {
		return null;
	}

	void merge(BloomFilter other);

	void intersect(BloomFilter other);

	WritePause pauseWrites();

	BloomFilterStats stats();

}
