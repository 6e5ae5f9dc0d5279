package dev.bloomstarter.internal.engine;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterStats;
import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.JournalStatus;
import dev.bloomstarter.WritePause;
import dev.bloomstarter.internal.core.HashRun;
import dev.bloomstarter.internal.core.HashSink;
import dev.bloomstarter.internal.core.HashedBloomFilter;
import dev.bloomstarter.internal.feed.Freshness;
import dev.bloomstarter.internal.load.StateMachine;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.FollowSettings;
import dev.bloomstarter.internal.settings.SourceSettings;
import dev.bloomstarter.internal.snapshot.Checkpoints;
import dev.bloomstarter.internal.snapshot.RestoredFilter;
import dev.bloomstarter.internal.snapshot.Saver;
import dev.bloomstarter.internal.snapshot.StateFile;
import dev.bloomstarter.internal.support.Findings;
import dev.bloomstarter.internal.tx.PendingAdds;
import org.jspecify.annotations.Nullable;

/**
 * A filter on this process's heap. Its options are parts: a {@link ChangeLog}, its
 * {@link Swaps}, and perhaps a {@link Freshness}.
 */
public final class LocalFilter implements Backend {

	final FilterSettings settings;

	final StateMachine state;

	private final WriteGate gate;

	private final ChangeLog log;

	private final @Nullable PendingAdds pending;

	// Of a filter that follows its source.
	private final @Nullable Freshness followed;

	private final @Nullable Freshness freshness;

	private final Swaps swaps;

	private volatile @Nullable StateFile stateFile;

	public LocalFilter(FilterSettings settings, StateMachine state, RestoredFilter restored, WriteGate gate,
			ChangeLog log, @Nullable PendingAdds pending) {
		SourceSettings source = settings.source();
		FollowSettings follow = (source != null) ? source.follow() : null;
		this.settings = settings;
		this.state = state;
		this.gate = gate;
		this.log = log;
		this.pending = pending;
		followed = (follow != null) ? new Freshness(follow, "source") : null;
		freshness = (follow != null) ? followed : log.freshness();
		this.swaps = new Swaps(settings, restored, gate, log);
		if (follow != null) {
			// The source's keys are covered by its cursor, and by no journal.
			log.beginUnlogged(follow);
		}

	}

	/**
	 * Completes it with its saver.
	 * @param stateFile {@code null} unless it saves to a store
	 */
	public void saveWith(Saver saver, @Nullable StateFile stateFile) {

		this.stateFile = stateFile;
		log.saveWith(saver);
	}

	public Swaps swaps() {
		return swaps;
	}

	@Override
	public String name() {
		return "memory";
	}

	@Override
	public int runLength() {
		return log.runLength();
	}

	public HashedBloomFilter serving() {
		return gate.serving();
	}

	/** Returns the gate, if a ready filter's adds need nothing else. */
	public @Nullable WriteGate plainGate() {
		return (log instanceof NoLog && freshness == null) ? gate : null;
	}

	@Override
	public @Nullable Freshness freshness() {
		return freshness;
	}

	@Override
	public @Nullable PendingAdds pendingAdds() {
		return pending;
	}

	/** Returns why it may lack keys, apart from those that its freshness stands for. */
	public @Nullable String unreadyReason() {
		return state.phase().reason();
	}

	@Override
	public @Nullable String lookUp(HashRun keys, boolean[] found, int offset, boolean evenIfUnready) {
		Freshness bound = freshness;
		long stamp = (bound != null) ? bound.stamp() : 0;
		String reason = lookUpInCopy(keys, found, offset);
		if (bound == null || reason != null) {
			return reason;
		}
		reason = bound.unreadyReason(stamp);
		if (reason != null
				|| bound.settles(stamp, IntStream.range(offset, offset + keys.size()).allMatch((i) -> found[i]))) {
			return reason;
		}
		boolean current = bound.awaitCurrent();
		reason = lookUpInCopy(keys, found, offset);
		return (reason != null || current) ? reason : bound.reasonAfterWaiting();
	}

	// A filter and the trust in it are read as one, since a load may replace both.
	@Override
	public @Nullable String lookUpInCopy(HashRun keys, boolean[] found, int offset) {
		while (true) {
			HashedBloomFilter trusted = state.trusted();
			String reason = (trusted != null) ? null : unreadyReason();
			if (trusted != null || reason != null) {
				((trusted != null) ? trusted : serving()).containsRun(keys, found, offset);
				return reason;
			}
			Thread.onSpinWait();
		}
	}

	// An add never waits for a read: it is often made for each row of a transaction.
	@Override
	public Added add(long lower, long upper) {
		long stamp = (followed != null) ? followed.stamp() : 0;
		String before = unreadyReason();
		Added added = log.add(lower, upper);
		return Added.of(added.isNew(), unreadyReason(before, added.unreadyReason(), stamp));
	}

