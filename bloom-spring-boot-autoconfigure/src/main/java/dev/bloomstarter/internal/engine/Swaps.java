package dev.bloomstarter.internal.engine;

import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;

import dev.bloomstarter.internal.core.HashedBloomFilter;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.snapshot.Provenance;
import dev.bloomstarter.internal.snapshot.RestoredFilter;
import dev.bloomstarter.internal.snapshot.Saveable;
import org.jspecify.annotations.Nullable;

/**
 * Replaces or refills what a {@link LocalFilter} serves, and knows what that is: where
 * its keys have come from, and how its sizing differs from the settings.
 */
public final class Swaps {

	final WindowResize resize;

	private final WriteGate gate;

	private final ChangeLog log;

	private volatile List<String> sizingDifferences;

	// The rest is guarded by this object.
	private long loads;

	// Those of the filters that served before, and one for each load.
	private long earlierChanges;

	private Provenance provenance;

	Swaps(FilterSettings settings, RestoredFilter restored, WriteGate gate, ChangeLog log) {
		this.gate = gate;
		this.log = log;
		this.sizingDifferences = restored.sizingDifferences();
		this.provenance = (settings.source() != null) ? restored.lastRun().provenance() : Provenance.NONE;
		this.resize = new WindowResize(settings, restored.configured(), this, gate);
		resize.beginIfNeeded(restored.successor());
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
		HashedBloomFilter old = gate.serving();
		if (!gate.tryCommit(load, grace)) {
			return false;
		}
		provenance = loaded.apply(provenance);
		loads++;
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
		gate.serve(gate.serving());
	}

	/** Serves a filter that was read from a snapshot, and drops any load. */
	public synchronized void serve(HashedBloomFilter filter, List<String> differences) {
		HashedBloomFilter old = gate.serving();
		gate.serve(filter);
		replaced(old, differences);
		resize.beginIfNeeded(null);
	}

	// A load counts as a change: even one that added nothing is worth a snapshot for its
	// time.
	private void replaced(HashedBloomFilter old, List<String> differences) {
		earlierChanges++;
		if (!old.equals(gate.serving())) {
			earlierChanges += old.stats().changes();
			sizingDifferences = differences;
		}
	}

	/** Moves the cursor, unless a full scan has done so since that one was read. */
	synchronized boolean moveCursor(String from, String to) {
		boolean current = from.equals(provenance.cursor());
		provenance = current ? new Provenance(provenance.source(), to) : provenance;
		return current;
	}

	synchronized Provenance provenance() {
		return provenance;
	}

	/** Returns how many loads have been committed. */
	public synchronized long loads() {
		return loads;
	}

	List<String> sizingDifferences() {
		return sizingDifferences;
	}

	boolean needsResize() {
		return !sizingDifferences.isEmpty();
	}

	synchronized long changes() {
		return earlierChanges + resize.changes() + gate.serving().stats().changes();
	}

	synchronized Saveable.Image image() {
		return new Saveable.Image(changes(), provenance, resize.withSuccessor(gate.serving()::save));
	}

}
