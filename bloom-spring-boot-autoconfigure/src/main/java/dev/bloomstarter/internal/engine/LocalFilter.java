package dev.bloomstarter.internal.engine;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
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
import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.load.StateMachine;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.FollowSettings;
import dev.bloomstarter.internal.settings.SourceSettings;
import dev.bloomstarter.internal.snapshot.Checkpoints;
import dev.bloomstarter.internal.snapshot.Provenance;
import dev.bloomstarter.internal.snapshot.RestoredFilter;
import dev.bloomstarter.internal.snapshot.Saver;
import dev.bloomstarter.internal.snapshot.StateFile;
import dev.bloomstarter.internal.support.Findings;
import dev.bloomstarter.internal.tx.PendingAdds;
import org.jspecify.annotations.Nullable;

/**
 * A filter on this process's heap. Its options are parts: a {@link ChangeLog}, perhaps a
 * {@link Freshness}, and perhaps a {@link WindowResize}.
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

	private final WindowResize resize = new WindowResize(this);

	private volatile List<String> sizingDifferences;

	private volatile @Nullable Saver saver;

	private volatile @Nullable StateFile stateFile;

	private volatile long loads;

	// The changes of the filters that served before, and one for each load. These two are
	// guarded by this object.
	private long earlierChanges;

	private Provenance provenance;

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
		sizingDifferences = restored.sizingDifferences();
		provenance = (source != null) ? restored.lastRun().provenance() : Provenance.NONE;
		if (follow != null) {
			// The source's keys are covered by its cursor, and by no journal.
			log.beginUnlogged(follow);
		}
		resize.beginIfNeeded(restored.configured(), restored.successor());
	}

	/**
	 * Completes it with its saver.
	 * @param stateFile {@code null} unless it saves to a store
	 */
	public void saveWith(Saver saver, @Nullable StateFile stateFile) {
		this.saver = saver;
		this.stateFile = stateFile;
		log.saveWith(saver);
	}

	Saver saver() {
		return Objects.requireNonNull(saver);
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
		String reason = lookUp(keys, found, offset);
		if (bound == null || reason != null) {
			return reason;
		}
		reason = bound.unreadyReason(stamp);
		if (reason != null || !bound.isExact()
				|| IntStream.range(offset, offset + keys.size()).allMatch((i) -> found[i])) {
			return reason;
		}
		boolean current = bound.awaitRead();
		reason = lookUp(keys, found, offset);
		return (reason != null || current) ? reason : bound.reasonAfterWaiting();
	}

	// A filter and the trust in it are read as one, since a load may replace both.
	private @Nullable String lookUp(HashRun keys, boolean[] found, int offset) {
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

	/** As {@link WriteGate#tryBegin}. */
	boolean tryBegin(Object load, @Nullable HashedBloomFilter incoming) {
		log.beginUnlogged(load);
		return gate.tryBegin(load, incoming);
	}

	/**
	 * As {@link WriteGate#tryCommit}.
	 * @param loaded gives the provenance after the load from that before it
	 */
	synchronized boolean tryCommit(Object load, Duration grace, UnaryOperator<Provenance> loaded) {
		HashedBloomFilter old = serving();
		if (!gate.tryCommit(load, grace)) {
			return false;
		}
		provenance = loaded.apply(provenance);
		loads = loads + 1;
		replaced(old, List.of());
		return true;
	}

	/** Ends a load, committed or not. */
	void end(Object load) {
		gate.abandon(load);
		log.endUnlogged(load);
	}

	/** Makes a load that is under way fail, since it has missed changes. */
	public synchronized void dropLoad() {
		gate.serve(serving());
	}

	/** Returns how many loads have been committed. */
	public long loads() {
		return loads;
	}

	/** Serves a filter that was read from a snapshot, and drops any load. */
	public synchronized void serve(HashedBloomFilter filter, FilterSpec configured, List<String> differences) {
		HashedBloomFilter old = serving();
		gate.serve(filter);
		replaced(old, differences);
		resize.beginIfNeeded(configured, null);
	}

	// A load counts as a change: even one that added nothing is worth a snapshot for its
	// time.
	private void replaced(HashedBloomFilter old, List<String> differences) {
		earlierChanges++;
		if (!old.equals(serving())) {
			earlierChanges += old.stats().changes();
			sizingDifferences = differences;
		}
	}

	synchronized Provenance provenance() {
		return provenance;
	}

	/**
	 * Hears of a read from the cursor that began at that time, unless a full scan has
	 * overtaken it.
	 */
	synchronized void advance(String from, String to, long startNanos) {
		if (from.equals(provenance.cursor())) {
			provenance = new Provenance(provenance.source(), to);
			if (followed != null) {
				followed.renew(startNanos);
			}
		}
	}

	/** Returns whether the serving filter's sizing differs from the settings. */
	public boolean needsResize() {
		return !sizingDifferences.isEmpty();
	}

	@Override
	public synchronized long changes() {
		return earlierChanges + resize.changes() + stats().changes();
	}

	@Override
	public synchronized @Nullable Image image() {
		Freshness shared = log.freshness();
		return (unreadyReason() != null || (shared != null && shared.unreadyReason() != null)) ? null
				: new Image(changes(), provenance, resize.withSuccessor(serving()::save));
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
	public void awaitOpen() {
		log.awaitOpen();
	}

	@Override
	public void start() {
		log.start();
	}

	@Override
	public void tick() {
		
		log.tick();
		resize.tick();
		if (pending != null) {
			pending.tick();
		}
	}

	@Override
	public void finishStop(boolean save) {
		log.finishStop(save);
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
		List<String> differences = sizingDifferences;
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
		if (settings.source() != null || resize.isUnderWay()) {
			return resize.isUnderWay() ? "It will have the new size after one window." : "A rebuild will resize it.";
		}
		return settings.hasJournalInRedis() ? "To resize it, give it a source or a new name."
				: "To resize it, give it a source, or delete the snapshot.";
	}

}
