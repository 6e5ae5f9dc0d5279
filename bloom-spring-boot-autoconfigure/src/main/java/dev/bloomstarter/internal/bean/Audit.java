package dev.bloomstarter.internal.bean;

import java.util.concurrent.atomic.AtomicReference;

import dev.bloomstarter.BloomFilterAudit;
import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.internal.core.HashRun;
import dev.bloomstarter.internal.engine.Added;
import dev.bloomstarter.internal.engine.FilterParts;
import dev.bloomstarter.internal.feed.Freshness;
import dev.bloomstarter.internal.hash.KeyHasher;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.GuardSettings;
import dev.bloomstarter.internal.settings.SnapshotSettings;
import dev.bloomstarter.internal.settings.SourceSettings;
import dev.bloomstarter.internal.source.KeySource;
import dev.bloomstarter.internal.support.FilterPart;
import dev.bloomstarter.internal.support.Findings;
import org.jspecify.annotations.Nullable;

/**
 * The trust in a configured filter: what it rests on, and the contradiction that ends it.
 */
final class Audit implements Trust, BloomFilterAudit, FilterPart {

	private final FilterParts parts;

	private final FilterSettings settings;

	private final GuardSettings guards;

	private final @Nullable KeySource followed;

	private final SharedReads sharedReads;

	// Who has found the latest one. Each is an object of its own, so that a resume ends
	// only the one that it began with.
	private final AtomicReference<@Nullable Contradiction> contradiction = new AtomicReference<>();

	private volatile boolean guarded;

	Audit(FilterParts parts) {
		this.parts = parts;
		settings = parts.settings();
		guards = settings.guards();
		SourceSettings source = settings.source();
		followed = (source != null && source.follow() != null) ? source.keys() : null;
		sharedReads = new SharedReads(parts);
	}

	@Override
	public Proof proof() {
		return (contradiction.get() != null) ? Proof.NONE : proofBySettings();
	}

	private Proof proofBySettings() {
		boolean exactJournal = guards.trustsAdds() && settings.hasJournalInRedis();
		if ((followed != null || exactJournal) && guards.acceptsStaleness()) {
			return Proof.RECENT_COPY;
		}
		if (exactJournal || (followed != null && followed.exactness() == KeySource.Exactness.EXACT)) {
			return Proof.FRESH_READ;
		}
		return (guards.trustsAdds() || guards.holdsList()) ? Proof.COPY : Proof.NONE;
	}

	@Override
	public String lackOfProof() {
		Contradiction found = contradiction.get();
		if (found != null) {
			return found.finder
					+ " has found a false negative: a row whose key the filter called absent. Find the cause, such as a wrong key or a writer that bypasses the filter, then resume the filter";
		}
		String prefix = "set bloom.filters." + settings.configuredName();
		if (followed != null) {
			return prefix + ".max-staleness to how long another writer's new row may be missed, such as 5s"
					+ ((followed.exactness() == KeySource.Exactness.AFTER_MIGRATION)
							? ", or run the migration in the log, which makes them exact" : "");
		}
		return prefix + ".trust-adds to true if every key reaches the filter through its adds"
				+ ((settings.source() == null) ? ", or else name its table in source.table and source.column" : "");
	}

	@Override
	public void guarded() {
		guarded = true;
	}

	@Override
	public SharedReads sharedReads() {
		return sharedReads;
	}

	@Override
	public double auditRate() {
		return guards.auditRate();
	}

	@Override
	public boolean isDue() {
		return isAuditDue();
	}

	@Override
	public boolean reportFound(Object key) {
		return reportFound(key, "the audit");
	}

	// A read that begins now sees the row, so it brings the key unless following cannot.
	// The add then tells whether anything has.
	@Override
	public boolean reportFound(Object key, String finder) {
		Freshness freshness = parts.backend().freshness();
		boolean current = freshness == null || freshness.awaitRead();
		KeyHasher hasher = parts.rules().hasher();
		try {
			Object converted = parts.rules().form().convert(key);
			boolean explained = converted != null
					&& !lookUp(HashRun.of(hasher.hashAny(converted), hasher.upperHalf())).isNew();
			Added added = addIfPossible(HashRun.of(hasher.hashAny(key), hasher.upperHalf()));
			boolean wrong = current && !explained && added.isNew() && added.unreadyReason() == null
					&& parts.rules().mismatch() == null;
			if (wrong) {
				contradict(finder);
			}
			return wrong;
		}
		catch (BloomFilterUnavailableException ex) {
			return false;
		}
	}

	// A filter whose snapshot is refreshed takes no adds.
	private Added addIfPossible(HashRun key) {
		SnapshotSettings snapshot = settings.snapshot();
		return (snapshot == null || snapshot.refresh() == null) ? parts.backend().add(key.lower(0), key.upper(0))
				: lookUp(key);
	}

	private Added lookUp(HashRun key) {
		boolean[] found = new boolean[1];
		String reason = parts.backend().lookUpInCopy(key, found, 0);
		return Added.of(!found[0], reason);
	}

	void contradict(String finder) {
		contradiction.set(new Contradiction(finder));
	}

	/** Returns what restores the trust, if that has ended. */
	@Nullable Runnable restorer() {
		Contradiction found = contradiction.get();
		return (found != null) ? () -> contradiction.compareAndSet(found, null) : null;
	}

	@Override
	public void tick() {
		sharedReads.tick();
	}

	// Whether a table has its marker is known once it has been read.
	@Override
	public void report(Findings findings) {
		if (contradiction.get() != null) {
			findings.degrade("Its guards skip nothing, since " + lackOfProof() + ".");
		}
		else if (guarded && proofBySettings() == Proof.NONE
				&& (followed == null || followed.exactness() != KeySource.Exactness.UNKNOWN)) {
			findings.warn("Its guards skip nothing until you " + lackOfProof() + ".");
		}
	}

	private static final class Contradiction {

		private final String finder;

		Contradiction(String finder) {
			this.finder = finder;
		}

	}

}
