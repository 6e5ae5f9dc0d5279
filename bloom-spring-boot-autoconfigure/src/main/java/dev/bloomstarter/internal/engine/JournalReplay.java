package dev.bloomstarter.internal.engine;

import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.internal.core.HashRun;
import dev.bloomstarter.internal.core.HashedBloomFilter;
import dev.bloomstarter.internal.journal.RecordKind;
import dev.bloomstarter.internal.journal.RecordSink;
import dev.bloomstarter.internal.snapshot.RestoredFilter;
import dev.bloomstarter.internal.snapshot.Successor;
import org.jspecify.annotations.Nullable;

/** Applies a journal's records to the filter that a start has restored. */
final class JournalReplay implements RecordSink {

	private final HashedBloomFilter filter;

	private final @Nullable Successor successor;

	// Adds without a time go in runs, whose cache misses overlap.
	private final HashRun run = new HashRun(HashRun.LENGTH);

	private final boolean[] isNew = new boolean[HashRun.LENGTH];

	private final boolean timed;

	private long time;

	JournalReplay(RestoredFilter restored) {
		this.filter = restored.filter();
		this.successor = restored.successor();
		this.timed = restored.configured().type() == BloomFilterType.WINDOWED;
	}

	@Override
	public void accept(RecordKind change, long lower, long upper) {
		switch (change) {
			case TIME -> time = lower;
			case ADD -> add(lower, upper);
			case REMOVE -> {
				flush();
				((HashedBloomFilter.Counting) filter).removeHash(lower, upper);
			}
		}
	}

	private void add(long lower, long upper) {
		if (timed) {
			filter.addHashAt(lower, upper, time);
			if (successor != null) {
				successor.filter().addHashAt(lower, upper, time);
			}
		}
		else if (run.add(lower, upper)) {
			flush();
		}
	}

	void flush() {
		filter.addRun(run, isNew, 0);
		run.clear();
	}

}
