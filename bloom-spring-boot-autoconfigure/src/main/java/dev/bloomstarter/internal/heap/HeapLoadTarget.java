package dev.bloomstarter.internal.heap;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.Callable;

import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.internal.format.FilterSpec;
import dev.bloomstarter.internal.lifecycle.LoadTarget;
import dev.bloomstarter.internal.lifecycle.SourceScan;
import dev.bloomstarter.internal.lifecycle.StateMachine;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.SourceSettings;
import dev.bloomstarter.internal.snapshot.Snapshots;
import dev.bloomstarter.internal.support.Findings;
import dev.bloomstarter.internal.support.Secrets;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Decides how a filter on the heap is loaded, and moves its state accordingly. */
final class HeapLoadTarget implements LoadTarget {

	private static final Log logger = LogFactory.getLog(HeapLoadTarget.class);

	private final FilterSettings settings;

	private final SourceSettings source;

	private final FilterSpec spec;

	private final SwappingBackend backend;

	private final Snapshots snapshots;

	private final HeapFill fill;

	// Changed under this object's lock, together with the state.
	private volatile @Nullable MissingKeys missing;

	// What the current load supplies. A resume may have replaced it by the load's end.
	private @Nullable MissingKeys supplying;

	// A resize that has no room would otherwise force a collection at every try.
	private volatile boolean resizeRefused;

	private boolean catchUpTried;

	private volatile @Nullable String catchUpError;

	HeapLoadTarget(SourceSettings source, FilterSpec spec, SwappingBackend backend, Snapshots snapshots,
			@Nullable MissingKeys missing) {
		this.settings = backend.settings;
		this.source = source;
		this.spec = spec;
		this.backend = backend;
		this.snapshots = snapshots;
		this.fill = new HeapFill(spec, backend, source.grace());
		this.missing = missing;
	}

	@Override
	public synchronized void sourceOpened() {
		if (settings.isFollowed() && !source.keys().canCatchUp()) {
			throw new InvalidSettingException("bloom.filters." + settings.name() + ".source.follow",
					"is set, but the source bean cannot list its recent keys",
					"Have it implement IncrementalBloomFilterSource.");
		}
		if (missing != null && missing.remedy == MissingKeys.Remedy.CATCH_UP_IF_POSSIBLE
				&& !source.keys().canCatchUp()) {
			missing = null;
			backend.state.fire(StateMachine.Event.COMPLETE, null);
		}
	}

	@Override
	public void report(Findings findings) {
		String error = catchUpError;
		if (error != null && backend.doubt() == null && !settings.isFollowed()) {
			findings.warn(
					"Its catch-up (source.catch-up-sql or forEachKeySince) fails, so a full scan stands in at every start: "
							+ error);
		}
	}

	@Override
	public boolean needsLoad() {
		return missing != null || (backend.needsResize() && !resizeRefused);
	}

	@Override
	public void load(Demand demand, SourceScan scan) throws Exception {
		MissingKeys lack = missing;
		supplying = lack;
		if (lack != null) {
			supply(lack, demand != Demand.REPAIR, scan);
		}
		else if (demand != Demand.REPAIR || needsLoad()) {
			scan.begin("is being rebuilt from its source");
			resizeRefused = !fill.replace(demand != Demand.REBUILD, scan);
			if (resizeRefused) {
				throw fill.noRoom();
			}
		}
	}

	private void supply(MissingKeys lack, boolean rebuild, SourceScan scan) throws Exception {
		if (lack.remedy.isCatchUp() && !rebuild && source.keys().canCatchUp()) {
			scan.begin("is catching up from its source" + (source.keepsCursor() ? "" : ", since " + lack.since));
			if (catchesUp(scan, () -> fill.catchUp(lack.since, scan))) {
				return;
			}
		}
		scan.begin("is loading all keys from its source");
		fill.complete(rebuild || lack.remedy == MissingKeys.Remedy.REPLACE, scan);
		if (settings.isFollowed()) {
			// The follower tries again, and reports.
			catchesUp(scan, () -> fill.catchUpWithScan(scan));
		}
		// Or a mistake in it would show only at the next start.
		else if (!catchUpTried) {
			catchesUp(scan, () -> {
				scan.checkCatchUp(spec.hasher());
				return true;
			});
		}
	}

	private boolean catchesUp(SourceScan scan, Callable<Boolean> attempt) {
		catchUpTried = true;
		try {
			boolean complete = attempt.call();
			catchUpError = null;
			return complete;
		}
		catch (Exception ex) {
			scan.checkNotCancelled();
			catchUpError = Secrets.describe(ex);
			return false;
		}
	}

	/**
	 * Makes the filter unready until its source has been read whole, after a restart too.
	 */
	void startOver() {
		MissingKeys lost = MissingKeys.ofAnyAge("its source's cursor has gone backwards, and it is loading all keys",
				MissingKeys.Remedy.ADD_ALL);
		synchronized (this) {
			if (!backend.state.is(BloomFilterState.READY)) {
				return;
			}
			missing = lost;
			backend.state.fire(StateMachine.Event.FIND_KEYS_MISSING, lost.reason);
		}
		snapshots.forgetCursor();
	}

	/** Makes the filter unready until a scan that begins after this call has ended. */
	synchronized void scanAgain(String reason) {
		MissingKeys before = missing;
		missing = MissingKeys.ofAnyAge(reason, (before != null) ? before.remedy : MissingKeys.Remedy.ADD_ALL);
		backend.state.fire(StateMachine.Event.FIND_KEYS_MISSING, reason);
	}

	@Override
	public synchronized void conclude(SourceScan scan, @Nullable String error) {
		boolean current = supplying != null && supplying == missing;
		if (current && error == null && scan.hasBegun()) {
			missing = null;
			backend.state.fire(StateMachine.Event.COMPLETE, null);
		}
		else if (current && !scan.isCancelled()) {
			backend.state.fire(StateMachine.Event.FAIL, "its source failed: " + error);
		}
	}

	// A journal has none of a load's keys, so those who wait for the load also wait for
	// its snapshot.
	@Override
	public void save() {
		if (settings.journal() != null && backend.doubt() == null) {
			backend.recorder.saveUnrecorded();
		}
		else {
			snapshots.saveSoon();
		}
	}

	@Override
	public void checkRebuild(boolean loading) {
		if (backend.state.is(BloomFilterState.READY) && !loading && !fill.hasRoom()) {
			throw fill.noRoom();
		}
	}

	// The note comes first: a suspension that a restart would forget must not seem to
	// work.
	@Override
	public void suspend() {
		if (!note(true, "suspended")) {
			logger
				.warn(settings.label() + " writes no snapshot beside which to note a suspension, so a restart ends it");
		}
		backend.state.suspend();
	}

	@Override
	public boolean isSuspended() {
		return backend.state.is(BloomFilterState.SUSPENDED);
	}

	@Override
	public void resume() {
		note(false, "resumed");
		synchronized (this) {
			MissingKeys imported = MissingKeys.ofAnyAge("it was resumed and is being rebuilt from its source",
					MissingKeys.Remedy.REPLACE);
			missing = imported;
			backend.state.fire(StateMachine.Event.RESUME, imported.reason);
		}
	}

	private boolean note(boolean suspended, String operation) {
		try {
			return snapshots.noteSuspended(suspended);
		}
		catch (IOException ex) {
			String reason = Secrets.describe(ex);
			throw new UncheckedIOException(settings.label() + " cannot be " + operation + ": " + reason,
					new IOException(reason, Secrets.ifHarmless(ex)));
		}
	}

}
