package dev.bloomstarter.internal.heap;

import java.util.function.BooleanSupplier;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.JournalStatus;
import dev.bloomstarter.internal.core.HashRun;
import dev.bloomstarter.internal.core.HashedBloomFilter;
import dev.bloomstarter.internal.lifecycle.Freshness;
import dev.bloomstarter.internal.lifecycle.LongTransactions;
import dev.bloomstarter.internal.lifecycle.RecentAdds;
import dev.bloomstarter.internal.lifecycle.StateMachine;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.SourceSettings;
import dev.bloomstarter.internal.snapshot.RestoredFilter;
import dev.bloomstarter.internal.snapshot.StateLine;
import dev.bloomstarter.internal.stream.Changes;
import dev.bloomstarter.internal.stream.JournalClock;
import dev.bloomstarter.internal.stream.JournalServer;
import dev.bloomstarter.internal.stream.SharedJournal;
import dev.bloomstarter.internal.support.SharedThreads;
import org.jspecify.annotations.Nullable;

/**
 * A filter on the heap whose changes all come from a journal in Redis, this instance's
 * own too.
 */
final class SharedBackend extends FreshBackend {

	private static final String RELOADED = "its copy has been reloaded meanwhile";

	private final RecentAdds gate;

	private final SharedJournal journal;

	private final SharedCopy copy;

	private final @Nullable LongTransactions<Changes> transactions;

	SharedBackend(FilterSettings settings, StateMachine state, JournalServer server, SharedThreads threads) {
		this(settings, state, server, threads, new JournalClock(), RecentAdds.gateOnly());
	}

	private SharedBackend(FilterSettings settings, StateMachine state, JournalServer server, SharedThreads threads,
			JournalClock clock, RecentAdds gate) {
		super(settings.withClock(clock), state,
				Recovery.withoutJournal(RestoredFilter.empty(settings.withClock(clock), settings.shape().withDefaults(),
						StateLine.UNKNOWN, null)),
				gate, new Freshness(SharedJournal.following(settings, server), "journal"));
		this.gate = gate;
		this.copy = new SharedCopy(this, gate);
		this.journal = new SharedJournal(settings, server, clock, copy, freshness, threads);
		SourceSettings source = settings.source();
		this.transactions = (source != null)
				? new LongTransactions<>(source.overlap(), journal::epoch, (adds) -> journal.write(adds, null)) : null;
	}

	SharedJournal journal() {
		return journal;
	}

	SharedCopy copy() {
		return copy;
	}

	@Override
	public int runLength() {
		return Changes.MAX_KEYS;
	}

	@Override
	public @Nullable String lookUp(HashRun keys, boolean[] found, int offset, boolean evenInDoubt) {
		long before = copy.generation();
		String doubt = super.lookUp(keys, found, offset, evenInDoubt);
		return (doubt != null || copy.generation() == before) ? doubt : RELOADED;
	}

	@Override
	public Added add(long lower, long upper) {
		boolean[] isNew = new boolean[1];
		String doubt = add(runOf(lower, upper), isNew);
		return Added.of(isNew[0], doubt);
	}

	@Override
	public @Nullable String add(HashRun keys, boolean[] isNew) {
		Changes adds = Changes.adds(keys);
		if (transactions != null) {
			transactions.record(adds);
		}
		return send(adds, isNew);
	}

	// A key that is absent here may be a false positive in another copy, where its remove
	// would cost other keys their counts.
	@Override
	public boolean remove(long lower, long upper) {
		if (orStale(doubt(), freshness.stamp()) != null || !(serving().containsHash(lower, upper)
				|| (journal.read() && serving().containsHash(lower, upper)))) {
			return false;
		}
		boolean[] removed = new boolean[1];
		String doubt = send(Changes.removes(runOf(lower, upper)), removed);
		if (doubt != null) {
			throw new BloomFilterUnavailableException(settings.label()
					+ " does not know whether its journal has taken a remove, which must not be repeated: " + doubt,
					false, null);
		}
		return removed[0];
	}

	private @Nullable String send(Changes changes, boolean[] outcomes) {
		// Waits out a pause before Redis hears of the changes.
		gate.leave(gate.enter());
		long before = copy.generation();
		String doubt = doubt();
		String inJournal = journal.write(changes, outcomes);
		return (doubt != null) ? doubt : (inJournal != null || copy.generation() == before) ? inJournal : RELOADED;
	}

	private static HashRun runOf(long lower, long upper) {
		HashRun run = new HashRun(1);
		run.add(lower, upper);
		return run;
	}

	@Override
	public void merge(BloomFilter other) {
		throw unlisted("merge");
	}

	@Override
	public void intersect(BloomFilter other) {
		throw unlisted("intersect");
	}

	private UnsupportedOperationException unlisted(String operation) {
		return new UnsupportedOperationException(settings.label() + " has journal.store: redis, and the keys of "
				+ operation + " cannot be listed for the other instances. Add the keys, or " + operation
				+ " a copy made with save and load.");
	}

	@Override
	public synchronized @Nullable Image image() {
		return (freshness.doubt(freshness.stamp()) == null) ? super.image() : null;
	}

	// The journal has the recent adds of all instances, whose rows a scan may not see.
	@Override
	BooleanSupplier replayRecentAdds() {
		HashedBloomFilter next = incoming();
		if (next != null) {
			journal.replayInto(next);
		}
		return () -> true;
	}

	@Override
	boolean tryCommit(@Nullable String source) {
		return copy.unlessReloaded(() -> super.tryCommit(source));
	}

	@Override
	public void tick() {
		copy.resizeIfDue();
	}

	@Override
	String resizeOutlook() {
		return (settings.source() != null) ? super.resizeOutlook() : (incoming() != null)
				? "It will have the new size after one window." : "To resize it, give it a source or a new name.";
	}

	@Override
	public JournalStatus journalStatus() {
		return journal.journalStatus();
	}

}
