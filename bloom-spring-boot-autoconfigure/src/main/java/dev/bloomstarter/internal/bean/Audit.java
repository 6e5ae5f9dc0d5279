package dev.bloomstarter.internal.bean;

import java.util.concurrent.ThreadLocalRandom;

import dev.bloomstarter.BloomFilterAudit;
import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.internal.core.HashRun;
import dev.bloomstarter.internal.engine.Added;
import dev.bloomstarter.internal.engine.FilterParts;
import dev.bloomstarter.internal.feed.Follower;
import dev.bloomstarter.internal.feed.Freshness;
import dev.bloomstarter.internal.hash.KeyHasher;
import dev.bloomstarter.internal.load.Loader;
import dev.bloomstarter.internal.settings.SnapshotSettings;
import dev.bloomstarter.internal.support.FilterPart;
import dev.bloomstarter.internal.support.Findings;

/** Judges the rows that were found although the filter called their keys absent. */
final class Audit implements BloomFilterAudit, FilterPart {

	private static final long NEVER = -1;

	private final FilterParts parts;

	// The load after which the latest false negative came.
	private volatile long wrongIn = NEVER;

	private volatile String finder = "";

	Audit(FilterParts parts) {
		this.parts = parts;

	}

	@Override
	public boolean isDue() {
		double rate = parts.settings().auditRate();
		return rate > 0 && ThreadLocalRandom.current().nextDouble() < rate;
	}

	// A read that begins now sees the row, so it brings the key unless following cannot.
	// The add then tells whether anything has.
	@Override
	public boolean reportFound(Object key) {
		long generation = generation();
		Freshness freshness = parts.backend().freshness();
		boolean current = freshness == null || freshness.awaitRead();
		KeyHasher hasher = parts.rules().hasher();
		try {
			Added added = addIfPossible(HashRun.of(hasher.hashAny(key), hasher.upperHalf()));
			boolean wrong = current && added.isNew() && added.unreadyReason() == null;
			if (wrong) {
				finder = "The audit";
				wrongIn = generation;
			}
			return wrong;
		}
		catch (BloomFilterUnavailableException ex) {
			return false;
		}
	}

	// A filter whose snapshot is refreshed takes no adds.
	private Added addIfPossible(HashRun key) {
		SnapshotSettings snapshot = parts.settings().snapshot();
		if (snapshot == null || snapshot.refresh() == null) {
			return parts.backend().add(key.lower(0), key.upper(0));
		}
		boolean[] found = new boolean[1];
		String reason = parts.backend().lookUp(key, found, 0, false);
		return Added.of(!found[0], reason);
	}

	/** Hears that the self-check has found rows whose keys the filter lacked. */
	void contradictedByCheck() {
		finder = "The self-check";
		wrongIn = generation();
	}

	/** Returns a number that moves whenever the filter is loaded or replaced. */
	private long generation() {
		Loader loader = parts.loader();
		return (loader != null) ? loader.generation()
				: (parts.follower() instanceof Follower follower) ? follower.replacements() : 0;
	}

	@Override
	public void report(Findings findings) {
		if (wrongIn == generation()) {
			findings.degrade(finder
					+ " has found a false negative: a row whose key the filter called absent. Find the writer that bypasses the filter, then "
					+ ((parts.settings().source() != null) ? "rebuild it." : "give it a source to rebuild from."));
		}
	}

}
