package dev.bloomstarter.internal.heap;

import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.lifecycle.LoadTarget;
import dev.bloomstarter.internal.lifecycle.SourceScan;
import dev.bloomstarter.internal.settings.SourceSettings;
import dev.bloomstarter.internal.stream.SharedJournal;
import org.jspecify.annotations.Nullable;

/**
 * Loads a filter whose journal is in Redis. Each instance scans by itself, and only while
 * it follows the journal, which brings the keys of rows that are not committed yet.
 */
final class SharedLoadTarget implements LoadTarget {

	static final String UNSCANNED = "it is joining its journal in Redis, and then loads from its source";

	private final SharedBackend backend;

	private final SharedJournal journal;

	private final HeapLoadTarget local;

	private Runnable wake = () -> {
	};

	SharedLoadTarget(SourceSettings source, FilterSpec spec, SharedBackend backend) {
		this.backend = backend;
		this.journal = backend.journal();
		this.local = new HeapLoadTarget(source, spec, backend, journal,
				MissingKeys.ofAnyAge(UNSCANNED, MissingKeys.Remedy.ADD_ALL));
	}

	void wakeWith(Runnable loader) {
		wake = loader;
	}

	void wake() {
		wake.run();
	}

	void scanAgain() {
		local.scanAgain(UNSCANNED);
	}

	/** Hears of a suspension or a resume, by any instance. */
	void held(boolean suspended) {
		if (suspended) {
			backend.state.suspend();
		}
		else if (isSuspended()) {
			local.resume();
		}
	}

	@Override
	public boolean needsLoad() {
		return local.needsLoad();
	}

	@Override
	public boolean claim(SourceScan scan) {
		// In this order, or a reload between the two would doom the scan.
		boolean attached = journal.isAttached();
		backend.copy().beginLoad();
		return attached;
	}

	@Override
	public void load(Demand demand, SourceScan scan) throws Exception {
		local.load(demand, scan);
	}

	@Override
	public void conclude(SourceScan scan, @Nullable String error) {
		local.conclude(scan, error);
	}

	@Override
	public void save() {
		journal.saveSoon();
	}

	@Override
	public void checkRebuild(boolean loading) {
		local.checkRebuild(loading);
	}

	@Override
	public void suspend() {
		journal.hold(true);
	}

	@Override
	public boolean isSuspended() {
		return local.isSuspended();
	}

	@Override
	public void resume() {
		journal.hold(false);
	}

}
