package dev.bloomstarter.internal.heap;

import java.time.Duration;
import java.util.function.BiFunction;

import dev.bloomstarter.BloomFilterState;
import dev.bloomstarter.InvalidSettingException;
import dev.bloomstarter.SavedSnapshot;
import dev.bloomstarter.SnapshotStatus;
import dev.bloomstarter.internal.lifecycle.ChangeWatcher;
import dev.bloomstarter.internal.lifecycle.FilterParts;
import dev.bloomstarter.internal.lifecycle.Follower;
import dev.bloomstarter.internal.lifecycle.Freshness;
import dev.bloomstarter.internal.lifecycle.Loads;
import dev.bloomstarter.internal.lifecycle.RecentAdds;
import dev.bloomstarter.internal.lifecycle.SourceLoader;
import dev.bloomstarter.internal.lifecycle.StateMachine;
import dev.bloomstarter.internal.list.FollowedList;
import dev.bloomstarter.internal.settings.FilterSettings;
import dev.bloomstarter.internal.settings.FollowSettings;
import dev.bloomstarter.internal.settings.SnapshotSettings;
import dev.bloomstarter.internal.settings.SourceSettings;
import dev.bloomstarter.internal.snapshot.NeverSaved;
import dev.bloomstarter.internal.snapshot.RestoreReport;
import dev.bloomstarter.internal.snapshot.RestoredFilter;
import dev.bloomstarter.internal.snapshot.SnapshotRestorer;
import dev.bloomstarter.internal.snapshot.SnapshotSaver;
import dev.bloomstarter.internal.snapshot.Snapshots;
import dev.bloomstarter.internal.snapshot.StateFile;
import dev.bloomstarter.internal.snapshot.StateLine;
import dev.bloomstarter.internal.support.SharedThreads;

/** Puts a filter on the heap together. */
public final class HeapFilterFactory {

	private final FilterSettings settings;

	private final SharedThreads threads;

	public HeapFilterFactory(FilterSettings settings, SharedThreads threads) {
		this.settings = settings;
		this.threads = threads;
	}

	/** Restores a filter, or builds an empty one. It is safe to use when this returns. */
	public FilterParts open() {
		SnapshotSettings snapshot = settings.snapshot();
		if (snapshot == null) {
			return assemble(
					Recovery.withoutJournal(
							RestoredFilter.empty(settings, settings.shape().withDefaults(), StateLine.UNKNOWN, null)),
					"", false, (backend, report) -> new NeverSaved(settings.label(), null, report));
		}
		Duration refresh = snapshot.refresh();
		if (refresh != null) {
			return WatchedSnapshot.open(settings, snapshot, refresh, threads);
		}
		StateFile stateFile = new StateFile(settings, snapshot);
		if (!snapshot.isWritten()) {
			return assemble(Recovery.withoutJournal(new SnapshotRestorer(settings, snapshot, stateFile).restore()),
					snapshot.location(), false, (backend, report) -> new NeverSaved(settings.label(),
							snapshot.enabled() ? snapshot.location() : null, report));
		}
		// Bad settings are refused even while a snapshot would stand in for them.
		settings.bytesFor(settings.shape().withDefaults());
		try {
			stateFile.claim();
			Recovery recovery = Recovery.of(settings, snapshot, stateFile, threads);
			FilterParts parts = assemble(recovery, snapshot.location(), true,
					(backend, report) -> new SnapshotSaver(settings, snapshot, backend, stateFile, report, threads));
			stateFile.begin(recovery.recorder().isRecording());
			recovery.recorder().saveWith(parts.snapshots());
			return parts;
		}
		catch (RuntimeException | Error ex) {
			stateFile.release();
			throw ex;
		}
	}

	private FilterParts assemble(Recovery recovery, String location, boolean writer,
			BiFunction<HeapBackend, RestoreReport, Snapshots> saving) {
		RestoredFilter restored = recovery.restored();
		String origin = origin(restored, location);
		SourceSettings source = settings.source();
		if (source == null) {
			checkNeedsNoSource(restored.lastRun());
			StateMachine state = new StateMachine(settings.label(), StateMachine.Phase.COMPLETE);
			HeapBackend backend = ResizingWindowBackend.ifNeeded(settings, state, recovery)
				.orElseGet(() -> recovery.hasJournal()
						? new SwappingBackend(settings, state, recovery, RecentAdds.gateOnly())
						: new HeapBackend(settings, state, restored));
			return new FilterParts(settings, restored.configured(), origin, state, backend,
					saving.apply(backend, restored.report()), new Loads.WithoutSource(settings));
		}
		MissingKeys missing = MissingKeys.atStart(restored, source);
		StateMachine state = new StateMachine(settings.label(),
				(writer && restored.lastRun().isSuspended()) ? StateMachine.Phase.ON_HOLD
						: (missing != null) ? new StateMachine.Phase(BloomFilterState.LOADING, missing.reason)
								: StateMachine.Phase.COMPLETE);
		FollowSettings follow = source.follow();
		RecentAdds recentAdds = new RecentAdds(source.grace());
		SwappingBackend backend = (follow != null) ? new FollowedBackend(settings, state, recovery, recentAdds, follow)
				: new SwappingBackend(settings, state, recovery, recentAdds);
		Snapshots snapshots = saving.apply(backend, (missing != null || source.keys() instanceof FollowedList)
				? restored.report().madeUpFor() : restored.report());
		HeapLoadTarget target = new HeapLoadTarget(source, restored.configured(), backend, snapshots, missing);
		SourceLoader loader = new SourceLoader(settings, source, state, target, threads);
		if (source.keys() instanceof FollowedList list) {
			// A clean stop and a journal each name their snapshot.
			boolean editionInDoubt = missing == null && restored.report().outcome() != SnapshotStatus.Restore.CLEAN
					&& !(writer && restored.lastRun().expectsJournal());
			return new FilterParts(settings, restored.configured(), origin, state, backend, snapshots, loader,
					new ChangeWatcher("list " + list.name(), list.interval(),
							new WatchedList(list, backend, loader, editionInDoubt), threads));
		}
		Freshness freshness = backend.freshness();
		if (freshness == null) {
			return new FilterParts(settings, restored.configured(), origin, state, backend, snapshots, loader);
		}
		FollowTarget followed = new FollowTarget(restored.configured().hasher(), backend, () -> {
			target.startOver();
			loader.wake();
		});
		return new FilterParts(settings, restored.configured(), origin, state, backend, snapshots, loader,
				new Follower(settings, state, freshness, followed, threads));
	}

	static String origin(RestoredFilter restored, String location) {
		SavedSnapshot snapshot = restored.report().snapshot();
		return (snapshot != null) ? "restored from " + location + " as of " + snapshot.startedAt() : "not restored";
	}

	private static void checkNeedsNoSource(StateLine lastRun) {
		if (lastRun.awaitsRebuild()) {
			throw new InvalidSettingException("source",
					"is missing, yet the filter's snapshot still waits to be rebuilt from one",
					"Restore the source, and resume the filter if it is suspended. To accept the missing keys, "
							+ "delete the snapshot's .state file.");
		}
	}

}
