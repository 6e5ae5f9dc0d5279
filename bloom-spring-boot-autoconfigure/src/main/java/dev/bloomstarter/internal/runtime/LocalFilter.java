package dev.bloomstarter.internal.runtime;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

import dev.bloomstarter.BloomFilter;
import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.BloomFilterStatus;
import dev.bloomstarter.BloomFilterType;
import dev.bloomstarter.SavedSnapshot;
import dev.bloomstarter.SnapshotStatus;
import dev.bloomstarter.internal.format.FilterSpec;

/**
 * A configured filter on this process's heap: wires its parts and passes operations on.
 */
public final class LocalFilter implements ManagedFilter {

	private static final Log logger = LogFactory.getLog(LocalFilter.class);

	private final FilterSettings settings;

	private final FilterSpec configured;

	private final Recovery recovery;

	private final @Nullable SavedSnapshot restoredSnapshot;

	private final @Nullable String refusal;

	private final FilterState state;

	private final @Nullable CallCounter calls;

	private final BloomFilter bean;

	private final @Nullable RunNotes notes;

	private final @Nullable SnapshotSaver saver;

	private final @Nullable SourceLoader loader;

	private LocalFilter(FilterSettings settings, Restored restored, LastRun lastRun, @Nullable RunNotes notes) {
		SnapshotSettings snapshot = settings.snapshot();
		SourceSettings source = settings.source();
		this.settings = settings;
		this.configured = restored.configured();
		this.recovery = Recovery.of(restored, lastRun, notes != null, source);
		this.restoredSnapshot = restored.snapshot();
		this.refusal = restored.refusal();
		this.state = new FilterState(restored.filter(), restored.drift());
		this.calls = settings.countCalls() ? new CallCounter() : null;
		this.notes = notes;
		this.saver = (snapshot != null && notes != null)
				? new SnapshotSaver(settings, snapshot, state, restoredSnapshot, refusal != null, notes::beforeSave)
				: null;
		WriteRouter router = null;
		if (source != null) {
			Refill refill = new Refill(settings, configured, state, source.grace());
			router = refill.router();
			this.loader = new SourceLoader(settings, source, state, refill, (saver != null) ? saver::saveSoon : () -> {
			});
			if (recovery.suspended()) {
				loader.suspend();
			}
			else if (recovery.gap() != null) {
				loader.fill(recovery.gap());
			}
		}
		else {
			this.loader = null;
		}
		this.bean = (configured.type() == BloomFilterType.COUNTING)
				? new CountingFilterBean(settings, state, router, calls)
				: new FilterBean(settings, state, router, calls);
	}

	/** Restores a filter, or builds an empty one. It is safe to use when this returns. */
	public static ManagedFilter open(FilterSettings settings) {
		SnapshotSettings snapshot = settings.snapshot();
		if (snapshot == null) {
			Restored empty = Restored.empty(settings, settings.shape().withDefaults(), null);
			return new LocalFilter(settings, empty, LastRun.UNKNOWN, null).logged();
		}
		SnapshotRestorer restorer = new SnapshotRestorer(settings, snapshot);
		if (!snapshot.isWritten()) {
			// The note first: a writer may replace both meanwhile, and an older note is
			// the safe one.
			LastRun lastRun = (settings.source() != null && snapshot.enabled()) ? restorer.lastRun(false)
					: LastRun.UNKNOWN;
			return new LocalFilter(settings, restorer.restore(), lastRun, null).logged();
		}
		// Bad settings are refused even while a snapshot would stand in for them.
		settings.bytesFor(settings.shape().withDefaults());
		boolean opened = false;
		try {
			LastRun lastRun = restorer.lastRun(SnapshotFailure.claimOrFail(settings, snapshot));
			RunNotes notes = new RunNotes(settings, snapshot.slot(), lastRun);
			LocalFilter filter = new LocalFilter(settings, restorer.restore(), lastRun, notes);
			notes.begin();
			opened = true;
			return filter.logged();
		}
		catch (IOException ex) {
			throw SnapshotFailure.unwritable(settings, snapshot, ex);
		}
		finally {
			if (!opened) {
				snapshot.release(settings.label());
			}
		}
	}

	private LocalFilter logged() {
		SnapshotSettings snapshot = settings.snapshot();
		StartupLog.write(settings, status(), (snapshot != null && restoredSnapshot != null)
				? "restored from " + snapshot.location() + " as of " + restoredSnapshot.startedAt() : "not restored");
		return this;
	}

