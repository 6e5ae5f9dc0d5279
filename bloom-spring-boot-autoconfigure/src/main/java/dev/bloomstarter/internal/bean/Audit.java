package dev.bloomstarter.internal.bean;

import java.util.concurrent.ThreadLocalRandom;

import dev.bloomstarter.BloomFilterAudit;
import dev.bloomstarter.BloomFilterUnavailableException;
import dev.bloomstarter.internal.hash.KeyHasher;
import dev.bloomstarter.internal.lifecycle.Backend;
import dev.bloomstarter.internal.lifecycle.FilterParts;
import dev.bloomstarter.internal.lifecycle.Freshness;
import dev.bloomstarter.internal.support.FilterPart;
import dev.bloomstarter.internal.support.Findings;

/** Judges the rows that were found although the filter called their keys absent. */
final class Audit implements BloomFilterAudit, FilterPart {

	private static final long NEVER = -1;

	private final FilterParts parts;

	private final KeyHasher hasher;

	// The load after which the latest false negative came.
	private volatile long wrongIn = NEVER;

	Audit(FilterParts parts) {
		this.parts = parts;
		this.hasher = parts.configured().hasher();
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
		long generation = parts.loads().generation();
		Freshness freshness = parts.backend().freshness();
		boolean current = freshness == null || freshness.awaitRead();
		try {
			Backend.Added added = parts.backend().add(hasher.hashAny(key), hasher.upperHalf());
			boolean wrong = current && added.isNew() && added.doubt() == null;
			if (wrong) {
				wrongIn = generation;
			}
			return wrong;
		}
		catch (BloomFilterUnavailableException ex) {
			return false;
		}
	}

	@Override
	public void report(Findings findings) {
		if (wrongIn == parts.loads().generation()) {
			findings.degrade(
					"The audit has found a false negative: a row whose key the filter called absent. Find the writer that bypasses the filter, then "
							+ ((parts.settings().source() != null) ? "rebuild it."
									: "give it a source to rebuild from."));
		}
	}

}