	@Override
	public @Nullable String add(HashRun keys, boolean[] isNew) {
		long stamp = (followed != null) ? followed.stamp() : 0;
		String before = unreadyReason();
		return unreadyReason(before, log.add(keys, isNew), stamp);
	}

	private @Nullable String unreadyReason(@Nullable String before, @Nullable String inLog, long stamp) {
		if (before != null || inLog != null) {
			return (before != null) ? before : inLog;
		}
		return (followed != null) ? followed.unreadyReason(stamp) : null;
	}

	/** Takes back an add of a counting filter, and returns whether it did. */
	public boolean remove(long lower, long upper) {
		return log.remove(lower, upper);
	}

	/** Returns where the keys of committed rows go, which any later scan will see. */
	HashSink committedKeys() {
		return (lower, upper) -> gate.apply((serving, incoming) -> {
			serving.addHash(lower, upper);
			if (incoming != null) {
				incoming.addHash(lower, upper);
			}
		});
	}

	@Override
	public void merge(BloomFilter other) {
		changeUnlisted("merge", (filter) -> filter.merge(other));
	}

	@Override
	public void intersect(BloomFilter other) {
		log.checkTakes("intersect");
		if (settings.source() != null) {
			throw new UnsupportedOperationException(settings.label()
					+ " has a source, whose keys an intersection would drop. Intersect a copy made with save and load.");
		}
		changeUnlisted("intersect", (filter) -> filter.intersect(other));
	}

	private void changeUnlisted(String operation, Consumer<HashedBloomFilter> change) {
		log.checkTakes(operation);
		log.beginUnlogged(change);
		try {
			gate.changeUnlisted(change, () -> new IllegalStateException(
					settings.label() + " is being rebuilt. Try again when that has finished."));
		}
		finally {
			log.endUnlogged(change);
		}
		saveUnlogged();
	}

	boolean saveUnlogged() {
		return log.saveUnlogged();
	}

	@Override
	public WritePause pauseWrites() {
		return gate.pause();
	}

	@Override
	public BloomFilterStats stats() {
		return serving().stats();
	}

	/** Hears of a read from the cursor that began at that time. */
	boolean advance(String from, String to, long startNanos) {
		boolean moved = swaps.moveCursor(from, to);
		if (moved && followed != null) {
			followed.renew(startNanos);
		}
		return moved;
	}

	@Override
	public long changes() {
		return swaps.changes();
	}

	// The state first: a load swaps its filter in before it makes it ready.
	@Override
	public @Nullable Image image() {
		Freshness shared = log.freshness();
		synchronized (swaps) {
			return (unreadyReason() != null || (shared != null && shared.unreadyReason() != null)) ? null
					: swaps.image();
		}
	}

	@Override
	public Checkpoints checkpoints() {
		return log.checkpoints();
	}

	@Override
	public @Nullable JournalStatus journalStatus() {
		return log.status();
	}

	@Override
	public void tick() {

		log.tick();
		swaps.resize.endIfDue();
		if (pending != null) {
			pending.tick();
		}
	}

	/** Takes no more writes that the last save could miss unnoticed. */
	@Override
	public void close(boolean save) {
		StateFile stored = stateFile;
		boolean sourceHasLateAdds = settings.source() != null && !state.isRetired();
		if (sourceHasLateAdds && stored != null) {
			gate.close(stored::countAsCrashed);
		}
		else if (!sourceHasLateAdds && (stored != null || settings.isFromTemplate())) {
			gate.close(this::refuseLateWrite);
		}
		log.close(save);
	}

	private void refuseLateWrite() {
		throw new BloomFilterUnavailableException(settings.label() + (settings.isFromTemplate()
				? " has been deleted, or closed with its application, and refuses writes. Call getOrCreate for each use."
				: " has taken its last snapshot and refuses writes. Stop this writer before the application closes."),
				false, null);
	}

	@Override
	public void report(Findings findings) {
		List<String> differences = swaps.sizingDifferences();
		if (!differences.isEmpty()) {
			findings.warn("Its sizing is the snapshot's: " + String.join("; ", differences) + ". " + resizeOutlook());
		}
		if (serving().hasClockJumped()) {
			findings.degrade(
					"Its clock has jumped back. Keys expire at the usual pace again, but if the clock had been ahead, older ones were forgotten early.");
		}
		log.report(findings);
	}

	private String resizeOutlook() {
		if (swaps.resize.isUnderWay()) {
			return "It will have the new size after one window.";
		}
		if (settings.source() != null) {
			return "A rebuild will resize it.";
		}
		return settings.hasJournalInRedis() ? "To resize it, give it a source or a new name."
				: "To resize it, give it a source, or delete the snapshot.";
	}

}