	@Override
	public BloomFilter bean() {
		return bean;
	}

	@Override
	public BloomFilterStatus status() {
		FilterState.Phase phase = state.phase();
		SnapshotSettings snapshot = settings.snapshot();
		SnapshotStatus snapshotStatus = (saver != null) ? saver.status(recovery.restore(), recovery.addsMissingSince())
				: SnapshotReport.unsaved((snapshot != null && snapshot.enabled()) ? snapshot.location() : null,
						recovery.restore(), restoredSnapshot);
		return new FilterStatus("memory", phase.state(), phase.reason(), state.serving().stats(), configured,
				warnings(), snapshotStatus, (loader != null) ? loader.status() : null,
				(calls != null) ? calls.totals() : Map.of());
	}

	private List<String> warnings() {
		List<String> warnings = new ArrayList<>();
		if (refusal != null) {
			warnings.add("Its snapshot was not used. " + refusal);
		}
		if (recovery.addsMissingSince() != null) {
			warnings.add("The last run is not known to have ended cleanly: adds since " + recovery.addsMissingSince()
					+ " may be missing. A source to catch up from would close this gap.");
		}
		List<String> drift = state.drift();
		if (!drift.isEmpty()) {
			warnings.add("Its sizing is the snapshot's: " + String.join("; ", drift) + ((loader != null)
					? ". A rebuild will resize it." : ". To resize it, give it a source, or delete the snapshot."));
		}
		return warnings;
	}

	@Override
	public SavedSnapshot save() {
		if (saver == null) {
			throw new IllegalStateException(settings.label()
					+ " cannot be saved: it has no snapshot.location, or its snapshot is read-only or not enabled.");
		}
		return saver.save();
	}

	@Override
	public CompletableFuture<Void> rebuild() {
		return loader("rebuilt").rebuild();
	}

	// The note comes first: a suspension that a restart would forget must not seem to
	// work.
	@Override
	public synchronized void suspend() {
		SourceLoader loader = loader("suspended");
		try {
			if (notes != null) {
				notes.suspend();
			}
		}
		catch (IOException ex) {
			throw noteFailure("suspended", ex);
		}
		loader.suspend();
		logger.warn(settings.label() + " is suspended until it is resumed"
				+ ((notes != null) ? "" : " or restarted: it writes no snapshot beside which to note this"));
	}

	@Override
	public synchronized CompletableFuture<Void> resume() {
		SourceLoader loader = loader("resumed");
		if (state.phase().state() != BloomFilterState.SUSPENDED) {
			throw new IllegalStateException(settings.label() + " cannot be resumed: it is not suspended.");
		}
		try {
			if (notes != null) {
				notes.resume();
			}
		}
		catch (IOException ex) {
			throw noteFailure("resumed", ex);
		}
		return loader.resume();
	}

	private UncheckedIOException noteFailure(String operation, IOException cause) {
		String reason = Secrets.describe(cause);
		return new UncheckedIOException(settings.label() + " cannot be " + operation + ": " + reason,
				new IOException(reason, Secrets.ifHarmless(cause)));
	}

	private SourceLoader loader(String operation) {
		if (loader == null) {
			throw new IllegalStateException(settings.label() + " cannot be " + operation
					+ " without a source. Set source.sql or source.location, or declare a BloomFilterSource bean.");
		}
		return loader;
	}

	@Override
	public void start() {
		if (saver != null) {
			saver.start();
		}
		if (loader != null) {
			loader.start();
		}
	}

	@Override
	public void stop(boolean save) {
		if (loader != null) {
			loader.stop();
		}
		if (saver != null) {
			saver.stop();
			saveAtShutdown(saver, save);
		}
	}

	@Override
	public void close(boolean save) {
		if (loader != null) {
			loader.close();
		}
		if (saver == null || notes == null) {
			return;
		}
		state.close();
		saveAtShutdown(saver, save);
		saver.close((save && state.trusted() != null) ? notes::endCleanly : notes::endUnchanged);
	}

	private void saveAtShutdown(SnapshotSaver saver, boolean save) {
		SnapshotSettings snapshot = settings.snapshot();
		if (save && snapshot != null && snapshot.onShutdown()) {
			saver.saveIfChanged(true);
		}
	}

}
