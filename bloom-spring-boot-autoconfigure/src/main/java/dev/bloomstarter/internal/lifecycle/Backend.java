package dev.bloomstarter.internal.lifecycle;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterStats;
import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.JournalStatus;
import dev.bloomstarter.WritePause;
import dev.bloomstarter.internal.core.HashRun;
import dev.bloomstarter.internal.snapshot.Saveable;
import dev.bloomstarter.internal.support.FilterPart;
import org.jspecify.annotations.Nullable;

/**
 * Where a filter's cells are. Keys come as hashes. A call that returns a doubt has an
 * answer that cannot be trusted, for the reason that the doubt gives; one that has no
 * answer at all throws a {@link BloomFilterUnavailableException}.
 */
public interface Backend extends FilterPart, Saveable {

	/** Returns the value of the {@code backend} setting. */
	String name();

	/** Returns how many keys a call should have at most. */
	int runLength();

	/**
	 * Looks keys up, and returns any doubt.
	 * @param evenInDoubt whether the caller would use an answer that is in doubt
	 */
	@Nullable String lookUp(HashRun keys, boolean[] found, int offset, boolean evenInDoubt);

	/** Records keys, says which were new, and returns any doubt about that. */
	@Nullable String add(HashRun keys, boolean[] isNew);

	default Added add(long lower, long upper) {
		HashRun key = new HashRun(1);
		key.add(lower, upper);
		boolean[] isNew = new boolean[1];
		String doubt = add(key, isNew);
		return new Added(isNew[0], doubt);
	}

	/** Returns how current its copy is, if others write behind its back. */
	default @Nullable Freshness freshness() {
		return null;
	}

	default @Nullable JournalStatus journalStatus() {
		return null;
	}

	void merge(BloomFilter other);

	void intersect(BloomFilter other);

	WritePause pauseWrites();

	BloomFilterStats stats();

	/** The outcome of adding one key. */
	record Added(boolean isNew, @Nullable String doubt) {

		private static final Added[] CERTAIN = { new Added(false, null), new Added(true, null) };

		public static Added of(boolean isNew, @Nullable String doubt) {
			return (doubt == null) ? CERTAIN[isNew ? 1 : 0] : new Added(isNew, doubt);
		}

	}

}
