package dev.bloomstarter.internal.redis;

import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.BloomFilterStats;
import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.hash.Figures;

/**
 * What this instance knows of a shared filter. It only ever withholds trust: an answer is
 * also checked against its shard's header, in the call that fetches it.
 */
final class SharedState {

	private static final Log logger = LogFactory.getLog(SharedState.class);

	private final String label;

	private final ShardFormat format;

	private volatile Phase phase = new Phase(BloomFilterState.LOADING, "Redis has not been asked yet");

	private long bitsSet;

	private long storedChanges;

	private long changes;

	SharedState(String label, ShardFormat format) {
		this.label = label;
		this.format = format;
	}

	Phase phase() {
		return phase;
	}

	boolean isReady() {
		return phase.state() == BloomFilterState.READY;
	}

	synchronized void moveTo(BloomFilterState state, @Nullable String reason) {
		BloomFilterState before = phase.state();
		phase = new Phase(state, reason);
		if (state == before) {
			return;
		}
		String message = label + " is " + state + ((reason != null) ? ": " + reason : "");
		if (state == BloomFilterState.READY) {
			logger.info(message);
		}
		else {
			logger.warn(message);
		}
	}

	/** Takes what a call found, and returns whether it is news. */
	synchronized boolean doubt(String reason) {
		boolean news = isReady();
		if (news) {
			moveTo(BloomFilterState.UNAVAILABLE, reason);
		}
		return news;
	}

	synchronized void count(Survey survey) {
		bitsSet = survey.bitsSet();
		// The stored count falls when data is lost; this one never does.
		changes += Math.max(survey.changes() - storedChanges, (survey.changes() != storedChanges) ? 1 : 0);
		storedChanges = survey.changes();
	}

	synchronized long changes() {
		return changes;
	}

	synchronized BloomFilterStats stats() {
		FilterSpec spec = format.spec();
		return Figures.of(spec.type(), spec.hash(), spec.expectedInsertions(), spec.rate(), format.layout(), 1,
				Math.min(bitsSet, format.layout().bytes(1) * Byte.SIZE), 0, changes);
	}

	record Phase(BloomFilterState state, @Nullable String reason) {
	}

}
